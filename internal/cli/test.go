package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/robots/robots/internal/engine/prove"
	"github.com/robots/robots/internal/output/render"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/tool/intent"
)

func (a *app) test() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "test INTENT SOURCE",
		Short: "Prove that a robots.txt does what an intent file expects",
		Example: `  robots test intent.yaml robots.txt
  robots test intent.yaml robots.txt --urls sitemap.xml
  robots test intent.yaml https://shop.example --agent Googlebot`,
		Args: cobra.ExactArgs(2),
	}
	who := newAgentFlags(cmd, "all that the intent speaks of")
	net := a.networkFlags(cmd)
	list := newPagesFlags(cmd, net)
	format := formatFlag(cmd, render.CSV)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		request := intent.TestRequest{Crawlers: who.selection()}
		if request.Intent, err = a.readIntent(cmd.Context(), args[0]); err != nil {
			return err
		}
		if request.Source, err = net.load(cmd.Context(), args[1]); err != nil {
			return err
		}
		if request.Pages, err = list.pages(); err != nil {
			return err
		}
		result, err := intent.Test(cmd.Context(), request)
		if err != nil {
			return err
		}
		if *format == render.Text {
			a.printOutcomes(result)
		} else if err := render.WriteAll(a.out, *format, result.Results()); err != nil {
			return err
		}
		a.printNotes(result.Notes())
		if failed, undecided := result.Tally(); undecided > 0 {
			return prove.ErrUndecided
		} else if failed > 0 {
			a.exit(answerNo)
		}
		return nil
	}
	return cmd
}

func (a *app) readIntent(ctx context.Context, name string) (*intent.Intent, error) {
	f, err := a.open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	in, err := intent.Read(ctx, f)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return in, nil
}

func (a *app) printNotes(notes []string) {
	for _, note := range notes {
		a.say(report.Faint("note:"), note)
	}
}

func (a *app) printOutcomes(result intent.Report) {
	for _, o := range result.WorstFirst() {
		switch {
		case o.OK:
			a.out.Printf("%v    %s\n", report.Good("ok"), o.Claim())
		case o.Undecided:
			a.out.Printf("%v  %s\n", report.Notable("undecided"), o.Claim())
		case o.Of == nil:
			failure := strings.TrimSpace(o.URL + " " + o.Failure())
			a.out.Printf("%v  %s,\n      but %s\n", report.Bad("FAIL"), o.Claim(), failure)
		default:
			a.out.Printf("%v  %s (intent %v),\n      but %v %s\n", report.Bad("FAIL"), o.Claim(), o.Of.Origin,
				report.Strong(o.URL), o.Failure())
		}
	}
	a.out.Printf("\n%s.\n%s\n", result.Counts(), result.Summary())
	if action := result.Action(); action != "" {
		a.out.Printf("%s\n", action)
	}
}
