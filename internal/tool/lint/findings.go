package lint

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/tool/rewrite"
	"github.com/robots/robots/internal/verdict/harm"
)

// The values of a finding's Fix, and of a Request's.
const (
	Safe   = "safe"
	Unsafe = "unsafe"
)

// A finding is a report.Finding with its fixes: its own, and those of the repeats folded into it.
type finding struct {
	report.Finding
	// fold is equal for issues that make one finding.
	fold    string
	patches []rewrite.Patch
	// tidies are those of the patches that are meant to change nothing.
	tidies []rewrite.Patch
}

// mostShown is how many findings of one check and severity are spelt out. People
// stop reading a list that says one thing over and over.
const mostShown = 3

func (p *pass) findings() []finding {
	var findings []finding
	shown, sawHarm := map[report.Severity][]int{}, false
	for _, i := range p.issues {
		alike, fold := shown[i.severity], cmp.Or(i.fold, i.message)
		at := slices.IndexFunc(alike, func(at int) bool { return findings[at].fold == fold })
		isShown := at < 0 && len(alike) < mostShown
		// Trying a repair reads the whole file again, so only those shown are tried, unless one proves harmful.
		if i.repair != nil && (isShown || sawHarm) {
			i = p.withoutHarmfulRepair(i)
			sawHarm = sawHarm || i.repair == nil
		}
		if isShown {
			alike = append(alike, len(findings))
			findings = append(findings, finding{Finding: p.describe(i), fold: fold})
			shown[i.severity] = alike
		}
		if at < 0 {
			at = len(alike) - 1
		}
		findings[alike[at]].take(i)
	}
	if p.gaveUp() {
		findings = append(findings, finding{Finding: p.describe(issue{
			severity: report.Warning,
			message: "a check was not completed, since the rules and groups combine in more ways than the " +
				"work budget allows",
			remedy: "use fewer wildcards or groups, or disable the check",
		})})
	}
	return findings
}

// take adds an issue's line and fix to the finding.
func (f *finding) take(i issue) {
	if i.line != f.Line && (f.MoreLines == nil || f.MoreLines[len(f.MoreLines)-1] != i.line) {
		f.MoreLines = append(f.MoreLines, i.line)
	}
	if i.repair != nil {
		f.patches, f.Fix = append(f.patches, i.repair), Unsafe
	} else if i.tidy != nil {
		f.patches, f.tidies, f.Fix = append(f.patches, i.tidy), append(f.tidies, i.tidy), cmp.Or(f.Fix, Safe)
	}
}

func (p *pass) describe(i issue) report.Finding {
	if i.harm == (harm.Harm{}) {
		i.harm = harm.Harm{Who: p.readersAt(i.line).who, Extent: harm.Section}
	}
	f := report.Finding{
		File: p.src.Name, Line: i.line, Check: p.check.Name, Severity: i.severity,
		Message: i.message, Remedy: p.platform.Remedy(i.remedy, i.line), URL: i.url, Count: i.count,
		Harm: i.harm.Rank(),
	}
	f.Headline, _, _ = strings.Cut(i.message, ", since ")
	if i.line == 0 || i.line > len(p.doc.Lines) {
		return f
	}
	line, span := p.doc.Content(i.line), i.span
	if span == (syntax.Span{}) {
		span = p.doc.Parts(i.line).Code
	}
	start := min(max(span.Start, line.Start), line.End)
	end := min(max(span.End, start), line.End)
	f.Excerpt = report.Excerpt{
		Before: p.doc.Text[line.Start:start], Marked: p.doc.Text[start:end], After: p.doc.Text[end:line.End],
	}
	f.Column = utf8.RuneCountInString(f.Excerpt.Before) + 1
	return f
}
