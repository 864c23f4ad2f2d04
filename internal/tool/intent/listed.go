package intent

import (
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/prove"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/verdict/harm"
	"github.com/robots/robots/internal/verdict/platform"
)

// tryListed holds a pattern that should be allowed on the pages that it covers.
func (t *tester) tryListed(e *Expectation, written string, pages harm.Pages, cohorts []cohort) error {
	places, coveredIn := map[Result]int{}, map[dialect.Dialect]harm.Pages{}
	for _, c := range cohorts {
		d := c.Agent.Dialect
		if coveredIn[d] == nil {
			coveredIn[d] = covered(pages, prove.Blocking(d, []string{written}, e.Except))
		}
		if coveredIn[d] == nil {
			return fmt.Errorf("%s should be allowed (intent %v), but covers none of the %s: "+
				"correct the pattern, or give a list that has such pages",
				written, e.Origin, words.Count(len(pages), "listed page"))
		}
		policy := t.policies.Policy(c.Crawler, t.budget)
		r := Result{Expect: e.kind(), Pattern: written, Undecided: t.budget.Spent()}
		var lost harm.Count
		if !r.Undecided {
			lost = coveredIn[d].Where(func(p harm.Page) bool { return !policy.Allowed(p.Sent) })
			r.OK, r.lost = lost.Part.URLs == 0, lost.Part.URLs
		}
		if r.lost > 0 {
			example, _ := weburl.Parse(lost.Part.Examples[0]) // it was read as a URL
			r = t.failedAt(r, example, policy)
		}
		o := t.record(places, r, e, c.labels)
		o.Listed = lost
		if r.lost > 0 {
			o.Harm = harm.Harm{Who: max(o.Harm.Who, c.audience), Extent: harm.Section}
			if o.Harm.Who == harm.Leading {
				o.Harm.Weight = lost.Part.Weight
			}
		}
	}
	return nil
}

// covered returns the pages that scope blocks.
func covered(pages harm.Pages, scope *dialect.Policy) (inside harm.Pages) {
	for _, page := range pages {
		if !scope.Allowed(page.Sent) {
			inside = append(inside, page)
		}
	}
	return inside
}

// coversSome reports whether a pattern covers some of the pages in every dialect of today.
func coversSome(pages harm.Pages, pattern string, except []string) bool {
	return !slices.ContainsFunc(dialect.Current, func(d dialect.Dialect) bool {
		return covered(pages, prove.Blocking(d, []string{pattern}, except)) == nil
	})
}

// trace says of each failure where its line is edited, and whether it may touch no real page.
func (t *tester) trace(writer platform.File) {
	for i := range t.Outcomes {
		o := &t.Outcomes[i]
		o.Where = writer.Where(o.Line)
		if o.Line == 0 || o.Of == nil || !o.Of.Allowed || o.lost > 0 || o.Harm.Extent > harm.Section {
			continue
		}
		rule := t.file.Doc.Value(o.Line)
		isRoutine := writer.Stock(o.Line) || harm.IsUpkeep(rule)
		o.Invented = isRoutine && strings.Contains(rule, "*") && !harm.IsUpkeep(o.Pattern)
	}
}
