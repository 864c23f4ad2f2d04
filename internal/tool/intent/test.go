package intent

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/prove"
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/verdict"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/harm"
	"github.com/robots/robots/internal/verdict/platform"
	"github.com/robots/robots/internal/verdict/source"
)

// Test proves each expectation of a file, or finds a counterexample. Names in
// among, if any, narrow the crawlers.
func Test(ctx context.Context, in *Intent, src *source.Source, among crawlers.Selection) (Report, error) {
	return TestOn(ctx, in, src, among, nil)
}

// TestOn is Test for a site whose pages are known. What should be allowed is held on those, in place of all URLs.
func TestOn(
	ctx context.Context, in *Intent, src *source.Source, among crawlers.Selection, pages harm.Pages,
) (Report, error) {
	if err := cmp.Or(in.CheckNames(), among.CheckStrictly()); err != nil {
		return Report{}, err
	}
	file := crawlers.Open(src.Doc)
	chosen, err := among.Resolve(file)
	if err != nil {
		return Report{}, err
	}
	candidates := chosen
	if len(among.Names) == 0 {
		named := slices.DeleteFunc(crawlers.Everyone(among.Dialects, file), file.IsFragment)
		everyone := append(in.known(), named...)
		candidates = crawlers.InDialects(crawlers.Distinct(everyone), among.Dialects...)
	}
	t := newTester(file, prove.NewBudget(ctx))
	var skipped, incidental []string
	sets, placeOf := in.agentSets()
	cohorts := map[int][]cohort{} // by agentSet
	for i := range in.Expect {
		e, at := &in.Expect[i], placeOf[i]
		if _, known := cohorts[at]; !known {
			var members []crawlers.Crawler
			for _, m := range candidates {
				switch {
				case !sets[at].has(m.Key()):
				case m.IgnoresRobotsTxt():
					skipped = append(skipped, m.Label)
				case len(among.Names) == 0 && !sets[at].named[m.Key()] && spared(m, file):
					incidental = append(incidental, m.Label)
				default:
					members = append(members, m)
				}
			}
			if err := src.Binds(members); err != nil {
				return Report{}, err
			}
			cohorts[at] = cohortsOf(members, file)
		}
		except := indexOfEach(e.Except, t.budget)
		for _, p := range e.Patterns {
			if pages == nil || !e.Allowed {
				t.try(e, p, except, cohorts[at])
			} else if err := t.tryListed(e, p, pages, cohorts[at]); err != nil {
				return Report{}, err
			}
		}
	}
	if len(in.Usage) > 0 {
		bound := slices.DeleteFunc(slices.Clone(candidates), crawlers.Crawler.IsToken)
		if err := src.Binds(bound); err != nil {
			return Report{}, err
		}
		t.tryUsage(in, bound)
	}
	// A test of nothing must not pass.
	skipped = distinct(skipped)
	switch {
	case t.Outcomes != nil:
	case skipped != nil && len(in.Sitemaps) == 0:
		return Report{}, fmt.Errorf("nothing can be proved, since robots.txt does not bind %s: "+
			"refuse their requests at the server", crawlers.Phrase(skipped))
	case len(among.Names) > 0 && skipped == nil:
		return Report{}, fmt.Errorf("the intent expects nothing of %s", crawlers.Phrase(crawlers.Labels(chosen)))
	}
	listed := sitemapsOf(file.Doc)
	for _, address := range in.Sitemaps {
		result := Result{Expect: "sitemap", Pattern: address, OK: listed[dialect.Encode(address)]}
		outcome := Outcome{Result: result, Agents: []string{dialect.Everyone}}
		if !result.OK {
			outcome.Harm.Extent = harm.Corner
		}
		t.Outcomes = append(t.Outcomes, outcome)
	}
	t.trace(platform.Of(src.Doc))
	t.Skipped, t.Incidental, t.Caveats = skipped, distinct(incidental), in.caveats()
	return t.Report, nil
}

// sitemapsOf returns the sitemaps that a file lists, encoded.
func sitemapsOf(doc *syntax.Document) map[string]bool {
	listed := map[string]bool{}
	for _, address := range dialect.Sitemaps(doc) {
		listed[dialect.Encode(address)] = true
	}
	return listed
}

