package filter

import (
	"cmp"
	"fmt"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/output/words"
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
	dialect.ByRule:      "Blocked by a rule",
	index.ByUsage:       "Use refused",
	dialect.Unreachable: "robots.txt unreachable",
	dialect.Unavailable: "robots.txt forbidden",
}

// Grids returns the largest losses by crawler, reason and site, if anything was rejected.
func (r Result) Grids() (grids []*report.Grid) {
	const mostRows, mostNames = 5, 2
	for _, section := range r.losses(mostNames) {
		section.Grid.Rows = section.Grid.Rows[:min(len(section.Grid.Rows), mostRows)]
		grids = append(grids, section.Grid)
	}
	return grids
}

// Notes say what the totals leave open, and what to do about it. The commands in them use the request's files.
func (r Result) Notes(request Request) (notes []string) {
	add := func(format string, args ...any) { notes = append(notes, fmt.Sprintf(format, args...)) }
	if r.MadeArchive {
		add("made %s, an empty archive", request.Archive)
	}
	if r.Records == 0 && request.onlyIndexes() {
		add("the index %s is up to date", request.Index)
	}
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

// nothingJudged returns nil unless there were records, and the archive could judge none of them.
func (r Result) nothingJudged(request Request) error {
	if r.Records == 0 || r.Unknown+r.Unreadable < r.Records {
		return nil
	}
	const lead = "no record could be judged, so none was written"
	if r.TooEarly > 0 {
		return fmt.Errorf("%s: %s", lead, r.tooEarly(request))
	}
	return fmt.Errorf("%s: %s has no usable robots.txt for any of their sites: %s",
		lead, cmp.Or(request.Archive, request.Index), fetchRemedy(request))
}

// tooEarly names the option that asks about a time before the archive's answers. Fetching more would not help.
func (r Result) tooEarly(request Request) string {
	when, option := "the time of --at", "--at"
	if request.Fields.Time != "" {
		when, option = "the record's own time", "--time-field"
	}
	return fmt.Sprintf("for %s, the site's robots.txt was archived only after %s: "+
		"leave out %s to judge by the latest files, or import files from that time",
		words.Count(r.TooEarly, "record"), when, option)
}

func fetchRemedy(request Request) string {
	if list := request.Outputs.Missing; list != "" {
		return fmt.Sprintf("fetch what is missing with robots import --fetch %s --archive %s", list,
			cmp.Or(request.Archive, "FILE"))
	}
	return "--missing FILE lists such origins, and robots import --fetch FILE gets their files"
}
