package filter

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/index"
)

// Sentence gives the totals.
func (r Result) Sentence() string {
	share := func(n int64) string { return words.Number(n) + " (" + words.Percent(n, r.Records) + ")" }
	text := fmt.Sprintf("Of %s, kept %s and rejected %s.", words.Count(r.Records, "record"), share(r.Kept),
		share(r.Rejected))
	if r.Unknown > 0 && r.KeptUnknown {
		text += fmt.Sprintf(" Among those kept are %s that the archive cannot judge.", share(r.Unknown))
	} else if r.Unknown > 0 {
		text += fmt.Sprintf(" Dropped %s that the archive cannot judge.", share(r.Unknown))
	}
	if r.Unreadable > 0 {
		text += fmt.Sprintf(" Dropped %s that could not be read.", share(r.Unreadable))
	}
	if w := r.Weights; w != nil {
		text += fmt.Sprintf(" By %s, of %s, kept %s (%s) and rejected %s (%s).", w.Field, weightWords(w.Records),
			weightWords(w.Kept), w.share(w.Kept), weightWords(w.Rejected), w.share(w.Rejected))
	}
	if r.Shards != nil && len(r.Shards.Failed) > 0 {
		text += " That leaves out " + words.Count(len(r.Shards.Failed), "shard") + " that could not be filtered."
	}
	return text
}

var reasonWords = map[dialect.Reason]string{
	dialect.ByRule:      "blocked by a rule",
	index.ByUsage:       "use refused",
	dialect.Unreachable: "robots.txt unreachable",
	dialect.Unavailable: "robots.txt forbidden",
}

// Grids returns the shares by crawler and reason, and the origins that lost most, if anything was rejected.
func (r Result) Grids() []*report.Grid {
	if r.Rejected == 0 {
		return nil
	}
	return []*report.Grid{r.crawlerGrid(), r.originGrid()}
}

func (r Result) crawlerGrid() *report.Grid {
	const mostRows = 10
	grid := &report.Grid{Header: []string{"Crawler", "may not have"}}
	var columns []dialect.Reason
	for _, reason := range reasons {
		if slices.ContainsFunc(r.Agents, func(agent string) bool { return r.ByAgentAndReason[agent][reason] > 0 }) {
			columns = append(columns, reason)
			grid.Header = append(grid.Header, reasonWords[reason])
		}
	}
	share := func(n int64) report.Cell { return report.Cell{Text: words.Percent(n, r.Records), Number: true} }
	agents := slices.Clone(r.Agents)
	slices.SortStableFunc(agents, func(a, b string) int { return cmp.Compare(r.ByAgent[b], r.ByAgent[a]) })
	groups := crawlers.FoldBy(agents, func(agent string) string { return fmt.Sprint(r.ByAgentAndReason[agent]) })
	for _, alike := range groups[:min(len(groups), mostRows)] {
		row := []report.Cell{{Text: crawlers.Phrase(alike)}, share(r.ByAgent[alike[0]])}
		for _, reason := range columns {
			row = append(row, share(r.ByAgentAndReason[alike[0]][reason]))
		}
		grid.Rows = append(grid.Rows, row)
	}
	return grid
}

func (r Result) originGrid() *report.Grid {
	const mostRows = 5
	grid := &report.Grid{Header: []string{"Rejected", "Origins that lost most"}}
	if r.Weights != nil {
		grid.Header = slices.Insert(grid.Header, 1, r.Weights.Field)
	}
	for _, loss := range r.TopOrigins[:min(len(r.TopOrigins), mostRows)] {
		row := []report.Cell{number(words.Number(loss.Rejected))}
		if r.Weights != nil {
			row = append(row, number(weightWords(loss.Weight)))
		}
		grid.Rows = append(grid.Rows, append(row, report.Cell{Text: loss.Origin}))
	}
	return grid
}

// Notes say what the totals leave open, and what to do about it. The commands in them use the request's files.
func (r Result) Notes(request Request) (notes []string) {
	add := func(format string, args ...any) { notes = append(notes, fmt.Sprintf(format, args...)) }
	if s := r.Shards; s != nil && s.Skipped > 0 {
		add("skipped %d of %s, which an earlier run had done", s.Skipped, words.Count(s.Done+len(s.Failed), "shard"))
	}
	if s := r.Shards; s != nil && len(s.PassedOver) > 0 {
		add("passed over what is no shard: %s", words.List(s.PassedOver, 3))
	}
	if r.MissingOrigins > 0 {
		add("the archive lacks an answer for %s: %s", words.Count(r.MissingOrigins, "origin"), fetchRemedy(request))
	}
	if r.TooEarly > 0 {
		add("%s", r.tooEarly(request))
	}
	if r.Unseen > 0 {
		add("for %s, what the site allows is not known, since a refusal, a firewall's challenge "+
			"or an unreadable answer came in place of its robots.txt", words.Count(r.Unseen, "record"))
	}
	for _, agent := range r.UnknownAgents {
		add("%s is no known crawler, so it obeys the * group of each file that does not name it", agent)
	}
	return notes
}

// Warnings say where the outputs or the totals may not be what they seem.
func (r Result) Warnings() (warnings []string) {
	add := func(text string) { warnings = append(warnings, text) }
	if r.KeptInDoubt > 0 {
		add("what a site refuses may be among " + words.Count(r.KeptInDoubt, "kept record") +
			", since the site's latest answer did not show its robots.txt, and may hide a newer one")
	}
	if w := r.Weights; w != nil && w.Unweighed > 0 {
		add(fmt.Sprintf("the sums leave out %s without a usable number in %q",
			words.Count(w.Unweighed, "record"), w.Field))
	}
	if r.Manifest != nil && r.Manifest.Archive.Changed {
		add("the run cannot be repeated from its manifest, since the archive was written to meanwhile: " +
			"run it again on a copy")
	}
	return warnings
}
