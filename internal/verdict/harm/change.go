package harm

import (
	"iter"
	"strings"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/pattern"
)

// An Impact is what an edit takes from one crawler, and what it opens to it.
type Impact struct {
	// Lost and Gained are the widest part that is newly blocked, and newly allowed.
	Lost, Gained Part
	// LostPages counts those of the given pages that are newly blocked.
	LostPages Count
}

// A Part is some of a site.
type Part struct {
	Extent Extent
	// What names the part where the extent alone would not: which assets, or which kind of page.
	What string
	// Example is an invented URL of the part.
	Example string
}

// Serious reports whether losing the part costs a site its place in search, whichever pages it has.
func (p Part) Serious() bool { return p.Extent >= Assets || p.What != "" }

// Change measures an edit of one crawler's rules. If old blocks nothing, Lost has the extent that Blocked gives new.
//
// It tries likely URLs, and so can miss a corner where two wildcards cross: only prove.Diff shows that nothing changed.
func Change(old, new *dialect.Policy, pages Pages) Impact {
	loss, gain := edit{old, new, false}, edit{old, new, true}
	return Impact{loss.widest(), gain.widest(), pages.Where(func(p Page) bool { return loss.turns(p.Sent) })}
}

// WideParts returns all the parts wider than a section that an edit blocks or allows, for a caller that traces
// each to its line. The widest of them are those that Change gives.
func WideParts(old, new *dialect.Policy) []Part {
	return append(edit{old, new, false}.wideParts(), edit{old, new, true}.wideParts()...)
}

// Cost is the steps of a proof budget that measuring a policy may take: each rule is tried against every wildcard.
func Cost(p *dialect.Policy) int {
	const perRule, perWildcard = 300, 10
	wildcards := 0
	for rule := range written(dialect.Parts{p}) {
		if strings.Contains(rule.Glob.Text, "*") {
			wildcards++
		}
	}
	return p.Set.Len() * (perRule + perWildcard*wildcards)
}

// An edit is seen from one side: the URLs that it allows, or those that it blocks.
type edit struct {
	old, new *dialect.Policy
	allows   bool
}

func (e edit) turns(url string) bool {
	return e.new.Allowed(url) == e.allows && e.old.Allowed(url) != e.allows
}

func (e edit) widest() Part {
	if wide := e.wideParts(); wide != nil {
		return wide[0]
	}
	for _, ending := range []string{"/", ".html", ".htm", ".php", ".aspx"} {
		if e.turns(AnyPage + ending) {
			return Part{Section, "every page that ends in " + ending, AnyPage + ending}
		}
	}
	return e.widestByRule()
}

// wideParts has the widest first.
func (e edit) wideParts() (parts []Part) {
	site, blocking := e.siteLost, e.new
	if e.allows {
		site, blocking = e.siteGained, e.old
	}
	if part := site(); part.Extent >= Most {
		parts = append(parts, part)
	}
	if e.turns("/") {
		parts = append(parts, Part{Extent: Home, Example: "/"})
	}
	for _, asset := range BlockedAssets(blocking) {
		if e.turns(asset.URL) {
			parts = append(parts, Part{Assets, asset.What, asset.URL})
		}
	}
	return parts
}

// siteLost goes by how much is blocked in the end: to lose the last open section is to lose the site.
func (e edit) siteLost() Part {
	if e.new.Allowed(AnyPage) {
		return Part{}
	}
	now := Blocked(e.new)
	switch {
	case e.turns(TopPage):
		return Part{Extent: now, Example: TopPage}
	case e.turns(AnyPage):
		return Part{Extent: now, Example: AnyPage}
	case now <= Blocked(e.old):
		return Part{}
	}
	if last := e.widestByRule(); last.Extent == Section {
		return Part{Extent: now, Example: last.Example}
	}
	return Part{}
}

func (e edit) siteGained() Part {
	if !e.turns(AnyPage) {
		return Part{}
	}
	if !e.turns(TopPage) {
		return Part{Extent: Most, Example: AnyPage}
	}
	switch Blocked(e.new) {
	case None:
		return Part{Extent: All, Example: TopPage}
	case Corner:
		return Part{Extent: NearlyAll, Example: TopPage}
	}
	return Part{Extent: Most, Example: TopPage}
}

// widestByRule finds a section or a corner.
func (e edit) widestByRule() (widest Part) {
	for url := range e.likelyURLs() {
		if !e.turns(url) {
			continue
		}
		extent := OfRules(e.old.Explain(url).Rule, e.new.Explain(url).Rule)
		if extent >= Section {
			return Part{Extent: Section, Example: url}
		}
		if widest.Extent == None {
			widest = Part{Extent: Corner, Example: url}
		}
	}
	return widest
}

// likelyURLs yields a URL for each rule whose coming or going could turn one.
func (e edit) likelyURLs() iter.Seq[string] {
	return func(yield func(string) bool) {
		for rule := range written(dialect.Parts{e.new}) {
			if rule.Allow == e.allows && !yield(urlOf(rule, e.new.Dialect)) {
				return
			}
		}
		for rule := range written(dialect.Parts{e.old}) {
			if rule.Allow != e.allows && !yield(urlOf(rule, e.old.Dialect)) {
				return
			}
		}
	}
}

// OfRules says how much can turn where one rule decides in place of another: no more than the narrower covers.
func OfRules(old, new pattern.Rule) Extent {
	extent := All
	for _, rule := range []pattern.Rule{old, new} {
		if rule.Line > 0 {
			extent = min(extent, OfPattern(rule.Glob))
		}
	}
	return extent
}
