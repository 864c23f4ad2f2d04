package enforce

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots/internal/engine/catalogue"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/output/field"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/harm"
)

// A plan says who is refused what.
type plan struct {
	file   *crawlers.File
	groups []*group
	// passed are all other crawlers. They are listed so that none is taken for one that is refused.
	passed []crawlers.Crawler
	// Among those, the file blocks something for the spared, who act for a person; for the valued, who bring
	// visitors and were not asked for; and for the unmarked, whose requests cannot be told by their name.
	spared, valued, unmarked []crawlers.Crawler
	// narrowed is set if the user chose some crawlers, and not all.
	narrowed bool
	// typed has the keys of the crawlers that the user gave by name, and classes the classes that were chosen.
	typed   map[string]bool
	classes map[catalogue.Class]bool
	// licenses match the targets of the file's License lines.
	licenses []string
}

// A group is the crawlers that are refused the same targets.
type group struct {
	id      string
	members []crawlers.Crawler
	runs    []run
	extent  harm.Extent
}

var errTooLarge = errors.New("too large")

func newPlan(ctx context.Context, r Request, s server) (*plan, error) {
	p := &plan{file: crawlers.Open(r.Source.Doc), typed: map[string]bool{}, classes: map[catalogue.Class]bool{}}
	chosen, err := p.choose(r)
	if err != nil {
		return nil, err
	}
	if p.licenses, err = licensesOf(r.Source.Doc, s); err != nil {
		return nil, err
	}
	byRules, size := map[string]*group{}, 0
	for _, cohort := range crawlers.Fold(chosen, p.file) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		policy := p.file.Policy(cohort[0])
		runs, err := runsOf(policy, s)
		if err != nil {
			return nil, err
		}
		// The work counts even where two cohorts come to the same.
		key := fmt.Sprint(runs)
		size += len(key) + policy.Set.Len()
		if size > MaxSize {
			return nil, field.Errorf("the configuration would be %w for a server to hold, at over %d MiB, since too "+
				"many groups have too many rules: choose some crawlers with %v",
				errTooLarge, MaxSize>>20, field.Name("agent"))
		}
		if runs == nil {
			p.passed = append(p.passed, cohort...)
			continue
		}
		cohort = p.refusable(cohort)
		if len(cohort) == 0 {
			continue
		}
		if byRules[key] == nil {
			byRules[key] = &group{id: fmt.Sprint("g", len(p.groups)+1), runs: runs, extent: harm.Blocked(policy)}
			p.groups = append(p.groups, byRules[key])
		}
		byRules[key].members = append(byRules[key].members, cohort...)
	}
	return p, nil
}

// choose returns the crawlers that the user asked for, and passes the rest.
func (p *plan) choose(r Request) ([]crawlers.Crawler, error) {
	only, except := crawlers.Selection{Names: r.Crawlers.Names}.Or(crawlers.All), crawlers.Selection{Names: r.Except}
	if err := only.CheckStrictly(); err != nil {
		return nil, err
	}
	// A slip here would refuse the very crawler that was to be safe.
	if err := except.CheckStrictly(); err != nil {
		return nil, field.Errorf("%v would spare no one: %w", field.Name("except"), err)
	}
	p.narrowed = !slices.ContainsFunc(only.Names, crawlers.IsAll)
	for _, name := range only.Names {
		if crawlers.IsClass(name) {
			p.classes[catalogue.Class(syntax.Fold(strings.TrimSpace(name)))] = true
		}
	}
	for _, name := range slices.Concat(only.Names, except.Names) {
		p.typed[crawlers.Named(name).Key()] = true
	}
	chosen, err := only.Resolve(p.file)
	if err != nil {
		return nil, err
	}
	// A retired name can still be sent, and a rude crawler is the likeliest to.
	retired := crawlers.Where(func(e *catalogue.Entry) bool { return e.Retired })
	if !p.narrowed {
		chosen = crawlers.Distinct(append(chosen, retired...))
	}
	everyone := crawlers.Distinct(append(crawlers.Everyone(nil, p.file), retired...))
	if len(r.Except) > 0 {
		excepted, err := except.Resolve(p.file)
		if err != nil {
			return nil, err
		}
		chosen, everyone = without(chosen, excepted), crawlers.Distinct(append(everyone, excepted...))
	}
	p.passed = without(everyone, chosen)
	return crawlers.InDialects(chosen, r.Crawlers.Dialects...), nil
}

func without(members, others []crawlers.Crawler) []crawlers.Crawler {
	gone := map[string]bool{}
	for _, m := range others {
		gone[m.Key()] = true
	}
	return slices.DeleteFunc(members, func(m crawlers.Crawler) bool { return gone[m.Key()] })
}

// refusable returns those of a cohort that a server may refuse, and passes the rest.
func (p *plan) refusable(cohort []crawlers.Crawler) (members []crawlers.Crawler) {
	for _, m := range cohort {
		named, meant := p.names(m), p.typed[m.Key()] || p.classes[m.Class()]
		switch {
		case m.Label != dialect.Everyone && p.marksOf(m) == nil:
			if named || p.narrowed || meant {
				p.unmarked = append(p.unmarked, m)
			}
		case BringsVisitors(m) && !meant, m.Class() == catalogue.AISearch && !meant && !named:
			p.valued, p.passed = append(p.valued, m), append(p.passed, m)
		case comesWhenAsked(m) && !named:
			p.spared, p.passed = append(p.spared, m), append(p.passed, m)
		default:
			members = append(members, m)
		}
	}
	return members
}

// names reports whether the file has a group in a crawler's own name.
func (p *plan) names(m crawlers.Crawler) bool {
	return syntax.EqualFold(p.file.Choose(m).Name, m.Agent.Name)
}

// longestName is more than any crawler has, and keeps a pattern within every server's limit.
const longestName = 100

func (p *plan) marksOf(m crawlers.Crawler) []catalogue.Mark {
	unsendable := func(r rune) bool { return r < ' ' || r > '~' }
	if m.IsToken() || len(m.Label) > longestName || strings.ContainsFunc(m.Label, unsendable) {
		return nil
	}
	marks := catalogue.InUse().Marks(m.Label)
	// A file's names were mostly copied from some list, but the user has seen this one in a log.
	if marks != nil && m.Entry == nil && p.typed[m.Key()] {
		return []catalogue.Mark{{Name: m.Label, Place: catalogue.AsWord}}
	}
	return marks
}

func (g *group) hasUnnamed() bool {
	return slices.ContainsFunc(g.members, func(m crawlers.Crawler) bool { return m.Label == dialect.Everyone })
}
