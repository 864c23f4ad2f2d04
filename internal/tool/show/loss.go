package show

import (
	"cmp"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/verdict"
	"github.com/robots/robots/internal/verdict/harm"
)

// A Loss is how much one crawler is kept from.
type Loss struct {
	Blocked harm.Extent
	// Listed has no Whole unless pages were given.
	Listed harm.Count
	// Severity is "" if no listed page is blocked or, without pages, no section that looks like content.
	Severity report.Severity
}

func lossOf(judge verdict.Judge, pages harm.Pages) Loss {
	l := Loss{Blocked: judge.Blocked(), Listed: judge.BlockedPages(pages)}
	l.Severity = harm.Graver(l.Blocked.Severity(), l.Listed.Severity())
	// A file can name thousands of unknown crawlers, and sorting the rules of each would take minutes.
	isUnknown := judge.Crawler.Entry == nil && judge.Crawler.Label != dialect.Everyone
	if pages == nil && l.Blocked == harm.Section && (isUnknown || judge.Blocks().Content != nil) {
		l.Severity = report.Warning
	}
	return l
}

// worstFirst is an order for sorting.
func worstFirst(a, b Loss) int {
	order := func(l Loss) int { return cmp.Or(l.Severity, report.Hint).Order() }
	return cmp.Or(order(a)-order(b), cmp.Compare(b.Listed.Part.Weight, a.Listed.Part.Weight),
		b.Listed.Part.URLs-a.Listed.Part.URLs, int(b.Blocked-a.Blocked))
}

// linesBehind returns the lines that cause the part of a loss that is worth a look. Some may be repeated.
func linesBehind(l Loss, judge verdict.Judge, pages harm.Pages) (lines []int) {
	blame := func(sent string) {
		if v := judge.Verdict(sent, sent); !v.Allowed && v.Line > 0 {
			lines = append(lines, v.Line)
		}
	}
	for _, page := range pages {
		blame(page.Sent)
	}
	if l.Blocked >= harm.Home {
		blame("/")
		blame(harm.AnyPage)
		return lines
	}
	for _, asset := range judge.BlockedAssets() {
		blame(asset.URL)
	}
	if pages == nil {
		for _, rule := range judge.Blocks().Content {
			lines = append(lines, int(rule.Line))
		}
	}
	return lines
}
