package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/tool/lint"
)

// Verdict says, in a sentence that a client could be sent, the worst that happens to the site.
func (r Result) Verdict() string {
	others := slices.DeleteFunc(slices.Clone(r.Findings), func(f report.Finding) bool {
		return r.FileUnseen != "" && f.Check == lint.Unseen.Name
	})
	worst := strings.TrimSpace(r.FileUnseen + " " + report.Worst(others[:min(len(others), 1)]))
	switch {
	case r.Pages == 0:
		return strings.TrimSpace(worst + " No page was read, so there may be faults that this audit cannot tell of.")
	case worst != "" && r.Drafted:
		return worst + " That is with the draft in place of the live file."
	case worst != "":
		return worst
	case r.StartProblem != "":
		return fmt.Sprintf("Search engines may not get %s itself, as the audit did not (%s); nothing else was found.",
			r.Site, r.StartProblem)
	case r.Incomplete:
		return "The audit was cut short, and found nothing wrong in the part that it read."
	}
	return fmt.Sprintf("Nothing was found that keeps search engines from the %s read.", words.Count(r.Pages, "page"))
}

// Action says what to do first, or is "" if there is nothing.
func (r Result) Action() string {
	if len(r.Findings) == 0 {
		return ""
	}
	return lint.Action(r.Findings[0])
}

// Summary says in a sentence what was read, and how much was found.
func (r Result) Summary() string {
	file, found := "robots.txt", ": "+report.Tally(r.Findings)
	if !r.HasFile {
		file = "no robots.txt"
	}
	if r.Pages == 0 && len(r.Findings) == 0 {
		found = ""
	}
	return fmt.Sprintf("Read %s, %s listing %s, and %s%s.",
		file, words.Count(r.Sitemaps, "sitemap"), words.Count(r.Listed, "URL"), words.Count(r.Pages, "page"), found)
}

// Page returns the result as an HTML report.
func (r Result) Page(at time.Time) report.Page {
	page := report.Page{
		Title: "Audit of " + r.Site, Subtitle: report.Stamp(at) + ". " + r.Summary(),
		Summary: strings.TrimSpace(r.Verdict() + " " + r.Action()), Tone: report.ToneOf(r.Findings),
	}
	if page.Tone == report.Fine && (r.Pages == 0 || r.Incomplete || r.StartProblem != "") {
		page.Tone = report.Tone(report.Warning)
	}
	page.Tiles, page.Sections = report.FindingSections(r.Findings, page.Tone == report.Fine)
	if bars := r.byCheck(); len(bars) > 1 {
		page.Sections = append(page.Sections, report.Section{
			Heading: "Findings by cause", Note: "The URLs or lines that each check found.", Bars: bars,
		})
	}
	page.Tiles = append(page.Tiles,
		report.Counted(r.Sitemaps, "Sitemap", "Sitemaps"),
		report.Counted(r.Listed, "URL listed", "URLs listed"),
		report.Counted(r.Pages, "Page read", "Pages read"))
	if len(r.Unseen) > 0 {
		page.Sections = append(page.Sections, report.Section{Heading: "Not looked at", Items: r.Unseen})
	}
	return page
}

func (r Result) byCheck() []report.Bar {
	var bars []report.Bar
	for _, f := range r.Findings {
		at := slices.IndexFunc(bars, func(b report.Bar) bool { return b.Label == f.Check })
		if at < 0 {
			at, bars = len(bars), append(bars, report.Bar{Label: f.Check, Tone: report.Tone(f.Severity)})
		}
		bars[at].Value += cmp.Or(f.Count, 1+len(f.MoreLines))
	}
	slices.SortStableFunc(bars, func(a, b report.Bar) int { return b.Value - a.Value })
	return bars
}
