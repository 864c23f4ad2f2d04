package cli

import (
	"math"
	"net"

	"github.com/spf13/cobra"

	"github.com/robots/robots/internal/output/render"
	"github.com/robots/robots/internal/tool/logs"
	"github.com/robots/robots/internal/verdict/source"
)

func (a *app) logs() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "logs {--robots SOURCE | --archive FILE} [LOG...]",
		Short: "Say from access logs which crawlers came, and which obeyed",
		Long: `Say from access logs which crawlers came, and which obeyed.

Reads the logs of web servers, proxies and CDNs, compressed or not, in any order,
or from standard input. It guesses the format, unless --log-format gives it.

In --robots FILE@DATE, DATE is when that version went live. A crawler is blamed
only for what every version of the last 24 hours blocks.

A name in a log is only a claim, until --verify or --ranges bears it out.

Exit status: 1 if the file was broken in the name of a crawler that it binds, or
the server kept a search crawler out; 2 if nothing could be judged.`,
		Example: `  robots logs --robots robots.txt access.log access.log.*.gz
  robots logs --robots old.txt@2026-01-10 --robots robots.txt@2026-03-01 access.log
  robots logs --archive sites.db --host shop.example access.log
  robots logs --robots robots.txt --draft new.txt --format html access.log > report.html
  robots logs --robots robots.txt --verify --ranges GPTBot=gptbot.json access.log`,
	}
	web := a.networkFlags(cmd)
	request := logs.Request{Open: a.open, Load: web.load, Warn: a.warn, Fail: a.fail}
	who := newAgentFlags(cmd, "every crawler that came")
	flags := cmd.Flags()
	flags.StringArrayVar(&request.Robots, "robots", nil,
		"the current robots.txt `source`, or SOURCE@DATE for a version and when it went live (repeats)")
	past := newPastFlags(cmd)
	cmd.MarkFlagsMutuallyExclusive("archive", "robots")
	flags.StringVar(&request.Draft, "draft", "",
		"a robots.txt `source` that is not live yet: show the traffic that it would block")
	flags.StringVar(&request.Host, "host", "",
		"read only the requests for this virtual host `name`; all says that every host has this robots.txt")
	flags.BoolVar(&request.TrustURLs, "trust-urls", false,
		"judge a log that has only $uri or %U, as the server rewrites no URL")
	flags.StringVar(&request.Layout, "log-format", "",
		"the `text` of the nginx log_format or Apache LogFormat that wrote the logs")
	flags.BoolVar(&request.Forwarded, "forwarded", false, "take the client's address from X-Forwarded-For")
	verify := flags.Bool("verify", false, "tell crawlers from impostors by forward-confirmed reverse DNS")
	flags.StringArrayVar(&request.Ranges, "ranges", nil,
		"a `file` of an operator's addresses, or NAME=FILE to say whose (repeats)")
	all := flags.Bool("all", false, "print every row of long tables")
	byRule := flags.Bool("by-rule", false, "in JSON and CSV, a row for each rule and not for each crawler")
	format := formatFlag(cmd, render.CSV, render.HTML)
	cmd.RunE = func(cmd *cobra.Command, names []string) (err error) {
		if len(names) == 0 {
			names = []string{source.Stdin}
		}
		if past.given() {
			if request.Archive, request.At, err = past.parse(); err != nil {
				return err
			}
		}
		if *verify {
			request.Resolver = net.DefaultResolver
		}
		progress := a.log.Progress("requests read")
		request.Logs, request.Crawlers, request.Progress = names, who.selection(), progress.Add
		result, err := logs.Run(cmd.Context(), request)
		progress.Done()
		if err != nil {
			return err
		}
		for _, caveat := range result.Caveats {
			a.warn(caveat)
		}
		if result.Breached() || result.KeptOut() != nil {
			a.exit(answerNo)
		}
		if result.Unjudged != nil {
			a.fail(result.Unjudged)
		}
		return a.printLogs(result, *format, *all, *byRule)
	}
	return cmd
}

func (a *app) printLogs(result *logs.Result, format render.Format, all, byRule bool) error {
	rows, alarm := 30, result.Alarm()
	if all {
		rows = math.MaxInt
	}
	switch format {
	case render.Text:
		a.printLead(result.Verdict(), result.Action())
		a.out.Printf("\n")
		page := result.Page(rows)
		page.Summary = ""
		a.printTables(page)
		return nil
	case render.HTML:
		return a.out.Page(result.Page(rows))
	}
	if alarm != "" {
		a.warn(alarm)
	}
	if byRule {
		return render.WriteAll(a.out, format, result.Rules)
	}
	return render.WriteAll(a.out, format, result.Crawlers)
}
