package intent

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/robots/robots/internal/engine/catalogue"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/prove"
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/output/field"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/verdict"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/harm"
)

// blocksTrainers reports whether the recipe bans the class of training crawlers, and whether it lets some of them in.
func (r Recipe) blocksTrainers() (class, withExceptions bool) {
	trainers := string(catalogue.AITraining)
	class = slices.ContainsFunc(r.Block, func(name string) bool {
		return syntax.EqualFold(strings.TrimSpace(name), trainers)
	})
	return class, class && slices.ContainsFunc(r.Except, func(name string) bool {
		return checkLeftOut(name, []string{trainers}) == nil
	})
}

// addUsage adds the refusals, and the rules of the token that go with them.
func (r Recipe) addUsage(in, base *Intent) error {
	in.Usage = map[dialect.Purpose]dialect.Stance{}
	maps.Copy(in.Usage, base.Usage)
	for _, name := range r.Refuse {
		p, err := dialect.ParsePurpose(strings.TrimSpace(name))
		if err != nil {
			return field.Errorf("%v: %w", field.Name("refuse"), err)
		} else if in.Usage[p] == dialect.Permitted {
			return field.Errorf("%v %s contradicts the intent, which has it allowed", field.Name("refuse"), p)
		}
		in.Usage[p] = dialect.Refused
	}
	token := Expectation{Origin: "usage", Agents: []string{dialect.TrainingToken}, Patterns: []string{"/"}}
	switch class, withExceptions := r.blocksTrainers(); {
	case in.Usage[dialect.Training] != "":
		token.Allowed = in.Usage[dialect.Training] == dialect.Permitted
	case class && !withExceptions:
		token.Origin = field.Name("block")
	default:
		return nil
	}
	in.Expect = append(in.Expect, token)
	return nil
}

// stateUsage writes the signals, and proves them and that no verdict has changed.
func (g *generator) stateUsage(doc *syntax.Document) (*syntax.Document, error) {
	doc = withSignals(restated(doc, g.in.Usage), g.in.Usage)
	if err := g.verify(doc, anyExtras); err != nil {
		return nil, err
	}
	file := crawlers.Open(doc)
	t := newTester(file, g.budget)
	t.tryUsage(g.in, crawlers.InDialects(crawlers.Everyone(g.dialects, file), g.dialects...))
	for _, o := range t.Outcomes {
		if o.Undecided {
			return nil, prove.ErrUndecided
		} else if !o.OK {
			return nil, fmt.Errorf("nothing was written: %s, but %s %s. Change that first", o.Claim(), o.URL,
				o.Failure())
		}
	}
	g.effects.Unreached = t.Unreached
	return doc, nil
}

// tryUsage proves each stance for the crawlers that can fetch anything.
func (t *tester) tryUsage(in *Intent, members []crawlers.Crawler) {
	for _, p := range dialect.Purposes {
		wanted := in.Usage[p]
		if wanted == "" {
			continue
		}
		claim := Result{Expect: string(wanted), Pattern: "/", Purpose: p}
		places := map[Result]int{}
		var banned []string
		termsKey := func(m crawlers.Crawler) string { return fmt.Sprint(t.file.TermsKey(m), m.Agent.NamedOnly) }
		for _, alike := range crawlers.FoldBy(members, termsKey) {
			m, labels := alike[0], crawlers.Labels(alike)
			r := t.judgeUsage(claim, m)
			switch {
			case !r.OK && m.Agent.NamedOnly && t.file.Choose(m).Name == "":
				// No signal can reach them, and only those that are for this purpose matter.
				alike = slices.DeleteFunc(alike, func(m crawlers.Crawler) bool { return m.Class().Purpose() != p })
				t.Unreached[p] = append(t.Unreached[p], crawlers.Labels(alike)...)
			case r.OK && wanted == dialect.Permitted && prove.AccessOf(t.policies.Policy(m, t.budget)) == prove.Blocked:
				banned = append(banned, labels...)
			default:
				if o := t.record(places, r, nil, labels); r.URL != "" {
					o.Harm = harmOfUse(r)
				}
			}
		}
		if len(places) == 0 && banned != nil {
			claim.URL, claim.stance = "/", dialect.Usage{Stance: dialect.Refused, Source: "the ban on the whole site"}
			t.record(places, claim, nil, banned).Harm = harmOfUse(claim)
		}
	}
}

// harmOfUse weighs a failure of use. Only one about search can cost a site its readers.
func harmOfUse(r Result) harm.Harm {
	h := harm.Harm{Extent: harm.Section}
	if r.URL == "/" {
		h.Extent = harm.Most
	}
	if r.Purpose == dialect.Search {
		h.Who = harm.Search
	}
	return h
}

func (t *tester) judgeUsage(r Result, m crawlers.Crawler) Result {
	r.Undecided = t.budget.Spent()
	if r.Undecided {
		return r
	}
	policy, terms := t.policies.Policy(m, t.budget), t.file.Terms(m)
	path, found, err := prove.OtherUsage(policy, terms, r.Purpose, dialect.Stance(r.Expect), t.budget)
	r.OK, r.Undecided = !found && err == nil, err != nil
	if found {
		sent := weburl.URL{Target: path}.Sent()
		r.URL, r.stance = path, terms.Usage(policy.Explain(sent), sent, r.Purpose)
		r.Line, r.Rule = r.stance.Line, verdict.RuleText(t.file.Doc, r.stance.Line)
	}
	return r
}
