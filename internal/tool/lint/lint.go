package lint

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/prove"
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/tool/diff"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/harm"
	"github.com/robots/robots/internal/verdict/platform"
	"github.com/robots/robots/internal/verdict/source"
)

// Options choose what is checked. The zero value is errors and warnings, for
// every crawler.
type Options struct {
	Crawlers crawlers.Selection
	Hints    bool
	Disable  []string
	// Pages, if known, take the place of guesses at what a rule blocks.
	Pages harm.Pages
}

// Validate returns the error that Run would give for any file.
func (o Options) Validate() error {
	_, err := o.checksFor(source.New("", nil))
	return cmp.Or(o.Crawlers.Or(crawlers.All).Check(), err)
}

// A Request is a file to lint.
type Request struct {
	Source *source.Source
	Options
	// Fix, if set, has the file fixed first. Safe makes the fixes that are proved to change nothing for
	// any crawler. Unsafe adds the repairs that take nothing out of search and bring no new finding.
	Fix string
	// Check, if set, limits Fix to that check's finding on Line, with the repeats folded into it.
	Check string
	Line  int
	// Save, if set, is given the fixed text, unless no fix was made.
	Save func(text string) error
	// Effect asks what Unsafe fixes have changed.
	Effect bool
}

// A Result is what is wrong with one file.
type Result struct {
	// Source is the file after its Fixes, if any were made.
	Source *source.Source
	Fixes  int
	// Effect is set if it was asked for, and Unsafe fixes were made.
	Effect *diff.Result
	// Findings are in the order of their lines.
	Findings []report.Finding
	// Incomplete reports that the prover gave up on a check, or that the file was not seen. A finding says which.
	Incomplete bool
	// Pages are those that the rules were held against, if any.
	Pages harm.Pages
}

// stepsPerCheck keeps one check that explodes from starving the others.
const stepsPerCheck = prove.DefaultSteps / 4

// What the checks' own work costs, in steps of a budget.
const (
	costSignalLine      = 200    // reading a line for its usage signals
	costDecision        = 400    // explaining the verdict on one URL
	costSampleURL       = 500    // making a URL to try a signal on
	costLintByte        = 600    // running every check, for each byte of the file
	costCatalogueSearch = 20_000 // holding a name against every known crawler
)

// Lookup finds a check by name.
func Lookup(checks []*Check, name string) (*Check, error) {
	for _, c := range checks {
		if syntax.EqualFold(c.Name, name) {
			return c, nil
		}
	}
	return nil, fmt.Errorf("no check is named %q: the command robots lint --list has their names", name)
}

// Run lints a file. If ctx ends, the result is Incomplete. Its only errors are faulty options, and
// a file that cannot be fixed or saved. With the latter comes the result for the file as it is.
func Run(ctx context.Context, r Request) (Result, error) {
	var unfixed error
	if r.Fix != "" {
		fixed, err := fix(ctx, r)
		if err == nil {
			return fixed, nil
		}
		unfixed = err
	}
	result, findings, err := examine(ctx, r.Source, r.Options)
	result.Findings = offer(ctx, r.Source, findings)
	return result, cmp.Or(err, unfixed)
}

// examine returns the findings apart from the result, with their patches.
func examine(ctx context.Context, src *source.Source, o Options) (Result, []finding, error) {
	passes, err := inspect(src, o, func() *prove.Budget { return prove.BudgetOf(ctx, stepsPerCheck) })
	result := Result{Source: src, Incomplete: src.Unseen() != nil, Pages: o.Pages}
	var findings []finding
	for _, p := range passes {
		findings = append(findings, p.findings()...)
		result.Incomplete = result.Incomplete || p.gaveUp()
	}
	slices.SortStableFunc(findings, func(a, b finding) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
	return result, findings, err
}

// inspect runs the checks, and leaves in each pass the issues to be shown, by line and each with its severity.
// It calls budget once for each check.
func inspect(src *source.Source, o Options, budget func() *prove.Budget) (passes []*pass, err error) {
	s, whoErr := newSubject(src, o)
	checks, err := o.checksFor(src)
	if err := cmp.Or(whoErr, err); err != nil {
		return nil, err
	}
	silenced := readSuppressions(s.doc)
	for _, check := range checks {
		p := &pass{subject: s, check: check, budget: budget(), reported: map[place]bool{}}
		if silenced.has(check.Name, 0) {
			continue
		}
		if p.budget.Spend(1) {
			check.run(p)
		}
		p.issues = slices.DeleteFunc(p.issues, func(i issue) bool {
			return silenced.has(check.Name, i.line) || i.severity == report.Hint && !o.Hints
		})
		slices.SortStableFunc(p.issues, func(a, b issue) int {
			return cmp.Or(a.line-b.line, int(a.span.Start)-int(b.span.Start), a.severity.Order()-b.severity.Order())
		})
		p.issues = slices.CompactFunc(p.issues, func(a, b issue) bool { return a.line == b.line && a.span == b.span })
		passes = append(passes, p)
	}
	return passes, nil
}

func newSubject(src *source.Source, o Options) (*subject, error) {
	s := &subject{src: src, doc: src.Doc, file: crawlers.Open(src.Doc), hints: o.Hints}
	s.pages, s.platform = o.Pages, platform.Of(src.Doc)
	s.policies = crawlers.NewCompiler(s.file)
	members, err := o.Crawlers.Or(crawlers.All).Resolve(s.file)
	if err != nil {
		return nil, err
	}
	s.members, s.view = members, s.file.View(o.Crawlers.Reading())

	// One reading serves for all, so that one mistake is one finding. A dialect that
	// divides groups otherwise keeps its own, in the groups that are written for it.
	readers := crawlers.InDialects(members, s.view.Dialect)
	for i, m := range members {
		if harm.AudienceOf(m) >= harm.Search {
			s.searchers = append(s.searchers, m)
		}
		if m.Agent.Dialect.Traits().TightStacks && s.file.Choose(m).Name != dialect.Everyone {
			readers[i] = m
		}
	}
	s.cohorts = crawlers.Fold(readers, s.file)
	s.readers, s.host = sync.OnceValue(s.findReaders), sync.OnceValue(s.likelyHost)

	return s, nil
}

// checksFor returns the checks to run on a file.
func (o Options) checksFor(src *source.Source) ([]*Check, error) {
	checks := Checks()
	// What is no robots.txt gets one finding, not one for each line.
	if src.Doc.Foreign() != "" {
		checks = []*Check{notRobotsTxt}
	} else if src.Response == nil && templateLine(src.Doc) > 0 {
		checks = []*Check{template}
	}
	for _, name := range o.Disable {
		check, err := Lookup(Checks(), name)
		if err != nil {
			return nil, err
		}
		checks = slices.DeleteFunc(checks, func(c *Check) bool { return c == check })
	}
	if src.Unseen() != nil {
		return []*Check{Unseen, notServed}, nil
	}
	return slices.DeleteFunc(checks, func(c *Check) bool { return c.Severity == report.Hint && !o.Hints }), nil
}

func (p *pass) gaveUp() bool { return p.incomplete || p.budget.Spent() }
