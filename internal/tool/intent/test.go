package intent

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/pattern"
	"github.com/robots/robots/internal/engine/prove"
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/verdict"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/harm"
	"github.com/robots/robots/internal/verdict/platform"
	"github.com/robots/robots/internal/verdict/source"
)

// A TestRequest says what to hold a file to.
type TestRequest struct {
	Intent *Intent
	Source *source.Source
	// Crawlers, if it has names, narrows those that the intent speaks of.
	Crawlers crawlers.Selection
	// Pages, if set, are those on which what should be allowed is held, in place of all URLs.
	Pages harm.Pages
	// ElseAllURLs holds a pattern that covers none of the Pages on all URLs. Without it, that is an error.
	ElseAllURLs bool
}

// Test proves each expectation of a file, or finds a counterexample.
func Test(ctx context.Context, r TestRequest) (Report, error) {
	in := r.Intent
	if err := cmp.Or(in.CheckNames(), r.Crawlers.CheckStrictly()); err != nil {
		return Report{}, err
	}
	t := newTester(crawlers.Open(r.Source.Doc), prove.NewBudget(ctx))
	candidates, err := r.Crawlers.Resolve(t.file)
	if err != nil {
		return Report{}, err
	}
	if len(r.Crawlers.Names) == 0 {
		named := slices.DeleteFunc(crawlers.Everyone(r.Crawlers.Dialects, t.file), t.file.IsFragment)
		candidates = crawlers.InDialects(crawlers.Distinct(append(in.known(), named...)), r.Crawlers.Dialects...)
	}
	if err := t.tryExpectations(r, candidates); err != nil {
		return Report{}, err
	}
	if len(in.Usage) > 0 {
		bound := slices.DeleteFunc(slices.Clone(candidates), crawlers.Crawler.IsToken)
		if err := r.Source.Binds(bound); err != nil {
			return Report{}, err
		}
		t.tryUsage(in, bound)
	}
	// A test of nothing must not pass.
	switch {
	case t.Outcomes != nil:
	case t.Skipped != nil && len(in.Sitemaps) == 0:
		return Report{}, fmt.Errorf("nothing can be proved, since robots.txt does not bind %s: "+
			"refuse their requests at the server", crawlers.Phrase(t.Skipped))
	case len(r.Crawlers.Names) > 0 && t.Skipped == nil:
		return Report{}, fmt.Errorf("the intent expects nothing of %s", crawlers.Phrase(crawlers.Labels(candidates)))
	}
	listed := sitemapsOf(t.file.Doc)
	for _, address := range in.Sitemaps {
		result := Result{Expect: "sitemap", Pattern: address, OK: listed[dialect.Encode(address)]}
		t.Outcomes = append(t.Outcomes, Outcome{Result: result, Agents: []string{dialect.Everyone}})
	}
	t.trace(platform.Of(t.file.Doc))
	t.Caveats = in.caveats()
	return t.Report, nil
}

