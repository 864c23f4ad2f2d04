package lint

import (
	"slices"
	"strings"
	"testing"

	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/testutil/corpus"
	"github.com/robots/robots/internal/tool/rewrite"
	"github.com/robots/robots/internal/verdict/source"
)

func TestReportedFaults(t *testing.T) {
	finds := func(check string, part string) func([]finding) bool {
		return func(findings []finding) bool {
			return slices.ContainsFunc(findings, func(f finding) bool { return f.Check == check && strings.Contains(f.Message, part) })
		}
	}
	noErrors := func(findings []finding) bool {
		return !slices.ContainsFunc(findings, func(f finding) bool { return f.Severity == report.Error })
	}
	wants := map[string]func([]finding) bool{
		"GoogleChrome/lighthouse#16983": noErrors,
		"GoogleChrome/lighthouse#5329": func(findings []finding) bool {
			return finds("blocks-everything", "Googlebot")(findings) && !finds("blocks-everything", "every crawler")(findings)
		},
		// The fault is in the page, which only an audit sees. The file is sound.
		"GoogleChrome/lighthouse#14210": func(findings []finding) bool { return len(findings) == 0 },
		"GSA/data.gov#5077":             finds("sitemap-invalid", "absolute"),
		"proxy-smart/proxy-smart#1181":  finds("named-group-drops-rules", "ExampleBot"),
	}
	for _, c := range corpus.Reports(t) {
		if c.Area != "lint" {
			continue
		}
		result, err := examined(t.Context(), source.New("robots.txt", c.RobotsTxt()), Options{})
		if want := wants[c.ID]; err != nil || want == nil || !want(result.Findings) {
			t.Errorf("%s: %+v, %v", c.ID, result.Findings, err)
		}
	}
}

func TestTextFixesSettleOnRealFiles(t *testing.T) {
	for _, file := range corpus.Zip(t, "robots.zip") {
		patches := map[string][]rewrite.Patch{}
		src := source.New(file.Name, file.Body)
		for _, f := range lintText(t, src, false) {
			if f.Fix != "" {
				patches[f.Check] = append(patches[f.Check], f.patches...)
			}
		}
		for check := range patches {
			fixed, _ := rewrite.Apply(src.Doc.Text, patches[check])
			for _, f := range lintText(t, draft(fixed), false) {
				if f.Check == check && f.Fix != "" {
					t.Errorf("%s:%d: %s is left after its fix", file.Name, f.Line, check)
				}
			}
		}
	}
}

func FuzzRun(f *testing.F) {
	for _, c := range Checks() {
		f.Add([]byte(c.Bad))
	}
	for _, c := range textMistakes {
		f.Add([]byte(groupHead + words.Shorten(c.line, 100)))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		src := source.New("robots.txt", body)
		result, err := examined(t.Context(), src, Options{Hints: true})
		if err != nil {
			t.Fatal(err)
		}
		for _, finding := range result.Findings {
			if finding.Message == "" || finding.Remedy == "" || finding.Line > len(src.Doc.Lines) {
				t.Errorf("incomplete finding: %+v", finding.Finding)
			}
			if _, made := rewrite.Apply(src.Doc.Text, finding.patches); len(made) == 0 && finding.Fix != "" {
				t.Errorf("the fix cannot be made: %+v", finding.Finding)
			}
		}
	})
}

// BenchmarkTextChecks lints full-size files of one faulty piece, over and over.
func BenchmarkTextChecks(b *testing.B) {
	for name, piece := range map[string]string{
		"junk": "x\n", "keys": "a:\n", "colons": "Allow:/", "paths": " /a", "percents": "%*", "slashless": "Allow:a\n",
		"names": "User-agent:ab.c\n", "unseen": "Allow:/\u200b\n", "look-alikes": "a\u0430",
	} {
		src := draft(groupHead + "Disallow: /a" + strings.Repeat(piece, (syntax.MaxSize-100)/len(piece)))
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				lintText(b, src, true)
			}
		})
	}
}
