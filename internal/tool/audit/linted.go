package audit

import (
	"slices"
	"strings"

	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/tool/lint"
	"github.com/robots/robots/internal/verdict/harm"
	"github.com/robots/robots/internal/verdict/platform"
)

// The checks of lint that guess from the file at what an audit can see.
const (
	lintNotServed = "not-served"
	lintNotPublic = "sitemap-not-public"
	lintContent   = "blocks-content"
	lintAssets    = "blocks-assets"
)

func (a *audit) lintFile() {
	if a.Folder != nil && !a.HasFile {
		return
	}
	result, _ := lint.Run(a.ctx, lint.Request{Source: a.judged(), Options: a.Lint}) // Run has tried the options
	if a.Draft != nil && a.live.Unseen() != nil {
		live, _ := lint.Run(a.ctx, lint.Request{Source: a.live, Options: a.Lint})
		result.Findings, result.Incomplete = append(result.Findings, live.Findings...), true
	}
	a.Incomplete = result.Incomplete
	a.Findings = slices.DeleteFunc(result.Findings, func(f report.Finding) bool {
		return f.Check == lintNotPublic && everyLine(f, a.namesOwnSitemap)
	})
}

// namesOwnSitemap reports whether a line names one on the audited host, which need not be public.
func (a *audit) namesOwnSitemap(line int) bool {
	u, ok := sitemapOn(a.judged().Doc, line)
	return ok && a.isAudited(u.Origin)
}

func sitemapOn(doc *syntax.Document, line int) (_ weburl.URL, ok bool) {
	l := doc.Lines[line-1]
	u, err := weburl.ParseAbsolute(doc.Slice(l.Value))
	return u, l.Field == syntax.Sitemap && err == nil
}

func everyLine(f report.Finding, holds func(line int) bool) bool {
	return holds(f.Line) && !slices.ContainsFunc(f.MoreLines, func(line int) bool { return !holds(line) })
}

// allFindings returns those of lint and of the audit, the worst first. Where both
// tell of one fault the audit's is kept, as it names real URLs, at the graver severity.
func (a *audit) allFindings() []report.Finding {
	type told struct {
		check, file string
		line        int
	}
	var own []report.Finding
	var tallies []*tally
	retold := map[told][]int{}
	for _, t := range a.order {
		f := t.finding(a.pagesTried(t.check))
		if a.disabled[t.check] || f.Severity == report.Hint && !a.Lint.Hints {
			continue
		}
		if f.File == a.Site && t.check != wrongHost {
			f.Place = placeOf(f.URL, f.Count)
		}
		if t.doc != nil {
			f.Remedy = a.platformOf(t.doc).Remedy(f.Remedy, t.line)
		}
		tallies = append(tallies, t)
		key := told{t.replaces, f.File, f.Line}
		retold[key], own = append(retold[key], len(own)), append(own, f)
	}
	var losses, rest []report.Finding
	for _, f := range a.Findings {
		if !everyLine(f, func(line int) bool { return retold[told{f.Check, f.File, line}] != nil }) {
			if isLoss(f) {
				losses = append(losses, f)
			} else {
				rest = append(rest, f)
			}
			continue
		}
		for _, i := range retold[told{f.Check, f.File, f.Line}] {
			if f.Severity.AtLeast(own[i].Severity) {
				own[i].Severity = f.Severity
			}
		}
	}
	for i, f := range own {
		if tallies[i].costsPages(f.Severity) {
			losses = append(losses, f)
		} else {
			rest = append(rest, f)
		}
	}
	// A slip in the file's text matters less than a page that is lost, whatever their severities.
	slices.SortStableFunc(losses, report.WorstFirst)
	slices.SortStableFunc(rest, report.WorstFirst)
	return append(losses, rest...)
}

// isLoss reports whether a finding of lint keeps a leading search engine from the site or its sitemap.
func isLoss(f report.Finding) bool {
	home := harm.Harm{Who: harm.Leading, Extent: harm.Home}
	return f.Severity == report.Error && (f.Harm >= home.Rank() || strings.HasPrefix(f.Check, "sitemap-"))
}

// pagesTried counts the pages in which a check could have found its fault. Some need the page itself,
// and a sample that shows the fault throughout must not pass for a corner of a large site.
func (a *audit) pagesTried(check *lint.Check) int {
	switch check {
	case sitemapURLNoIndex, sitemapURLBroken, canonicalHome, canonicalBlocked, canonicalBroken:
		return a.asked
	}
	return max(a.Listed, a.Pages)
}

// platformOf recognises each file once.
func (a *audit) platformOf(doc *syntax.Document) platform.File {
	file, known := a.platforms[doc]
	if !known {
		file = platform.Of(doc)
		a.platforms[doc] = file
	}
	return file
}
