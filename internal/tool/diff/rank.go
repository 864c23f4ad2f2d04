package diff

import (
	"cmp"
	"slices"

	"github.com/robots/robots/internal/verdict/harm"
)

func (e *Effect) harm() harm.Harm { return harm.Harm{Who: e.names.audience, Extent: e.Extent} }

// loses reports whether the effect blocks crawlers that matter at least so much.
func (e *Effect) loses(who harm.Audience) bool { return !e.Allowed && e.names.audience >= who }

// worseByRules orders effects without regard to a list. A search crawler's loss comes before any gain,
// and another's before a gain of like size.
func worseByRules(a, b *Effect) int {
	return cmp.Or(
		harm.TrueFirst(a.loses(harm.Search), b.loses(harm.Search)),
		harm.WorstFirst(a.harm(), b.harm()),
		harm.TrueFirst(!a.Allowed, !b.Allowed),
		harm.TrueFirst(a.content, b.content),
		foremostFirst(a.names, b.names),
	)
}

// worse orders effects by the listed URLs that each touches, and then by the rules. Weights must not lift a gain,
// or the ban of a crawler that brings no visits, over what costs the clicks.
func (r Result) worse(a, b *Effect, x, y harm.Share) int {
	if r.List == nil {
		return worseByRules(a, b)
	}
	return cmp.Or(
		harm.TrueFirst(a.loses(harm.Leading), b.loses(harm.Leading)),
		harm.TrueFirst(x.URLs > 0 && a.names.audience >= harm.Search, y.URLs > 0 && b.names.audience >= harm.Search),
		cmp.Compare(y.Weight, x.Weight),
		harm.TrueFirst(x.URLs > 0, y.URLs > 0),
		worseByRules(a, b),
		y.URLs-x.URLs,
	)
}

// rank puts the worst first: by the rules, and by the list once that is counted.
func (r Result) rank() {
	worse := func(a, b *Effect) int { return r.worse(a, b, a.Listed, b.Listed) }
	for _, edit := range r.Edits {
		slices.SortStableFunc(edit.Effects, worse)
	}
	slices.SortStableFunc(r.Edits, func(a, b *Edit) int {
		return cmp.Or(worse(a.Effects[0], b.Effects[0]), a.firstLine()-b.firstLine())
	})
	places := make(map[*Edit]int, len(r.Edits))
	for i, edit := range r.Edits {
		places[edit] = i
	}
	for _, change := range r.Changes {
		slices.SortStableFunc(change.effects, worseByRules)
		change.Edit, change.Extent = change.effects[0].edit.Text, change.effects[0].Extent
	}
	slices.SortStableFunc(r.Changes, func(a, b *Change) int {
		x, y := a.effects[0], b.effects[0]
		return cmp.Or(
			r.worse(x, y, a.listed, b.listed), places[x.edit]-places[y.edit],
			harm.TrueFirst(a.URL == x.Example, b.URL == y.Example), a.New.Line-b.New.Line, a.Old.Line-b.Old.Line,
		)
	})
}

// firstLine is in the new file if the edit left a line there.
func (e *Edit) firstLine() int {
	if e.Line == 0 && len(e.old) > 0 {
		return e.old[0]
	}
	return e.Line
}
