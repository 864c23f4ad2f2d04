package cli

import (
	"errors"
	"sync"

	"github.com/spf13/cobra"

	"github.com/robots/robots/internal/output/field"
	"github.com/robots/robots/internal/output/render"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/tool/history"
)

func (a *app) history() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "history {SITE --archive FILE | --git FILE} [URL or path]",
		Short: "Say when a file's meaning changed, or when a page became blocked",
		Example: `  robots history https://shop.example --archive sites.db
  robots history https://shop.example/sale/ --archive sites.db --agent Googlebot
  robots history --git public/robots.txt
  robots history --git public/robots.txt /sale/ --agent Googlebot`,
		Args: cobra.MaximumNArgs(2),
	}
	var request history.Request
	cmd.Flags().StringVar(&request.Archive, "archive", "", "read the site's past from the archive in this `file`")
	cmd.Flags().StringVar(&request.Git, "git", "", "read the past of this `file` from its git repository")
	cmd.MarkFlagsOneRequired("archive", "git")
	cmd.MarkFlagsMutuallyExclusive("archive", "git")
	cmd.Flags().BoolVar(&request.All, "all", false, "list outages, error pages and past refusals too")
	who := newAgentFlags(cmd, "every crawler or, for a URL, one that the file does not name")
	format := formatFlag(cmd, render.CSV)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if request.Git == "" && len(args) > 0 {
			request.Site, args = args[0], args[1:]
		}
		if len(args) > 1 {
			return errors.New("give one URL or path at a time")
		}
		if len(args) == 1 {
			if args[0] == "" {
				return errors.New("the URL or path is empty")
			}
			request.Page = args[0]
		}
		request.Crawlers = who.selection()
		request.Version, request.Flips = a.historyPrinters(*format)
		result, err := history.Run(cmd.Context(), request)
		if result.Incomplete {
			a.exit(noAnswer)
		}
		for _, warning := range result.Warnings() {
			a.warn(warning)
		}
		for _, note := range result.Notes() {
			a.say(report.Faint("note:"), field.Spell(note, flagOf))
		}
		return err
	}
	return cmd
}

func (a *app) historyPrinters(format render.Format) (func(history.Version) error, func([]history.Flip) error) {
	// Only one kind of row comes, and CSV must have only its header.
	versionRows := sync.OnceValue(func() *render.Rows { return render.NewRows[history.Version](a.out, format) })
	flipRows := sync.OnceValue(func() *render.Rows { return render.NewRows[history.Flip](a.out, format) })
	printVersion := func(v history.Version) error {
		if format != render.Text {
			return versionRows().Write(v)
		}
		v.Print(a.out)
		return a.out.Err()
	}
	printFlips := func(flips []history.Flip) error {
		if format == render.Text {
			history.PrintFlips(a.out, flips)
			return a.out.Err()
		}
		for _, flip := range flips {
			if err := flipRows().Write(flip); err != nil {
				return err
			}
		}
		return nil
	}
	return printVersion, printFlips
}
