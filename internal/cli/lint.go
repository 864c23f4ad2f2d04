package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/robots/robots/internal/output/render"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/tool/lint"
	"github.com/robots/robots/internal/tool/rewrite/inplace"
)

func (a *app) lint() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lint SOURCE...",
		Short: "Find mistakes in a robots.txt, in its text and in its meaning",
		Example: `  robots lint robots.txt
  robots lint https://shop.example --all
  robots lint robots.txt --urls https://shop.example/sitemap.xml
  robots lint robots.txt --fix --unsafe
  robots lint --explain groups-merge`,
	}
	l := &linter{network: a.networkFlags(cmd)}
	pages := newPagesFlags(cmd, l.network)
	who := newAgentFlags(cmd, "every crawler")
	findings := newFindingFlags(cmd)
	fix := cmd.Flags().Bool("fix", false, "rewrite the file with the fixes that are proved to change no verdict")
	unsafe := cmd.Flags().Bool("unsafe", false,
		"with --fix, also make repairs that change verdicts, and print what changes")
	explain := cmd.Flags().String("explain", "", "describe the check of this `name`")
	list := cmd.Flags().Bool("list", false, "list the checks")
	format := formatFlag(cmd, render.CSV, render.SARIF, render.GitHub, render.HTML)
	cmd.RunE = func(cmd *cobra.Command, sources []string) error {
		switch {
		case *explain != "" || *list:
			return a.describeChecks(*explain)
		case len(sources) == 0:
			return errors.New("nothing to lint: give a file, - or a site's URL")
		case *unsafe && !*fix:
			return errors.New("--unsafe goes with --fix")
		case *unsafe:
			l.fix = lint.Unsafe
		case *fix:
			l.fix = lint.Safe
		}
		l.options = findings.options(who)
		if err := l.options.Validate(); err != nil {
			return err
		}
		var err error
		l.options.Pages, err = pages.pages()
		if err != nil {
			return err
		}
		l.pagesCut = pages.cut
		return l.lintAll(cmd.Context(), sources, findings, *format)
	}
	return cmd
}

// A linter is one run of lint.
type linter struct {
	*network
	options  lint.Options
	fix      string
	pagesCut bool
	// changes gets the effect of unsafe fixes, which would corrupt any format but text.
	changes *render.Printer
}

func (l *linter) lintAll(ctx context.Context, sources []string, findings *findingFlags, format render.Format) error {
	l.changes = l.log
	if format == render.Text {
		l.changes = l.out
	}
	all := lint.Report{PagesCut: l.pagesCut}
	progress := l.log.Progress("files linted")
	for _, name := range sources {
		if err := l.lintOne(ctx, name, &all); err != nil {
			l.fail(err)
			all.Unread = append(all.Unread, err.Error())
		}
		progress.Add(1)
	}
	progress.Done()
	findings.judge(l.app, all.Findings)
	if format == render.HTML {
		return l.out.Page(all.Page(time.Now()))
	} else if format != render.Text {
		return render.Findings(l.out, format, all.Findings, lint.Rules(lint.Checks()))
	}
	if c := all.Conclusion(); c.Summary != "" {
		l.printLead(c.Summary, c.Action)
	}
	if all.Findings == nil {
		return nil
	}
	l.out.Printf("\n")
	err := render.Findings(l.out, format, all.WorstFirst(), nil)
	l.out.Printf("%s\n", all.Tally(l.fix))
	return err
}

func (l *linter) lintOne(ctx context.Context, name string, all *lint.Report) error {
	if l.fix != "" && isNoFile(name) {
		return fmt.Errorf("%s: --fix rewrites a file, so save this one first", name)
	}
	src, err := l.read(ctx, name)
	if err == nil {
		err = src.Unreachable()
	}
	if err != nil {
		return err
	}
	result, err := lint.Run(ctx, lint.Request{
		Source: src, Options: l.options, Fix: l.fix, Effect: true,
		Save: func(text string) error { return inplace.Write(src, text, l.warn) },
	})
	if err != nil {
		l.fail(err) // the options were checked, so the file was not fixed, and its findings are still of use
	}
	all.Add(result)
	if result.Incomplete {
		l.exit(noAnswer)
	}
	if result.Fixes > 0 {
		l.say(report.Faint("note:"), result.FixNote(l.fix))
	}
	if result.Effect == nil {
		return nil
	}
	result.Effect.Print(l.changes.Printf)
	l.changes.Printf("\n")
	return nil
}

func (a *app) describeChecks(name string) error {
	if name != "" {
		check, err := lint.Lookup(allChecks(), name)
		if err == nil {
			a.out.File(strings.ReplaceAll(strings.TrimPrefix(check.Explain(), "### "), "**", ""))
		}
		return err
	}
	var rows [][]any
	for _, c := range allChecks() {
		rows = append(rows, []any{c.Name, string(c.Severity), c.Summary})
	}
	a.out.Table("", rows)
	return nil
}
