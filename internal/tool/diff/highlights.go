package diff

import (
	"cmp"
	"slices"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/verdict/harm"
)

// Spared says who is proved to lose nothing.
type Spared int

const (
	NoOne           Spared = iota
	AllCompared            // every crawler that was compared
	Searchers              // every search crawler
	SearchersListed        // every search crawler, as far as the list goes
	LeadingEngines
)

// highlight keeps, of what befalls each cohort, only what the opening sentence must tell.
func (r *Result) highlight(outcomes []*Effect) {
	r.Use = r.foremostUse()
	if outcomes == nil {
		return
	}
	slices.SortStableFunc(outcomes, worseByRules)
	for _, e := range notable(outcomes) {
		r.Highlights = append(r.Highlights, withSharers(e, outcomes))
	}
	listed := r.listedLoss()
	r.Spared = r.spared(outcomes, listed != nil)
	if listed == nil {
		return
	}
	// The list says more than the shape of a rule can, but it knows nothing of assets, or of what it leaves out.
	wide := slices.DeleteFunc(r.Highlights, func(e *Effect) bool { return e.Extent < harm.Assets })
	at := 0
	if len(wide) > 0 && wide[0].loses(listed.names.audience) {
		at = 1
	}
	r.Highlights = slices.Insert(wide, at, listed)
}

// mustTell has the kinds of outcome that a worse one of another kind must not hide.
var mustTell = []func(*Effect) bool{
	func(e *Effect) bool { return !e.Allowed },
	func(e *Effect) bool { return !e.Allowed && e.Extent >= harm.Most },
	func(e *Effect) bool { return !e.Allowed && slices.ContainsFunc(e.names.labels, isNamedAdvertiser) },
	func(e *Effect) bool { return e.Allowed && e.Extent >= harm.Most },
	func(e *Effect) bool { return e.Allowed && e.Extent >= harm.Assets && e.names.audience == harm.Leading },
}

// notable returns, of the sorted outcomes, the worst, the worst of each kind, and those of the leading engines.
func notable(outcomes []*Effect) (told []*Effect) {
	worst := map[int]bool{0: true}
	for _, kind := range mustTell {
		worst[slices.IndexFunc(outcomes, kind)] = true
	}
	for i, e := range outcomes {
		// A gain that is an engine's own may be the rules that it sheds when it gets a group.
		isCommonGain := e.Allowed && slices.Contains(e.names.labels, dialect.Everyone)
		if worst[i] || e.names.audience == harm.Leading && !isCommonGain {
			told = append(told, e)
		}
	}
	return told
}

// withSharers adds to an outcome the crawlers for which the patterns that it names turn too, beside others.
func withSharers(e *Effect, outcomes []*Effect) *Effect {
	if e.what == nil {
		return e
	}
	var sharers []*names
	for _, other := range outcomes {
		lacks := func(pattern string) bool { return !slices.Contains(other.what, pattern) }
		if other.Allowed == e.Allowed && other.patterns >= e.patterns && !slices.ContainsFunc(e.what, lacks) {
			sharers = append(sharers, other.names)
		}
	}
	shared := *e
	shared.names = union(sharers)
	return &shared
}

func (r Result) spared(outcomes []*Effect, hitsList bool) Spared {
	loses := func(who harm.Audience) bool {
		return slices.ContainsFunc(outcomes, func(e *Effect) bool { return e.loses(who) })
	}
	switch {
	case !r.proved():
		return NoOne
	case !loses(harm.Others):
		return AllCompared
	case !r.Scope.EverySearcher:
		return NoOne
	case !loses(harm.Search):
		return Searchers
	case r.List != nil && r.List.All.URLs > 0 && !hitsList:
		return SearchersListed
	case !loses(harm.Leading):
		return LeadingEngines
	}
	return NoOne
}

// listedLoss returns what the search crawler that fares worst loses of the list, or nil. It takes one
// crawler's loss, not that of them all, or a ban on a small engine would seem to cost every click.
func (r Result) listedLoss() *Effect {
	if r.List == nil || r.List.Changed.URLs == 0 {
		return nil
	}
	losers := slices.DeleteFunc(slices.Clone(r.judges()), func(j *judges) bool { return j.lost.URLs == 0 })
	if !slices.ContainsFunc(losers, func(j *judges) bool { return j.names.audience >= harm.Search }) {
		return nil
	}
	worst := slices.MaxFunc(losers, func(a, b *judges) int {
		byWeight := cmp.Compare(a.lost.Weight, b.lost.Weight)
		return cmp.Or(int(a.names.audience-b.names.audience), byWeight, a.lost.URLs-b.lost.URLs)
	}).lost
	var alike []*names
	for _, j := range losers {
		if j.lost.URLs == worst.URLs && j.lost.Weight == worst.Weight && j.lost.Examples[0] == worst.Examples[0] {
			alike = append(alike, j.names)
		}
	}
	return &Effect{Listed: worst, names: union(alike)}
}

// foremostUse returns a change of use, if there is any: a refusal of search before all others.
func (r Result) foremostUse() (use *SettingChange) {
	for _, s := range r.Settings {
		if s.Purpose == dialect.Search && s.New.Value == string(dialect.Refused) {
			return &s
		}
		if s.Field == usageField && use == nil {
			use = &s
		}
	}
	return use
}