// A cohort is the crawlers that obey the same rules, and one that stands for them.
type cohort struct {
	crawlers.Crawler
	labels   []string
	audience harm.Audience
}

func cohortsOf(members []crawlers.Crawler, file *crawlers.File) []cohort {
	var cohorts []cohort
	for _, alike := range crawlers.Fold(members, file) {
		cohorts = append(cohorts, cohort{alike[0], crawlers.Labels(alike), harm.AudienceOf(alike...)})
	}
	return cohorts
}

type tester struct {
	Report
	file     *crawlers.File
	budget   *prove.Budget
	policies *crawlers.Compiler
}

func newTester(file *crawlers.File, b *prove.Budget) *tester {
	return &tester{Report: Report{Unreached: Unreached{}}, file: file, budget: b, policies: crawlers.NewCompiler(file)}
}

func (t *tester) try(e *Expectation, written string, except *index, cohorts []cohort) {
	places := map[Result]int{}
	for _, c := range cohorts {
		r := t.judge(e, written, except, c.Crawler)
		if o := t.record(places, r, e, c.labels); r.URL != "" {
			extent := t.extentOf(r, e, c.Crawler)
			if len(o.Agents) > len(c.labels) {
				extent = min(extent, o.Harm.Extent) // the outcome must be true of all its crawlers
			}
			o.Harm = harm.Harm{Who: max(o.Harm.Who, c.audience), Extent: extent}
		}
	}
}

// extentOf says how much of the site a failure touches: no more than was expected of,
// and no more than the rules get wrong.
func (t *tester) extentOf(r Result, e *Expectation, m crawlers.Crawler) harm.Extent {
	policy := t.policies.Policy(m, t.budget)
	if t.budget.Spent() {
		return harm.Corner
	}
	expected := harm.OfPattern(policy.Dialect.Glob(r.Pattern))
	if expected == harm.All && t.budget.SpendOnPolicy(policy) {
		if len(e.Except) > 0 {
			expected = harm.Most
		}
		blocked := harm.Blocked(policy)
		switch {
		case e.Allowed && (len(e.Except) == 0 || blocked >= harm.Most):
			return min(expected, blocked)
		case !e.Allowed && blocked == harm.None:
			return expected
		case !e.Allowed && blocked < harm.Most:
			return harm.Most
		}
	}
	url := weburl.URL{Target: r.URL}.Sent()
	switch {
	case r.URL == "/":
		return harm.Home
	case e.Allowed && (path.Ext(r.URL) == ".css" || path.Ext(r.URL) == ".js"):
		return harm.Assets
	case r.Line > 0:
		expected = min(expected, harm.OfPattern(policy.Explain(url).Rule.Glob))
	}
	return min(expected, harm.Section)
}

// record adds crawlers to the outcome that has their result, among those in places.
func (t *tester) record(places map[Result]int, r Result, of *Expectation, labels []string) *Outcome {
	if _, seen := places[r]; !seen {
		places[r] = len(t.Outcomes)
		t.Outcomes = append(t.Outcomes, Outcome{Result: r, Of: of})
	}
	o := &t.Outcomes[places[r]]
	o.Agents = append(o.Agents, labels...)
	return o
}

func (t *tester) judge(e *Expectation, written string, except *index, m crawlers.Crawler) Result {
	r := Result{Expect: e.kind(), Pattern: written, Undecided: true}
	if t.budget.Spent() {
		return r
	}
	policy := t.policies.Policy(m, t.budget)
	scope := prove.Scope{
		Within: []string{written}, Except: except.patternsNear([]dialect.Dialect{policy.Dialect}, written),
	}
	path, found, err := prove.Counterexample(policy, scope, e.Allowed, t.budget)
	r.OK, r.Undecided = !found && err == nil, err != nil
	if found {
		decision := policy.Explain(weburl.URL{Target: path}.Sent())
		r.URL, r.Line, r.exempt = path, int(decision.Rule.Line), decision.Reason == dialect.Exempt
		r.Rule = verdict.RuleText(t.file.Doc, r.Line)
	}
	return r
}
