package cli

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/robots/robots/internal/tool/diff"
	"github.com/robots/robots/internal/tool/intent"
	"github.com/robots/robots/internal/tool/lint"
	"github.com/robots/robots/internal/tool/show"
	"github.com/robots/robots/internal/verdict"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/harm"
	"github.com/robots/robots/internal/verdict/source"
)

// Each trial adds one Disallow to a random file. lint gets it under a key that no crawler reads,
// so that its repair is the same edit.
func TestToolsGiveOneExtentForOneEdit(t *testing.T) {
	patterns := []string{
		"/", "/*/", "/$", "/a", "/a/", "/blog/", "/a/b/c/", "/x.pdf", "/*?sort=", "/*.pdf$", "/*.html$",
		"/assets/", "/_next/", "/*.js$", "/wp-content/", "/ads.txt",
	}
	bingbot := crawlers.Selection{Names: []string{"bingbot"}}
	random, seen := rand.New(rand.NewPCG(1, 2)), map[harm.Extent]bool{}
	file := func(text string) *source.Source { return source.New("robots.txt", []byte(text)) }
	for range 300 {
		text := "User-agent: *\n"
		for range random.IntN(4) {
			text += []string{"Allow: ", "Disallow: "}[random.IntN(2)] + patterns[random.IntN(len(patterns))] + "\n"
		}
		old, added := file(text), patterns[random.IntN(len(patterns))]
		// measure holds diff and show against harm, and returns what that says is lost.
		measure := func(edited *source.Source) harm.Part {
			before := crawlers.Open(old.Doc).Policy(crawlers.Named("bingbot"))
			lost := harm.Change(before, crawlers.Open(edited.Doc).Policy(crawlers.Named("bingbot")), nil).Lost
			compared, err := diff.Run(t.Context(), diff.Request{Old: old, New: edited, Crawlers: bingbot})
			if err != nil {
				t.Fatal(err)
			}
			told := harm.None
			if at := slices.IndexFunc(compared.Highlights, func(h *diff.Effect) bool { return !h.Allowed }); at >= 0 {
				told = compared.Highlights[at].Extent
			}
			// Only diff's proof finds the URLs where two wildcards cross.
			crossing := lost.Extent < told && told <= harm.Section && strings.Contains(edited.Doc.Text, "/*")
			if told != lost.Extent && !crossing {
				t.Errorf("%q to %q: diff says %v, and harm %v", text, edited.Doc.Text, told, lost.Extent)
			}
			shown, err := show.Run(t.Context(), show.Request{Site: verdict.SiteOf(edited), Crawlers: bingbot})
			if err != nil {
				t.Fatal(err)
			}
			for view := range shown.Views {
				if harm.Blocked(before) == harm.None && view.Blocked != told {
					t.Errorf("%q to %q: show says %v, and diff %v", text, edited.Doc.Text, view.Blocked, told)
				}
			}
			seen[lost.Extent] = true
			return lost
		}

		generated, err := intent.Generate(t.Context(), intent.Request{Into: old, Recipe: intent.Recipe{Disallow: []string{added}}})
		if err != nil {
			t.Fatalf("%q with %s: %v", text, added, err)
		}
		lost, warned := measure(file(generated.Text)), harm.Part{}
		for _, loss := range slices.Backward(generated.Effects.SearchLosses) {
			if slices.Contains(loss.Who, "bingbot") {
				warned = loss.Part
			}
		}
		if warned.Serious() != lost.Serious() || lost.Serious() && warned.Extent != lost.Extent {
			t.Errorf("%q with %s: generate says %v, and harm %v", text, added, warned, lost)
		}

		lost = measure(file(text + "Disallow: " + added + "\n"))
		linted, err := lint.Run(t.Context(), lint.Request{Source: file(text + "Disalllow: " + added + "\n")})
		if err != nil {
			t.Fatal(err)
		}
		caution := ""
		for _, f := range linted.Findings {
			if strings.Contains(f.Remedy, "once corrected") {
				caution = f.Remedy
			}
		}
		if (caution != "") != lost.Serious() || lost.Serious() && !strings.Contains(caution, "blocks "+lost.Noun()+" for") {
			t.Errorf("%q with %s: lint says %q, and harm %v", text, added, caution, lost)
		}
	}
	if len(seen) != int(harm.All)+1 {
		t.Errorf("the trials reached only these extents: %v", seen)
	}
}
