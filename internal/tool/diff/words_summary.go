package diff

import (
	"fmt"
	"strings"

	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/harm"
)

// Consequence is the worst that the edit does, in one sentence that a client could be sent.
func (r Result) Consequence() string {
	var clauses []string
	switch {
	case len(r.Edits) > 0:
		clauses = r.editClauses()
	case len(r.Settings) > 0:
		clauses = []string{r.settingsClause()}
	default:
		return r.Summary()
	}
	if len(r.Undecided) > 0 {
		clauses = append(clauses, "there may be more, as the proof was not completed")
	}
	if r.List != nil && r.List.Unread > 0 {
		rows := words.Count(r.List.Unread, "row")
		clauses = append(clauses, "the figures leave out "+rows+" of the list that could not be read")
	}
	sentence := strings.Join(clauses, "; ") + "."
	// A crawler's name keeps its spelling.
	for _, opening := range []string{"any unnamed ", "the crawler named ", "no "} {
		if strings.HasPrefix(sentence, opening) {
			sentence = words.Capital(sentence)
		}
	}
	if len(r.Scope.Within) > 0 {
		return "Outside " + words.List(r.Scope.Within, mostNamed) + ": " + sentence
	}
	return sentence
}

func (r Result) editClauses() (clauses []string) {
	for _, h := range r.Highlights {
		clauses = append(clauses, r.highlightClause(h))
	}
	switch r.Spared {
	case AllCompared:
		clauses = append(clauses, "nothing is newly blocked"+r.forWhom())
	case Searchers:
		clauses = append(clauses, "nothing is newly blocked for search crawlers")
	case SearchersListed:
		clauses = append(clauses, "search crawlers lose no URL of the list")
	case LeadingEngines:
		leading := harm.Engines()
		clauses = append(clauses, "nothing is newly blocked for "+strings.Join(crawlers.Labels(leading), " or "))
	}
	if r.Use != nil {
		clauses = append(clauses, r.useClause())
	}
	return clauses
}

func (r Result) highlightClause(h *Effect) string {
	what := h.noun()
	if h.Listed.URLs > 0 {
		what = r.Hits(h) + " (" + firstOf(h.Listed.Examples[:1], h.Listed.URLs) + ")"
	}
	switch {
	case h.Allowed:
		return h.names.phrase() + " may now crawl " + what
	case len(h.names.labels) == 1:
		return h.names.phrase() + " is now blocked from " + what
	}
	return h.names.phrase() + " are now blocked from " + what
}

func (r Result) useClause() string {
	return r.Use.Purpose.Noun() + " is " + r.Use.stance() + " for " + r.Use.who() + ", on some or all of the site"
}

// forWhom keeps a sentence that is sent on alone from seeming to speak of crawlers that were not compared.
func (r Result) forWhom() string {
	if r.Scope.Everyone {
		return ""
	}
	return " for the crawlers compared"
}

func (r Result) settingsClause() string {
	opening := "no URL is newly blocked or allowed" + r.forWhom()
	if !r.proved() {
		opening = "no URL was found to be newly blocked or allowed" + r.forWhom()
	}
	if r.Use != nil {
		return opening + ", but " + r.useClause()
	}
	if r.losesSitemaps() {
		return opening + ", but a sitemap is no longer named"
	}
	var fields []string
	for _, same := range crawlers.FoldBy(r.Settings, func(s SettingChange) string { return s.Field }) {
		fields = append(fields, same[0].Field)
	}
	return opening + "; only " + words.List(fields, len(fields)) + " lines change"
}

// Summary says how many changes there are outside the patterns that were passed, and whether that is proved.
func (r Result) Summary() string {
	changes := words.Count(len(r.Edits)+len(r.Settings), "change")
	proof := ", and proved to be all"
	if r.Equal() {
		changes, proof = "No change", r.forWhom()+": proved for all URLs"
	}
	if len(r.Scope.Within) > 0 {
		changes += " outside " + words.List(r.Scope.Within, mostNamed)
	}
	switch {
	case len(r.Undecided) > 0:
		proof = " found, and there may be more: the proof was not completed"
	case r.Scope.TwoDialects:
		proof = " found: proved for the URLs that neither dialect rewrites"
	case r.Equal() && r.Scope.UseInNotes:
		proof = " in what these crawlers may fetch: proved for all URLs. See the notes on use"
	case r.Scope.OddEscapes:
		proof = " found, but AI use may change on a URL with needless escapes, such as /%63art for /cart"
	}
	return changes + proof + "."
}

// Brief returns a line for each edit and setting, the worst first, and past most of them only a count.
func (r Result) Brief(most int) (lines []string) {
	for _, edit := range r.Edits {
		lines = append(lines, edit.Text)
	}
	for _, s := range r.Settings {
		lines = append(lines, s.Headline)
	}
	if more := len(lines) - most; more > 1 {
		return append(lines[:most], "and "+words.Number(more)+" more")
	}
	return lines
}

// Hits says how much of the list an effect touches, as in "3 of 40 listed pages, with 63% of the clicks".
// It is empty without a list.
func (r Result) Hits(e *Effect) string {
	if r.List == nil {
		return ""
	}
	count := harm.Count{Part: e.Listed, Whole: r.List.All}
	// The ban of a crawler that brings no clicks must not be told as their loss.
	if e.names.audience < harm.Leading && r.compares(harm.Leading) {
		count.Whole.Weight = 0
	}
	return count.String()
}

// Totals is a sentence on the whole list, or empty without one.
func (r Result) Totals() string {
	if r.List == nil {
		return ""
	}
	return fmt.Sprintf("Of %s listed, %s would get another verdict.",
		words.Count(r.List.All.URLs, "URL"), words.Number(r.List.Changed.URLs))
}
