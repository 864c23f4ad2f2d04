package cli

import (
	"github.com/spf13/cobra"

	"github.com/robots/robots/internal/output/render"
	"github.com/robots/robots/internal/tool/enforce"
)

func (a *app) enforce() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "enforce SOURCE --for SERVER",
		Short: "Write web server configuration that refuses what a robots.txt blocks",
		Long: `Write web server configuration that refuses what a robots.txt blocks.

A crawler gets status 403 when it asks, by GET or HEAD, for a URL that the file
blocks for it. Search and advertising crawlers are refused only if --agent names
them or their class. Browsers, /robots.txt, /.well-known/ and the file's License
are never refused, and a crawler that lies about its name gets through. A comment
on top says where the output goes.`,
		Example: `  robots enforce robots.txt --for nginx > robots.conf
  robots enforce robots.txt --for apache --agent ai-training --agent PriceBot
  robots enforce robots.txt --for caddy --agent all --agent PetalBot`,
		Args: cobra.ExactArgs(1),
	}
	var request enforce.Request
	server := choiceFlag(cmd, "for", "", "the web server", enforce.Servers...)
	who := newAgentFlags(cmd, "all but search and ads")
	agentListFlag(cmd, &request.Except, "except", "refuse nothing to this `agent` or class (repeats)")
	cmd.Flags().StringVar(&request.Name, "name", "robots",
		"start the variables' names with this `word`, where one nginx has several sites")
	net := a.networkFlags(cmd)
	format := formatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		request.Server, request.Crawlers = *server, who.selection()
		if request.Source, err = net.read(cmd.Context(), args[0]); err != nil {
			return err
		}
		result, err := enforce.Run(cmd.Context(), request)
		if err != nil {
			return err
		}
		if *format != render.Text {
			return render.WriteAll(a.out, *format, []enforce.Result{result})
		}
		a.out.File(result.Text)
		for _, warning := range result.Warnings {
			a.warn(warning)
		}
		a.printNotes(result.Notes)
		a.log.Printf("%s\n", result.Summary)
		return nil
	}
	return cmd
}