func (t *tester) tryExpectations(r TestRequest, candidates []crawlers.Crawler) error {
	sets, placeOf := r.Intent.agentSets()
	cohorts := make([][]cohort, len(sets))
	for i, set := range sets {
		var members []crawlers.Crawler
		for _, m := range candidates {
			switch {
			case !set.has(m.Key()):
			case m.IgnoresRobotsTxt():
				t.Skipped = append(t.Skipped, m.Label)
			case len(r.Crawlers.Names) == 0 && !set.named[m.Key()] && spared(m, t.file):
				t.Incidental = append(t.Incidental, m.Label)
			default:
				members = append(members, m)
			}
		}
		if err := r.Source.Binds(members); err != nil {
			return err
		}
		for _, alike := range crawlers.Fold(members, t.file) {
			cohorts[i] = append(cohorts[i], cohort{alike[0], crawlers.Labels(alike), harm.AudienceOf(alike...)})
		}
	}
	t.Skipped, t.Incidental = distinct(t.Skipped), distinct(t.Incidental)
	for i := range r.Intent.Expect {
		e := &r.Intent.Expect[i]
		except := indexOfEach(e.Except, t.budget)
		for _, p := range e.Patterns {
			if r.Pages == nil || !e.Allowed || r.ElseAllURLs && !coversSome(r.Pages, p, e.Except) {
				t.try(e, p, except, cohorts[placeOf[i]])
			} else if err := t.tryListed(e, p, r.Pages, cohorts[placeOf[i]]); err != nil {
				return err
			}
		}
	}
	return nil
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

type tester struct {
	Report
	file     *crawlers.File
	policies *crawlers.Compiler
	// budget is for the proofs. Failures are measured on another, so that no measure leaves a proof undecided.
	budget, measuring *prove.Budget
}

func newTester(file *crawlers.File, b *prove.Budget) *tester {
	return &tester{
		Report: Report{Unreached: Unreached{}}, file: file, policies: crawlers.NewCompiler(file),
		budget: b, measuring: b.Another(stepsToMeasure),
	}
}

// try proves one pattern of an expectation for each cohort.
func (t *tester) try(e *Expectation, written string, except *index, cohorts []cohort) {
	places := map[Result]int{}
	for _, c := range cohorts {
		r := Result{Expect: e.kind(), Pattern: written, Undecided: true}
		if t.budget.Spent() {
			t.record(places, r, e, c.labels)
			continue
		}
		policy := t.policies.Policy(c.Crawler, t.budget)
		scope := prove.Scope{
			Within: []string{written}, Except: except.patternsNear([]dialect.Dialect{policy.Dialect}, written),
		}
		path, found, err := prove.Counterexample(policy, scope, e.Allowed, t.budget)
		r.OK, r.Undecided = !found && err == nil, err != nil
		if !found {
			t.record(places, r, e, c.labels)
			continue
		}
		o := t.record(places, t.failedAt(r, weburl.URL{Target: path}, policy), e, c.labels)
		extent := t.departure(scope, e.Allowed, policy)
		if len(o.Agents) > len(c.labels) {
			extent = min(extent, o.Harm.Extent) // the outcome must be true of all its crawlers
		}
		o.Harm = harm.Harm{Who: max(o.Harm.Who, c.audience), Extent: extent}
	}
}

// failedAt returns r with its counterexample, and the line that decides that.
func (t *tester) failedAt(r Result, u weburl.URL, policy *dialect.Policy) Result {
	decision := policy.Explain(u.Sent())
	r.URL, r.Line, r.exempt = u.Target, int(decision.Rule.Line), decision.Reason == dialect.Exempt
	r.Rule = verdict.RuleText(t.file.Doc, r.Line)
	return r
}

// departure measures a failure as an edit: from rules that do just what was expected, to those of the file.
func (t *tester) departure(scope prove.Scope, allowed bool, policy *dialect.Policy) harm.Extent {
	if t.measuring.Spent() || !t.measuring.Spend(costMeasure+harm.Cost(policy)+costTryRule*len(scope.Except)) {
		return harm.Corner
	}
	// The pattern outranks a rule for everything, and its exceptions outrank it.
	var rules []pattern.Rule
	for rank, patterns := range [][]string{{"/"}, scope.Within, scope.Except} {
		allow := allowed
		if rank != 1 {
			allow = !allowed
		}
		for _, p := range patterns {
			rules = append(rules, pattern.Rule{Glob: policy.Dialect.Glob(p), Rank: int32(rank), Allow: allow, Line: 1})
		}
	}
	impact := harm.Change(&dialect.Policy{Dialect: policy.Dialect, Set: pattern.NewSet(rules)}, policy, nil)
	// The proof found a URL, even if the measure's likely ones miss it.
	if allowed {
		return max(impact.Lost.Extent, harm.Corner)
	}
	return max(impact.Gained.Extent, harm.Corner)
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
