// Package lint finds what is wrong with a robots.txt, in its text and in its
// meaning, and fixes it.
package lint

import (
	"cmp"
	"slices"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/prove"
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/tool/rewrite"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/harm"
	"github.com/robots/robots/internal/verdict/platform"
	"github.com/robots/robots/internal/verdict/source"
)

// A Check is one kind of mistake. The manual and --explain are made from it.
type Check struct {
	// Name is permanent: users' files and scripts hold it.
	Name string
	// Severity is the gravest that its findings have.
	Severity report.Severity
	// Summary is one sentence. Doc says why it matters and what to do, in Markdown.
	Summary, Doc string
	// Bad is a whole file that raises the check, and Good one that does not. Both
	// run as tests. They are empty where no short text can show the mistake.
	Bad, Good string

	run func(*pass)
}

// Checks returns every check, in the order of the manual.
func Checks() []*Check { return slices.Concat(textChecks, meaningChecks) }

// An issue is what a check reports.
type issue struct {
	// fold, if set, takes the place of the message in telling which issues make one finding.
	fold string
	// line is 0 for the file as a whole.
	line int
	// span is what to underline; if zero, all of the line but its comment.
	span syntax.Span
	// severity is set only to lower the check's own.
	severity report.Severity
	// message says what will happen, and to whom, and after ", since " why. remedy says
	// what to write instead. Both start in lower case and have no full stop.
	message, remedy string
	// harm ranks the finding. Left zero, it is a section of the site, for the crawlers of the line's group.
	harm harm.Harm
	// url is a witness.
	url string
	// count is how many of the site's pages it concerns, if that is known.
	count int
	// tidy is a fix that is meant to change nothing, and is made only if that is
	// proved. repair is one that changes the meaning, and is set only where what was
	// meant is plain. At most one is set.
	tidy, repair rewrite.Patch
	// copies counts the lines that the repair copies from the * group.
	copies int
}

// A pass is one check's look at one file.
type pass struct {
	*subject
	check    *Check
	budget   *prove.Budget
	issues   []issue
	reported map[place]bool
	// incomplete is set when the prover gave up.
	incomplete bool
}

// A subject is the file, and what the checks share about it.
type subject struct {
	src  *source.Source
	doc  *syntax.Document
	file *crawlers.File
	// view is the file under rfc9309, or the dialect that was asked for.
	view *dialect.View
	// members are the crawlers in question, each in its own dialect.
	members []crawlers.Crawler
	// searchers are those of them that crawl for search.
	searchers []crawlers.Crawler
	// hints is set if findings of that severity will be shown.
	hints    bool
	pages    harm.Pages
	platform platform.File

	cohorts  [][]crawlers.Crawler
	policies *crawlers.Compiler
	// readers and host are found when first needed.
	readers func() map[dialect.Range]readers
	host    func() string
}

func (p *pass) report(i issue) {
	// Thousands of cohorts can each meet a line's mistake. Only the first is shown.
	i.severity = cmp.Or(i.severity, p.check.Severity)
	if p.isStock(i) {
		i.severity = report.Hint
	}
	key := place{i.line, i.span, i.severity}
	if !p.reported[key] {
		p.reported[key], p.issues = true, append(p.issues, i)
	}
}

// isStock reports whether an issue is a platform's doing, which the owner cannot act on.
func (p *pass) isStock(i issue) bool {
	if !p.platform.Stock(i.line) {
		return false
	}
	// A stock group with no rules does harm when the owner's own follows it.
	if p.check.Name == "groups-merge" {
		group := p.groupAt(i.line)
		return !slices.ContainsFunc(p.view.AgentLines, func(a dialect.AgentLine) bool {
			return a.Group == group && !p.platform.Stock(int(a.Line))
		})
	}
	return true
}

type place struct {
	line     int
	span     syntax.Span
	severity report.Severity
}

// decided notes a proof that gave up, and reports whether it did not.
func (p *pass) decided(err error) bool {
	p.incomplete = p.incomplete || err != nil
	return err == nil
}

// lines returns the numbers of the lines that hold one of the fields.
func (s *subject) lines(fields ...syntax.Field) []int {
	var numbers []int
	for i, line := range s.doc.Lines {
		if slices.Contains(fields, line.Field) && line.Quirk&syntax.Cut == 0 {
			numbers = append(numbers, i+1)
		}
	}
	return numbers
}
