package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/robots/robots/internal/output/render"
	"github.com/robots/robots/internal/tool/intent"
	"github.com/robots/robots/internal/tool/rewrite/inplace"
)

func (a *app) generate() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "generate [INTENT]",
		Short: "Write a robots.txt that is proved to do what you ask",
		Example: `  robots generate --disallow /checkout/ --allow /checkout/help
  robots generate --block ai-training --into robots.txt -w
  robots generate --refuse ai-training --block ai-training
  robots generate --sitemap https://shop.example/sitemap.xml --into robots.txt > new.txt
  robots generate intent.yaml`,
	}
	var recipe intent.Recipe
	flags := cmd.Flags()
	flags.StringArrayVar(&recipe.Disallow, "disallow", nil,
		"block this `path` or pattern, but not for advertising crawlers unless it is / (repeats)")
	flags.StringArrayVar(&recipe.Allow, "allow", nil,
		"allow this `path` or pattern, but not for crawlers banned by name (repeats)")
	agentListFlag(cmd, &recipe.Block, "block", "block the whole site for this `agent` or class (repeats)")
	agentListFlag(cmd, &recipe.Only, "only", "admit this `agent` or class, and block the site for all others (repeats)")
	agentListFlag(cmd, &recipe.Except, "except", "leave this `agent` or class out of --block (repeats)")
	flags.StringArrayVar(&recipe.Refuse, "refuse", nil,
		"state that this `purpose` is refused: ai-training, ai-input or search (repeats)")
	flags.StringVar(&recipe.CrawlDelay, "crawl-delay", "", "ask for at least so many `seconds` between requests")
	flags.StringArrayVar(&recipe.Sitemaps, "sitemap", nil, "list the sitemap at this `URL` (repeats)")
	flags.StringVar(&recipe.Host, "host", "", "give this `name` as the site's main mirror")
	into := flags.String("into", "", "print this `file` with the change made, and nothing else changed")
	write := flags.BoolP("write", "w", false, "rewrite the file of --into, in place of printing it")
	site := flags.String("site", "", "with --dialect 1994, list the files of this `folder` where Allow would be needed")
	reading := dialectFlag(cmd, "write for crawlers that all read this way")
	net := a.networkFlags(cmd)
	format := formatFlag(cmd)
	// What follows the first path of a flag is taken for an intent file.
	withHint := func(err error) error {
		if err != nil && len(recipe.Disallow)+len(recipe.Allow) > 0 {
			return fmt.Errorf("%w (give each path a flag of its own, and put a pattern in quotes "+
				"so that the shell does not replace its * with file names)", err)
		}
		return err
	}
	cmd.Args = func(cmd *cobra.Command, args []string) error { return withHint(cobra.MaximumNArgs(1)(cmd, args)) }
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if *write && (*into == "" || isNoFile(*into)) {
			return errors.New("-w rewrites a file on this computer: name it with --into")
		}
		request := intent.Request{Recipe: recipe, Dialects: dialectsOf(*reading)}
		if len(args) > 0 {
			if request.Intent, err = a.readIntent(cmd.Context(), args[0]); err != nil {
				return withHint(err)
			}
		}
		for _, path := range slices.Concat(recipe.Disallow, recipe.Allow) {
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && strings.HasPrefix(path, "/") {
				a.warn(path + " is a file on this computer: if the shell put it in place of a *, " +
					"put the pattern in quotes")
			}
		}
		if flags.Changed("into") {
			if request.Into, err = net.read(cmd.Context(), *into); err != nil {
				return err
			}
		}
		if *site != "" {
			if _, err := os.Stat(*site); err != nil {
				return err
			}
			request.Site = os.DirFS(*site)
		}
		made, err := intent.Generate(cmd.Context(), request)
		if err != nil {
			return err
		}
		old := request.Into
		if old != nil && old.Doc.Text == "" {
			a.warn(old.Name + " is empty or missing, so the result is a new file")
		}
		if *write && made.Text != old.Doc.Text {
			if err := inplace.Write(old, made.Text, a.warn); err != nil {
				return err
			}
		}
		if *format != render.Text {
			return render.WriteAll(a.out, *format, []intent.Generated{made})
		}
		if !*write {
			a.out.File(made.Text)
		}
		a.printNotes(made.Notes)
		return nil
	}
	return cmd
}
