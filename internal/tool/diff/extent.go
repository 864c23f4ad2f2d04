package diff

import (
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/pattern"
	"github.com/robots/robots/internal/engine/prove"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/verdict/harm"
)

// wideParts returns what harm says of one cohort's whole edit: the parts wider than a section, by the lines that
// decide them.
func wideParts(both policies, b *prove.Budget) map[linePair]harm.Part {
	// Past the budget, go by two pages, and claim neither all nor none.
	parts := []harm.Part{{Extent: harm.Most, Example: harm.AnyPage}, {Extent: harm.Home, Example: "/"}}
	isCheap := both.old.Allowed(harm.AnyPage) && both.new.Allowed(harm.AnyPage)
	if isCheap || b.Spend(harm.Cost(both.old)+harm.Cost(both.new)) {
		parts = harm.WideParts(both.old, both.new)
	}
	wide := map[linePair]harm.Part{}
	for _, part := range parts {
		lines, differs := both.judge(part.Example)
		counts := part.Extent >= harm.Most || both.outside.Allowed(part.Example)
		if differs && counts && part.Extent > wide[lines].Extent {
			wide[lines] = part
		}
	}
	return wide
}

// measure sets the finding's Part. It takes whether the new rule was obeyed before the edit too.
func (f *finding) measure(wide map[linePair]harm.Part, stood bool) {
	f.Part = harm.Part{Extent: harm.OfRules(f.Old, f.New), What: patternOf(f.Change, stood), Example: f.row.URL}
	if f.Extent == harm.All {
		f.Extent = harm.Section // unless a wide part says more
	}
	switch part := wide[linePair{f.Old.Line, f.New.Line}]; {
	case part.Extent >= harm.Most:
		f.Extent = part.Extent
	case part.Extent > f.Extent:
		f.Part = part
	}
}

// patternOf returns the narrower of the two patterns, as only URLs that both match can turn.
func patternOf(c prove.Change, stood bool) string {
	switch {
	case c.Old.Line == 0:
		return c.New.Written
	case c.New.Line == 0 || covers(c.New.Glob, c.Old.Glob):
		return c.Old.Written
	case stood && !covers(c.Old.Glob, c.New.Glob):
		// The two only cross, and most of the new pattern had this verdict already.
		return c.Old.Written + " within " + c.New.Written
	}
	return c.New.Written
}

// covers reports whether wide matches the most general URL of narrow, in which a wildcard stands for itself.
func covers(wide, narrow pattern.Glob) bool {
	if narrow.Anchored {
		return wide.Match(narrow.Text)
	}
	return wide.Match(narrow.Text + "*")
}

// policies are those of one cohort, which are kept only for its proof.
type policies struct {
	old, new *dialect.Policy
	// outside allows the URLs whose changes count.
	outside *dialect.Policy
}

func (p policies) judge(sent string) (lines linePair, differs bool) {
	old, new := p.old.Explain(sent), p.new.Explain(sent)
	return linePair{old.Rule.Line, new.Rule.Line}, old.Allowed != new.Allowed
}

// turns is judge for a path, which must also be one that counts.
func (p policies) turns(path string) (linePair, bool) {
	sent := weburl.URL{Target: path}.Sent()
	lines, differs := p.judge(sent)
	return lines, differs && p.outside.Allowed(sent)
}

// costOfTrying is the steps that turns takes, as it asks three policies.
func costOfTrying(path string) int { return 3 * (prove.CostMatch + len(path)) }
