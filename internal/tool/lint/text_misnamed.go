package lint

import (
	"slices"

	"github.com/robots/robots/internal/engine/catalogue"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/prove"
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/harm"
)

// misnamed returns the issue with a User-agent line that was meant for some crawlers, if any are known.
// It is a warning if one that matters goes without the group's rules, and otherwise a hint.
func (l textLine) misnamed(cause string, meant ...*catalogue.Entry) *issue {
	group := "the group for " + cite(l.value)
	var missed []crawlers.Crawler
	for _, e := range meant {
		if m := crawlers.Of(e); matters(e) && l.misses(m) {
			missed = append(missed, m)
		}
	}
	i := l.fault(group+" may not bind the crawler that it is meant for, since "+cause,
		"write the name that the crawler's operator documents, without a version").lowered(report.Hint)
	if missed != nil {
		i.message, i.severity = group+" does not bind "+whom(missed)+", since "+cause, report.Warning
		i.harm = harm.Harm{Who: harm.AudienceOf(missed...), Extent: harm.Section}
	}
	if len(meant) != 1 {
		return i
	}
	name := meant[0].Name
	if l.namesElsewhere(name) {
		i.remedy = "remove the line: the file names " + name + " too"
		return i
	}
	fixed := l.fixTo(i.message, name)
	i.remedy, i.repair = fixed.remedy, fixed.repair
	return i
}

// misses reports whether m has no group of its own, and so gets other verdicts than the line's group gives.
func (l textLine) misses(m crawlers.Crawler) bool {
	if l.file.Choose(m).Name == m.Agent.Name || l.budget.Spent() {
		return false
	}
	d := l.view.Dialect
	here := l.file.Compile(d, dialect.Choice{AgentLines: []dialect.AgentLine{{Group: l.groupAt(l.n)}}})
	l.budget.SpendOnPolicy(here)
	return !l.sameVerdicts(here, l.policy(m.In(d))) || l.groupHasExtras()
}

func (l textLine) groupHasExtras() bool {
	group := l.groupAt(l.n)
	l.budget.Spend(int(group.Last - group.First))
	return slices.ContainsFunc(l.view.Lines[group.First:group.Last], func(line syntax.Line) bool {
		return line.Field.IsExtra()
	})
}

// namesElsewhere reports whether another User-agent line has exactly that name.
func (l textLine) namesElsewhere(name string) bool {
	lines := l.file.Choose(crawlers.Named(name).In(l.view.Dialect)).AgentLines
	l.budget.Spend(prove.CostReadLine * len(lines))
	return slices.ContainsFunc(lines, func(a dialect.AgentLine) bool {
		return syntax.EqualFold(l.view.Value(int(a.Line)), name)
	})
}
