package cli

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/robots/robots/internal/output/render"
	"github.com/robots/robots/internal/tool/history"
	"github.com/robots/robots/internal/tool/show"
	"github.com/robots/robots/internal/verdict"
)

func (a *app) show() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show SOURCE",
		Short: "Say who is allowed, partly blocked or blocked, or all that one crawler is told",
		Long: `Say who is allowed, partly blocked or blocked, or all that one crawler is told.

With --archive, SOURCE is a site in it. Leave it out to cover them all.`,
		Example: `  robots show robots.txt
  robots show https://shop.example --agent Googlebot-Image
  robots show https://shop.example --urls https://shop.example/sitemap.xml
  robots show robots.txt --format html > crawlers.html
  robots show --archive sites.db --agent ai-training`,
	}
	who := newAgentFlags(cmd, "an overview of all")
	past := newPastFlags(cmd)
	net := a.networkFlags(cmd)
	format := formatFlag(cmd, render.CSV, render.HTML)
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if past.given() {
			return cobra.MaximumNArgs(1)(cmd, args)
		}
		return cobra.ExactArgs(1)(cmd, args)
	}
	list := newPagesFlags(cmd, net)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if len(args) == 0 && list.file != "" {
			return errors.New("--urls has the pages of one site: name that site too")
		}
		pages, err := list.pages()
		if err != nil {
			return err
		}
		ctx, request := cmd.Context(), show.Request{Crawlers: who.selection(), Pages: pages, PagesCut: list.cut}
		if !past.given() {
			src, err := net.load(ctx, args[0])
			if err != nil {
				return err
			}
			request.Site = verdict.SiteOf(src)
			return a.showSite(ctx, request, *format)
		}
		files, err := past.open()
		if err != nil {
			return err
		}
		defer files.Archive.Close()
		if len(args) == 0 {
			return a.survey(ctx, show.SurveyRequest{Files: files, Crawlers: who.selection()}, *format)
		}
		u, err := history.Find(files.Archive, args[0])
		if err != nil {
			return err
		}
		site, err := files.Load(u.Origin)
		if err := cmp.Or(err, site.Unarchived(), site.UnseenError()); err != nil {
			return err
		}
		for _, warning := range site.Warnings() {
			a.warn(warning)
		}
		if site.Unreachable() {
			a.exit(noAnswer)
		}
		request.Site, request.Origin = site, u.Origin.String()
		return a.showSite(ctx, request, *format)
	}
	return cmd
}

func (a *app) showSite(ctx context.Context, request show.Request, format render.Format) error {
	forms := map[render.Format]show.Form{render.HTML: show.Full, render.JSON: show.Table, render.CSV: show.Table}
	request.Form = forms[format]
	result, err := show.Run(ctx, request)
	switch {
	case err != nil:
		return err
	case request.Form == show.Table:
		return a.writeShown(request, result, format)
	case format == render.HTML:
		return a.out.Page(result.Page(time.Now()))
	}
	if request.Origin != "" {
		a.printName(request.Site)
	}
	result.Print(a.out)
	return nil
}

// writeShown gives CSV only the columns that the request can fill.
func (a *app) writeShown(request show.Request, result show.Result, format render.Format) error {
	newRows := render.NewRows[verdict.Summary]
	if request.Origin != "" {
		newRows = render.NewRows[show.Row]
	}
	var more []any
	if request.Pages != nil {
		more = []any{show.PageCount{}}
	}
	table := newRows(a.out, format, more...)
	for row := range result.Rows {
		if err := table.Write(row); err != nil {
			return err
		}
	}
	return a.out.Err()
}

// survey shows every origin of an archive: as rows, or else as shares.
func (a *app) survey(ctx context.Context, request show.SurveyRequest, format render.Format) error {
	progress := a.progress("origins read")
	write := func([]show.Row) {}
	if format == render.JSON || format == render.CSV {
		table := render.NewRows[show.Row](a.out, format)
		write = func(rows []show.Row) {
			for _, row := range rows {
				table.Write(row.Known())
			}
		}
	}
	request.Damaged = a.fail
	request.Each = func(rows []show.Row) error {
		write(rows)
		progress.Add(1)
		return a.out.Err()
	}
	census, err := show.Survey(ctx, request)
	progress.Done()
	switch {
	case err != nil:
		return err
	case format == render.HTML:
		return a.out.Page(census.Page())
	case format == render.Text:
		a.printTables(census.Page())
	}
	return nil
}
