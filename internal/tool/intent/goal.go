package intent

import (
	"slices"
	"strings"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/pattern"
	"github.com/robots/robots/internal/engine/prove"
)

// A goal is the verdict that one crawler should get on every URL: what its
// expectations say, and elsewhere what it got before.
type goal struct {
	expect []*Expectation
	old    *dialect.Policy
	budget *prove.Budget
	// compiled has each expectation's patterns, once they have been asked about.
	compiled policies
	index    *index
}

func newGoal(expect []*Expectation, old *dialect.Policy, b *prove.Budget) goal {
	g := goal{expect, old, b, policies{}, newIndex(b)}
	for i, e := range expect {
		g.index.add(i, e.Patterns...)
	}
	b.Spend(prove.CostVisit * len(g.index.patterns))
	return g
}

// general returns the most general path of a glob. Each * in it stands for text
// that no pattern spells, so whatever matches it matches all the glob's paths.
func general(g pattern.Glob) string {
	path := g.Text
	if !g.Anchored {
		path += "*"
	}
	if strings.HasPrefix(path, "*") {
		path = "/" + path
	}
	return path
}

// matching returns those of the patterns that match a normalised path.
func (g goal) matching(patterns []string, path string) []pattern.Glob {
	g.budget.Spend(prove.CostGlob * len(patterns))
	var globs []pattern.Glob
	for _, p := range patterns {
		if glob := g.old.Dialect.Glob(p); glob.Match(path) {
			globs = append(globs, glob)
		}
	}
	return globs
}

// covering returns an expectation that speaks of a normalised path, other than those given, or nil.
func (g goal) covering(path string, but ...*Expectation) *Expectation {
	for _, i := range g.index.at(g.old.Dialect, path) {
		e := g.expect[i]
		if slices.Contains(but, e) {
			continue
		}
		set := &g.compiled.blocking(e, g.old.Dialect, g.budget).Set
		winner, work := set.MatchWithout(path, nil)
		g.budget.Spend(prove.CostGlob + work)
		if !set.Allows(winner) {
			return e
		}
	}
	return nil
}

func (g goal) allows(path string) bool {
	if e := g.covering(path); e != nil {
		return e.Allowed
	}
	return g.old.Set.Allows(g.old.Set.Match(path))
}

// blame returns the expectation most to do with a path, or nil.
func (g goal) blame(path string) *Expectation {
	if e := g.covering(path); e != nil {
		return e
	}
	for _, e := range g.expect {
		if g.matching(e.Patterns, path) != nil {
			return e
		}
	}
	return nil
}

// miss returns a normalised path on which p misses the goal, or "" once it is
// proved that there is none.
func (g goal) miss(p *dialect.Policy) (string, error) {
	var all, whole []string // patterns: all of them, and those with no exceptions
	for _, e := range g.expect {
		if path, found, err := prove.Counterexample(p, e.scope(), e.Allowed, g.budget); err != nil {
			return "", err
		} else if found {
			return p.Dialect.Normalize(path), nil
		}
		all = append(all, e.Patterns...)
		if len(e.Except) == 0 {
			whole = append(whole, e.Patterns...)
		}
	}
	// A URL of which no expectation speaks is outside all patterns, or inside an exception to one.
	if path, err := g.sideEffect(p, prove.Scope{Except: all}, nil); path != "" || err != nil {
		return path, err
	}
	settled := indexOfEach(whole, g.budget)
	for _, e := range g.expect {
		if len(e.Except) == 0 {
			continue
		}
		inside, err := g.overlap(e.Patterns, e.Except)
		if err != nil {
			return "", err
		} else if len(inside) == 0 {
			continue
		}
		scope := prove.Scope{Within: inside, Except: settled.patternsNear([]dialect.Dialect{p.Dialect}, inside...)}
		if path, err := g.sideEffect(p, scope, []*Expectation{e}); path != "" || err != nil {
			return path, err
		}
	}
	return "", nil
}

// sideEffect looks in scope for a change that none of the expectations asks
// for. When it meets a change that one does ask for, it goes on in the two parts
// which that one leaves: outside its patterns, and inside its exceptions.
func (g goal) sideEffect(p *dialect.Policy, scope prove.Scope, met []*Expectation) (string, error) {
	g.budget.SpendOnRules(len(scope.Within))
	change, found, err := prove.First(prove.Diff(g.old, p, scope, g.budget))
	if !found {
		return "", err
	}
	path := p.Dialect.Normalize(change.URL)
	e := g.covering(path, met...)
	if e == nil {
		return path, nil
	}
	met = append(met, e)
	outside := prove.Scope{Within: scope.Within, Except: slices.Concat(scope.Except, e.Patterns)}
	if path, err := g.sideEffect(p, outside, met); path != "" || err != nil {
		return path, err
	}
	// What lies outside the patterns is settled, so only their overlap is left.
	inside, err := g.overlap(e.Patterns, e.Except)
	if err == nil && scope.Within != nil {
		inside, err = g.overlap(inside, scope.Within)
	}
	if len(inside) == 0 {
		return "", err
	}
	return g.sideEffect(p, prove.Scope{Within: inside, Except: scope.Except}, met)
}

// overlap returns patterns for the URLs that are in both lists.
func (g goal) overlap(these, those []string) ([]string, error) {
	var patterns []string
	others := indexOfEach(those, g.budget)
	for _, p := range these {
		a := g.old.Dialect.Glob(p)
		for _, i := range others.at(g.old.Dialect, a.Prefix()) {
			globs, err := prove.Overlap(a, g.old.Dialect.Glob(those[i]), g.budget)
			if err != nil {
				return nil, err
			}
			for _, glob := range globs {
				g.budget.Keep(globSize + len(glob.Text))
				patterns = append(patterns, g.old.Dialect.Spell(glob))
			}
		}
	}
	slices.Sort(patterns)
	return slices.Compact(patterns), nil
}
