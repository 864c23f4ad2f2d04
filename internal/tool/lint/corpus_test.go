package lint

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/testutil/corpus"
	"github.com/robots/robots/internal/tool/rewrite"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/source"
)

func TestFixOnRealFiles(t *testing.T) {
	verdicts, changed := corpus.Verdicts(t), 0
	for _, f := range corpus.Zip(t, "robots.zip") {
		src := source.New("robots.txt", f.Body)
		if rewrite.Editable(src) != nil {
			continue
		}
		for _, unsafe := range []bool{false, true} {
			options := Options{Hints: !unsafe}
			text, fixes, err := fixedText(t, src, options, unsafe)
			if err != nil {
				t.Fatalf("%s: %v", f.Name, err)
			} else if fixes == 0 {
				continue
			}
			if _, again, _ := fixedText(t, source.New("robots.txt", []byte(text)), options, unsafe); again > 0 {
				t.Errorf("%s does not settle with unsafe=%v", f.Name, unsafe)
			}
			if unsafe {
				continue
			}
			changed++
			fixed, policies := robots.Parse([]byte(text)), map[string]*robots.Policy{}
			for _, want := range verdicts[f.Name] {
				if policies[want.Agent] == nil {
					policies[want.Agent] = fixed.For(robots.Agent{Name: want.Agent, Dialect: robots.Google})
				}
				if policies[want.Agent].Allowed(want.URL) != want.Allowed {
					t.Errorf("%s: the fix changed %+v", f.Name, want)
				}
			}
		}
	}
	if changed == 0 {
		t.Error("no file was fixed")
	}
}

func TestJustTheFixesThatGoThroughAreOfferedOnRealFiles(t *testing.T) {
	offers := 0
	for _, file := range corpus.Zip(t, "robots.zip") {
		src := source.New("robots.txt", file.Body)
		result, _ := Run(t.Context(), Request{Source: src})
		untried, _ := examined(t.Context(), src, Options{})
		for i, f := range untried.Findings {
			if f.Fix == "" {
				continue
			}
			fixed, _ := Run(t.Context(), Request{Source: src, Fix: f.Fix, Check: f.Check, Line: f.Line})
			if offered := result.Findings[i].Fix != ""; offered != (fixed.Fixes > 0) {
				t.Errorf("%s:%d: %s: offered is %v, and %d are made", file.Name, f.Line, f.Check, offered, fixed.Fixes)
			} else if offered {
				offers++
			}
		}
	}
	if offers == 0 {
		t.Error("no fix was offered")
	}
}

// The URLs here are not the guard's own, so that a gap in its list shows.
func TestUnsafeFixesHarmNoRealSite(t *testing.T) {
	needed := []string{"/", "/a/b.css", "/a/b.js", "/css/a.css", "/js/a.js", "/assets/a.css", "/assets/a.js", "/static/a.js",
		"/wp-content/themes/a/style.css", "/wp-includes/js/a.js", "/_next/static/a.js"}
	changed := 0
	for _, f := range corpus.Zip(t, "robots.zip") {
		src := source.New("robots.txt", f.Body)
		text, fixes, err := fixedText(t, src, Options{}, true)
		if err != nil || fixes == 0 {
			continue
		}
		changed++
		before, after := crawlers.Open(src.Doc), crawlers.Open(draft(text).Doc)
		for _, m := range crawlers.Class("search") {
			old, now := before.Policy(m), after.Policy(m)
			for _, url := range needed {
				// The ban of a lesser engine was plainly meant, if all that the fix did was to spell its name.
				newlyNamed := !m.Entry.Leading && before.Choose(m).Name != after.Choose(m).Name && after.Choose(m).Name != "*"
				// So was "Disallow: _*", on a site that is not built with Next.js.
				meant := newlyNamed || now.Explain(url).Rule.Glob.Text == "/_"
				if old.Allowed(url) && !now.Allowed(url) && !meant {
					t.Errorf("%s: %s loses %s", f.Name, m.Label, url)
				}
			}
		}
		had := gravest(t, src)
		for check, order := range gravest(t, draft(text)) {
			if was, found := had[check]; !found || order < was {
				t.Errorf("%s: the fix brings a finding of %s", f.Name, check)
			}
		}
		if grown := strings.Count(text, "\n") - bytes.Count(f.Body, []byte("\n")); grown > 2*mostCopied {
			t.Errorf("%s grows by %d lines", f.Name, grown)
		}
	}
	if changed == 0 {
		t.Error("no file was fixed")
	}
}

// gravest has the order of each check's gravest finding.
func gravest(t *testing.T, src *source.Source) map[string]int {
	result, err := examined(t.Context(), src, Options{})
	if err != nil {
		t.Fatal(err)
	}
	orders := map[string]int{}
	for _, f := range result.Findings {
		if order, found := orders[f.Check]; !found || f.Severity.Order() < order {
			orders[f.Check] = f.Severity.Order()
		}
	}
	return orders
}

func BenchmarkCorpus(b *testing.B) {
	files := corpus.Zip(b, "robots.zip")
	for _, hints := range []bool{false, true} {
		b.Run(fmt.Sprint("hints=", hints), func(b *testing.B) {
			for b.Loop() {
				incomplete := 0
				for _, f := range files {
					if result, _ := Run(b.Context(), Request{Source: source.New("robots.txt", f.Body), Options: Options{Hints: hints}}); result.Incomplete {
						incomplete++
					}
				}
				b.ReportMetric(float64(incomplete), "incomplete")
			}
		})
	}
}

func BenchmarkFullSizeFiles(b *testing.B) {
	random := rand.New(rand.NewPCG(5, 5))
	word := func() string { return strconv.FormatUint(random.Uint64(), 36)[:5] }
	kind := func() string { return []string{"Allow", "Disallow"}[random.IntN(2)] }
	for name, line := range map[string]func(i int) string{
		"plain rules":   func(int) string { return kind() + ": /" + word()[:2] + "/" + word() },
		"wildcards":     func(int) string { return kind() + ": /*" + word() + "*" + word() },
		"endings":       func(int) string { return kind() + ": /*." + word() + "$" },
		"runs of stars": func(i int) string { return kind() + ": /" + strings.Repeat("*a", 200) + word() },
		"one rule":      func(int) string { return "Disallow: /a" },
		"many groups":   func(int) string { return "User-agent: " + word() + "\nDisallow: /" + word() },
		"many delays": func(i int) string {
			return "User-agent: " + word() + "\nCrawl-delay: 1" + strings.Repeat("\nDisallow: /"+word(), i/10_000)
		},
		"shared rules": func(i int) string {
			if i < 4000 {
				return "User-agent: b" + strconv.Itoa(i)
			} else if i < 8000 {
				return "Disallow: /" + word()
			}
			return "User-agent: b" + strconv.Itoa(i%4000) + "\nAllow: /" + word()
		},
	} {
		text := []byte("User-agent: *\n")
		for i := 0; len(text) < robots.MaxSize-500; i++ {
			text = append(text, line(i)+"\n"...)
		}
		for _, hints := range []bool{false, true} {
			b.Run(fmt.Sprint(name, "/hints=", hints), func(b *testing.B) {
				for b.Loop() {
					result, _ := Run(b.Context(), Request{Source: source.New("robots.txt", text), Options: Options{Hints: hints}})
					b.ReportMetric(map[bool]float64{true: 1}[result.Incomplete], "incomplete")
				}
			})
		}
	}
}
