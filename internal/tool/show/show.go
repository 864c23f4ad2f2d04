// Package show says what a robots.txt does to each crawler, for people.
package show

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/robots/robots/internal/engine/catalogue"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/verdict"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/harm"
)

// A Request asks what a site's file does to some crawlers, or to all.
type Request struct {
	Site verdict.Site
	// Origin is set for a site from an archive.
	Origin   string
	Crawlers crawlers.Selection
	// Pages, if known, are counted for each crawler.
	Pages harm.Pages
	// PagesCut is set if part of their list could not be read.
	PagesCut bool
	Form     Form
}

// A Form says which parts of a Result are wanted.
type Form int

const (
	// Brief is the overview or, if crawlers are named, their views.
	Brief Form = iota
	// Full is both. The views are of the leading search engines, unless crawlers are named.
	Full
	// Table is the rows alone.
	Table
)

// A Result is what a site's file does to the crawlers.
type Result struct {
	// Provenance is set for a file from an archive.
	Name, Provenance string
	Warnings         []string
	// Overview is nil if only views were asked for.
	Overview *Overview
	// Views yields ViewCount views. Together they can be far larger than the file.
	Views     iter.Seq[View]
	ViewCount int
	Sitewide  []verdict.Setting
	// Rows yields a row for each crawler. They too can be far larger than the file.
	Rows iter.Seq[CountedRow]
}

// An Overview sums a site up.
type Overview struct {
	Opening []string
	// Stake is nil while the site's file is not known.
	Stake *Stake
	// Rows go by class, and in a class the most blocked come first.
	Rows []ClassRow
}

// A ClassRow is the crawlers of a class that are blocked from about as much.
type ClassRow struct {
	Class catalogue.Class
	Access
	Agents []string
}

// Access is how much one crawler is kept from.
type Access struct {
	Blocked harm.Extent
	// Routine is set if no listed page is blocked or, without pages, no section that looks like content.
	Routine bool
	// Pages counts those that were given.
	Pages, PagesBlocked int
	// Many is set if the blocked pages are many of them.
	Many bool
}

func accessOf(judge verdict.Judge, pages harm.Pages) Access {
	count := judge.BlockedPages(pages)
	a := Access{Blocked: judge.Blocked(), Pages: len(pages), PagesBlocked: count.Part.URLs, Many: count.Many()}
	// A file can name thousands of unknown crawlers, and sorting the rules of each would take minutes.
	isKnown := judge.Crawler.Entry != nil || judge.Crawler.Label == dialect.Everyone
	if a.Blocked == harm.Section && a.PagesBlocked == 0 {
		a.Routine = pages != nil || isKnown && judge.Blocks().Content == nil
	}
	return a
}

// The classes of crawlers that the catalogue does not have.
const otherNames, unnamed catalogue.Class = "other names", "unnamed"

// A View is all that some crawlers are told alike.
type View struct {
	Crawlers []crawlers.Crawler
	Access
	// Group says which group the first crawler obeys, and that the rest do too.
	Group string
	// Rules and Settings are empty if the crawlers obey no file.
	Rules    []Rule
	Settings []verdict.Setting
}

// A Rule is an Allow or Disallow line, as written.
type Rule struct {
	Line int
	Text string
}

// Run reads the site's file for the crawlers.
func Run(ctx context.Context, r Request) (Result, error) {
	site, file := r.Site, r.Site.File()
	members, err := r.Crawlers.Or(crawlers.All).Resolve(file)
	if err != nil {
		return Result{}, err
	}
	if r.Form == Table {
		return Result{Rows: r.rows(members)}, nil
	}
	result := Result{
		Name: site.Name, Provenance: site.Provenance(), Warnings: site.Warnings(), Sitewide: verdict.Sitewide(file.Doc),
	}
	var cohorts [][]crawlers.Crawler
	switch {
	case len(r.Crawlers.Names) > 0:
		cohorts = r.Crawlers.Alike(members, file.TermsKey)
	case r.Form == Full:
		cohorts = crawlers.FoldBy(crawlers.Where(func(e *catalogue.Entry) bool { return e.Leading }), file.TermsKey)
	}
	if cohorts == nil || r.Form == Full {
		result.Overview = &Overview{Opening: Opening(ctx, site), Rows: classRows(site, members, r.Pages)}
		if !site.Unreachable() && site.Unarchived() == nil {
			result.Overview.Stake = new(stakeOf(site, r.Pages))
			result.Overview.Stake.PagesCut = r.PagesCut
		}
	}
	result.ViewCount = len(cohorts)
	result.Views = func(yield func(View) bool) {
		for _, alike := range cohorts {
			view := viewOf(site, alike, r.Pages)
			if len(r.Crawlers.Dialects) == 0 {
				view.omitDialect()
			}
			if !yield(view) {
				return
			}
		}
	}
	return result, nil
}

