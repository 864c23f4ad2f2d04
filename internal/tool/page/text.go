package page

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/output/render"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/verdict/crawlers"
)

// Print writes once for all the crawlers that get one answer for one reason.
func (r Result) Print(out *render.Printer) {
	v := r.Visit
	out.Printf("%v\n", report.Strong(r.Answers[0].URL))
	for i := 1; i < len(v.Hops); i++ {
		out.Printf("  redirects (%d) to %s\n", v.Hops[i-1].Status, v.Hops[i].Name())
	}
	if v.Page != nil && !v.Page.HTML {
		out.Printf("  is not HTML, so only its headers count\n")
	} else if v.Page != nil && v.Page.NoSnippetLines != nil {
		out.Printf("  keeps text out of snippets with data-nosnippet at %s\n",
			words.Lines(slices.Compact(slices.Clone(v.Page.NoSnippetLines))))
	}
	text := func(a UsageAnswer) string { return fmt.Sprint(a.rows(r.Purpose)) }
	for _, alike := range crawlers.FoldBy(r.Answers, text) {
		var names []string
		for _, answer := range alike {
			names = append(names, crawlers.Spoken(answer.Agent))
		}
		out.Printf("\nFor %s:\n", words.List(crawlers.ByProminence(names), 6))
		out.Table("  ", alike[0].rows(r.Purpose))
	}
}

func (a UsageAnswer) rows(purpose dialect.Purpose) [][]any {
	var rows [][]any
	for i, v := range a.Verdicts {
		allowed, why := &v.Allowed, v.Because()
		if a.Reason == dialect.Unseen && i == len(a.Verdicts)-1 {
			allowed, why = nil, "cannot tell: "+a.Unseen
		}
		if len(a.Verdicts) > 1 {
			why += " (" + v.URL + ")"
		}
		rows = append(rows, []any{"fetch", yesOrNo(allowed), why})
	}
	if rows == nil {
		rows = append(rows, []any{"fetch", yesOrNo(nil), "no robots.txt was given"})
	}
	rows = append(rows, []any{"index", yesOrNo(a.Index), a.WhyIndex}, []any{"follow", yesOrNo(a.Follow), a.WhyFollow})
	if a.Source != nil {
		stance := report.Cell{Text: string(a.Usage), Tone: cmp.Or(stanceTones[a.Usage], report.Tone(report.Warning))}
		rows = append(rows, []any{string(purpose), stance.Styled(), cmp.Or(*a.Source, "nothing speaks of it")})
	} else if purpose != "" {
		why := "cannot tell: " + cmp.Or(a.Unseen, "the page was not read")
		rows = append(rows, []any{string(purpose), yesOrNo(nil), why})
	}
	if a.Overruled != "" {
		rows = append(rows, []any{
			"note", "", "the page lifts the site's refusal (" + a.Overruled + "), for crawlers that read both",
		})
	}
	for _, d := range a.Ruling.InForce {
		if cited := d.Cite(); d.Obsolete() {
			rows = append(rows, []any{"also", "", cited + ", which is obsolete"})
		} else if cited != a.WhyIndex && cited != a.WhyFollow {
			rows = append(rows, []any{"also", "", cited})
		}
	}
	for _, conflict := range a.Ruling.Conflicts {
		rows = append(rows, []any{"note", "", conflict.Loser.Cite() + " loses to " + conflict.Winner.Cite()})
	}
	return slices.CompactFunc(rows, slices.Equal)
}

var stanceTones = map[dialect.Stance]report.Tone{
	dialect.Permitted: report.Fine, dialect.Refused: report.Tone(report.Error),
}

func yesOrNo(answer *bool) report.Styled {
	switch {
	case answer == nil:
		return report.Notable("unknown")
	case *answer:
		return report.Good("yes")
	}
	return report.Bad("no")
}
