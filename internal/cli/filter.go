package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/output/build"
	"github.com/robots/robots/internal/output/render"
	"github.com/robots/robots/internal/read/records"
	"github.com/robots/robots/internal/tool/filter"
)

func (a *app) filter() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "filter --archive FILE --agent NAME [INPUT...]",
		Short: "Keep the records of a data set that crawlers may have",
		Long: `Keep the records of a data set that crawlers may have.

Reads JSON Lines, CSV, lists of URLs and Parquet, compressed or not, or standard input.
A record is printed, unchanged and in order, if every --agent may have its URL.
The summary goes to standard error. With --out-dir, each shard of a folder gets an
output of its own, and the same command resumes a run that was stopped.

Exit status: 0 if every record was read and written.`,
		Example: `  robots filter --archive robots.db --agent CCBot pages.jsonl > kept.jsonl
  robots filter --archive robots.db --agent ai-training --purpose ai-training part.parquet -o kept.parquet
  robots filter --archive robots.db --agent CCBot shards --out-dir kept --weight-field tokens --format html > audit.html
  robots filter --archive robots.db --agent CCBot --index consent.index pages.jsonl -o kept.jsonl
  robots filter --archive robots.db --agent CCBot --time-field date --rejected rejected.jsonl pages.jsonl.gz -o kept.jsonl.gz
  robots filter --archive robots.db --agent CCBot --missing sites.txt pages.csv -o /dev/null`,
	}
	request := filter.Request{Stdin: a.stdin, Fault: a.fail, Warn: a.warn}
	flags, outputs := cmd.Flags(), &request.Outputs
	past := newPastFlags(cmd).orLatest()
	who := new(agentFlags)
	agentFlag(cmd, &who.names, "agent", "a crawler's `name`, its User-Agent header, or a class (repeats)")
	who.dialect = dialectFlag(cmd, "read the files this way, not as each crawler does")
	choicesFlag(cmd, &request.Purposes, "purpose", "also reject what a site refuses for this use", dialect.Purposes...)
	flags.BoolVar(&request.Exact, "exact", false,
		"judge each origin alone, as the crawler would, and not by its site's last file")
	unknown := choiceFlag(cmd, "unknown", "drop",
		"what becomes of a record that the archive cannot judge", "keep", "drop")
	flags.StringVar(&request.Fields.URL, "url-field", "url",
		"the `name` of the field or column with the URL, such as metadata.url, or 2 if there is no header")
	flags.StringVar(&request.Fields.Time, "time-field", "",
		"judge each record at its own time, from the field of this `name`")
	flags.BoolVar(&request.Annotate, "annotate", false,
		"write a row for every record with its verdict, as JSON Lines or to a .parquet file")
	idField := flags.String("id-field", records.UsualID, "the `name` of the field that --annotate copies as id")
	flags.StringVarP(&outputs.Kept, "output", "o", "",
		"write the kept records to this `file`, compressed if it ends in .gz, .zst or .xz")
	flags.StringVar(&outputs.Folder, "out-dir", "",
		"write each shard to the same path in this `folder`, and resume there")
	flags.StringVar(&request.Fields.Weight, "weight-field", "",
		"sum the field of this `name`, such as token_count, beside the counts")
	format := choiceFlag(cmd, "format", render.Text,
		"the summary's format; any but text goes to standard output", render.Text, render.JSON, render.HTML)
	flags.StringVar(&outputs.Rejected, "rejected", "",
		"write the others to this `file` as JSON Lines, each with its reason")
	flags.StringVar(&outputs.Summary, "summary", "", "write the summary and the manifest to this `file` as JSON")
	flags.StringVar(&outputs.Missing, "missing", "",
		"list the origins that the archive lacks in this `file`, for robots import --fetch")
	flags.StringVar(&request.Index, "index", "",
		"keep the compiled rules in this `file`, which is built if it is absent or stale, and can stand in for --archive")
	cmd.MarkFlagsMutuallyExclusive("at", "time-field")
	cmd.MarkFlagsMutuallyExclusive("output", "out-dir")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		// An empty name, as from an unset variable, would mean that the flag was left out.
		if flags.Changed("out-dir") && outputs.Folder == "" || flags.Changed("index") && request.Index == "" {
			return errors.New("--out-dir and --index each need a name")
		}
		if request.Inputs, err = a.inputsOrStdin(args); err != nil {
			return err
		}
		if err := readQuestion(cmd, past, &request); err != nil {
			return err
		}
		request.Crawlers, request.KeepUnknown = who.selection(), *unknown == "keep"
		if request.Annotate {
			request.Fields.ID = *idField
		} else if flags.Changed("id-field") {
			return errors.New("--id-field has no effect without --annotate")
		}
		outputs.Stdout = filter.Stream{Printer: a.out, File: a.stdout}
		outputs.Stderr = filter.Stream{Printer: a.log, File: a.stderr}
		outputs.Report, request.Invocation = *format != render.Text, invocationOf(cmd, request)
		return a.runFilter(cmd.Context(), request, *format)
	}
	return cmd
}

