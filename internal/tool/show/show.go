// Package show says what a robots.txt does to each crawler, for people.
package show

import (
	"context"
	"iter"
	"strings"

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

// A View is all that some crawlers are told alike.
type View struct {
	Crawlers []crawlers.Crawler
	Loss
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
		cohorts = crawlers.FoldBy(harm.Engines(), file.TermsKey)
	}
	if cohorts == nil || r.Form == Full {
		result.Overview = &Overview{Opening: Opening(ctx, site), Rows: r.classRows(members)}
		if !site.Unreachable() && site.Unarchived() == nil {
			result.Overview.Stake = r.stake()
		}
	}
	result.ViewCount = len(cohorts)
	result.Views = func(yield func(View) bool) {
		for _, alike := range cohorts {
			if !yield(r.view(alike)) {
				return
			}
		}
	}
	return result, nil
}

func (r Request) view(alike []crawlers.Crawler) View {
	file, judge := r.Site.File(), r.Site.Judge(alike[0])
	view := View{Crawlers: alike, Loss: lossOf(judge, r.Pages), Group: judge.SharedGroup(alike)}
	if len(r.Crawlers.Dialects) == 0 {
		// A reader who asked about no dialect is spared a name such as rfc9309.
		view.Group = strings.Replace(view.Group, " ("+alike[0].Agent.Dialect.String()+")", "", 1)
	}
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
