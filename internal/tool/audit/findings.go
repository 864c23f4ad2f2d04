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

// allFindings returns those of lint and of the audit, the worst first.
func (a *audit) allFindings() []report.Finding {
	var shown []*tally
	for _, t := range a.tallies {
		a.weigh(t)
		if !a.disabled[t.check] && (t.Severity != report.Hint || a.Lint.Hints) {
			shown = append(shown, t)
		}
	}
	// A slip in the file's text matters less than a page that search loses, whatever their severities.
	byLoss := map[bool][]report.Finding{}
	home := harm.Harm{Who: harm.Leading, Extent: harm.Home}
	for _, f := range notRetold(a.Findings, shown) {
		isLoss := f.Severity == report.Error && (f.Harm >= home.Rank() || strings.HasPrefix(f.Check, "sitemap-"))
		byLoss[isLoss] = append(byLoss[isLoss], f)
	}
	for _, t := range shown {
		isLoss := t.audience == harm.Leading &&
			(t.extent >= harm.Home || t.Severity == report.Error)
		byLoss[isLoss] = append(byLoss[isLoss], a.finding(t))
	}
	slices.SortStableFunc(byLoss[true], report.WorstFirst)
	slices.SortStableFunc(byLoss[false], report.WorstFirst)
	return append(byLoss[true], byLoss[false]...)
}

// notRetold drops the findings of lint that a tally tells with real URLs, and gives that the graver severity.
func notRetold(linted []report.Finding, tallies []*tally) []report.Finding {
	type told struct {
		check, file string
		line        int
	}
	retold := map[told][]*tally{}
	for _, t := range tallies {
		key := told{t.replaces, t.file, t.line}
		retold[key] = append(retold[key], t)
	}
	return slices.DeleteFunc(linted, func(f report.Finding) bool {
		if !everyLine(f, func(line int) bool { return retold[told{f.Check, f.File, line}] != nil }) {
			return false
		}
		for _, t := range retold[told{f.Check, f.File, f.Line}] {
			if f.Severity.AtLeast(t.Severity) {
				t.Severity = f.Severity
			}
		}
		return true
	})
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