// readQuestion reads --archive and --at. An index alone needs neither the archive nor the crawlers.
func readQuestion(cmd *cobra.Command, past *pastFlags, request *filter.Request) (err error) {
	if request.Index != "" && !cmd.Flags().Changed("archive") {
		request.At, err = past.time()
		return err
	}
	cmd.MarkFlagRequired("archive")
	cmd.MarkFlagRequired("agent")
	if err := cmd.ValidateRequiredFlags(); err != nil {
		return err
	}
	request.Archive, request.At, err = past.parse()
	return err
}

// invocationOf takes the options from the flags themselves, so that a new one cannot be left out of the manifest.
func invocationOf(cmd *cobra.Command, request filter.Request) filter.Invocation {
	in := filter.Invocation{Version: build.Version(), Command: []string{cmd.Name()}, Options: map[string]any{}}
	lists := map[string][]string{"agent": request.Crawlers.Names, "purpose": {}}
	for _, purpose := range request.Purposes {
		lists["purpose"] = append(lists["purpose"], string(purpose))
	}
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		value, given := flag.Value.String(), flag.Changed
		if flag.Name == "catalogue" && !given {
			value = os.Getenv("ROBOTS_CATALOGUE")
			given = value != ""
		}
		values, isList := lists[flag.Name]
		switch {
		case flag.Name == "help":
		case isList:
			in.Options[flag.Name] = values
		case flag.Value.Type() == "bool":
			in.Options[flag.Name], values = value == "true", []string{value}
		default:
			in.Options[flag.Name], values = value, []string{value}
		}
		for _, value := range values {
			if given {
				in.Command = append(in.Command, "--"+flag.Name+"="+value)
			}
		}
	})
	in.Command = append(append(in.Command, "--"), request.Inputs...)
	return in
}

func (a *app) runFilter(ctx context.Context, request filter.Request, format render.Format) error {
	if request.Outputs.HasFiles() {
		var stop func()
		ctx, stop = surviveHangUp(ctx)
		defer stop()
	}
	var progress *render.Progress
	if !request.Outputs.KeptOnTerminal() {
		progress = a.log.Progress("records read")
	}
	request.Progress = progress.Add
	request.Indexing = func() (func(int), func()) {
		indexed := a.log.Progress("origins indexed")
		return indexed.Add, indexed.Done
	}
	result, err := filter.Run(ctx, request)
	progress.Done()
	if err != nil {
		return err
	}
	a.log.Printf("%s\n", result.Sentence())
	for _, grid := range result.Grids() {
		a.log.Printf("\n")
		a.log.Table("  ", grid.Text())
	}
	a.printNotes(result.Notes(request))
	for _, warning := range result.Warnings() {
		a.warn(warning)
	}
	switch format {
	case render.HTML:
		return a.out.Page(result.Page())
	case render.JSON:
		return render.WriteAll(a.out, format, []filter.Result{result})
	}
	return nil
}

// surviveHangUp lets a command remove its unfinished files, and say so, when the terminal or a pipe closes.
func surviveHangUp(ctx context.Context) (_ context.Context, stop func()) {
	// From now on, a write to a closed pipe fails, and does not end the process.
	signal.Ignore(syscall.SIGPIPE)
	if signal.Ignored(syscall.SIGHUP) {
		return ctx, func() {} // listening would undo nohup
	}
	return signal.NotifyContext(ctx, syscall.SIGHUP)
}