func classRows(site verdict.Site, members []crawlers.Crawler, pages harm.Pages) (rows []ClassRow) {
	file := site.File()
	if len(members) > 1 {
		members = withoutHelpers(file, members)
	}
	access := map[string]Access{}
	rowOf := func(m crawlers.Crawler) (row classAccess) {
		key := file.Key(m)
		if _, known := access[key]; !known {
			access[key] = accessOf(site.Judge(m), pages)
		}
		row = classAccess{cmp.Or(m.Class(), otherNames), access[key]}
		if m.Label == dialect.Everyone {
			row.class = unnamed
		}
		if row.Routine {
			row.Blocked, row.Routine = harm.Corner, false
		}
		return row
	}
	for _, alike := range crawlers.FoldBy(members, rowOf) {
		row := rowOf(alike[0])
		rows = append(rows, ClassRow{row.class, row.Access, crawlers.ByProminence(crawlers.Labels(alike))})
	}
	classes := append(slices.Clone(catalogue.Classes), otherNames, unnamed)
	slices.SortStableFunc(rows, func(a, b ClassRow) int {
		byClass := slices.Index(classes, a.Class) - slices.Index(classes, b.Class)
		return cmp.Or(byClass, b.PagesBlocked-a.PagesBlocked, int(b.Blocked-a.Blocked))
	})
	return rows
}

type classAccess struct {
	class catalogue.Class
	Access
}

// withoutHelpers lets an operator's well-known crawler stand for its helpers, such as YandexFavicons,
// unless the file gives one rules of its own.
func withoutHelpers(file *crawlers.File, members []crawlers.Crawler) []crawlers.Crawler {
	represented := map[string]bool{}
	for _, m := range members {
		if m.Entry != nil && m.Entry.Rank > 0 {
			represented[m.Entry.Operator] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(members), func(m crawlers.Crawler) bool {
		e := m.Entry
		isHelper := e != nil && e.Rank == 0 && (e.NamedOnly || len(e.Fallbacks) > 0) && represented[e.Operator]
		return isHelper && e.Class != catalogue.AITraining && !file.Names(m)
	})
}

func viewOf(site verdict.Site, alike []crawlers.Crawler, pages harm.Pages) View {
	file, judge := site.File(), site.Judge(alike[0])
	view := View{Crawlers: alike, Access: accessOf(judge, pages), Group: judge.SharedGroup(alike)}
	if judge.Outcome != dialect.Obey {
		return view
	}
	for _, n := range judge.RuleLines() {
		view.Rules = append(view.Rules, Rule{n, file.Doc.Written(n)})
	}
	view.Settings = settingsOf(file, judge)
	return view
}

// settingsOf returns all that a crawler is told besides its rules.
func settingsOf(file *crawlers.File, judge verdict.Judge) []verdict.Setting {
	settings := verdict.Extras(file, judge.Crawler)
	for i, s := range settings {
		if s.Key == syntax.CrawlDelay.Key() && judge.Crawler.IgnoresCrawlDelay() {
			settings[i].Value += ", which it ignores"
		}
	}
	for _, p := range dialect.Purposes {
		if u := judge.Usage("/", p); u.Stance != dialect.Unstated && !u.Blocked {
			value := string(u.Stance) + " on the home page, by " + u.Source
			settings = append(settings, verdict.Setting{Key: string(p), Value: value})
		}
	}
	return settings
}
