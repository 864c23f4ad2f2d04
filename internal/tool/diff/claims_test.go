package diff

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/harm"
)

// checkEffects holds what each effect claims against the matcher.
func checkEffects(t *testing.T, old, new *crawlers.File, result Result) {
	t.Helper()
	urls := slices.Concat(probes(old), probes(new), []string{"http://h/", "http://h" + harm.AnyPage})
	for _, members := range crawlers.Fold(everyone(old, new), old, new) {
		m := members[0]
		before, after, told := old.Policy(m), new.Policy(m), map[bool]bool{}
		for _, edit := range result.Edits {
			for _, e := range edit.Effects {
				if !slices.Contains(e.Agents, m.Label) {
					continue
				}
				told[e.Allowed] = true
				if url := "http://h" + e.Example; before.Allowed(url) == e.Allowed || after.Allowed(url) != e.Allowed {
					t.Errorf("%s: false example %s for %s", edit.Text, e.Example, m.Label)
				}
				var claimed []string
				switch extent := e.Extent; {
				case extent == harm.All:
					claimed = urls
				case extent >= harm.Most:
					claimed = []string{"http://h" + harm.AnyPage}
				case extent == harm.Home:
					claimed = []string{"http://h/"}
				}
				for _, url := range claimed {
					if after.Allowed(url) != e.Allowed && url != "http://h/robots.txt" {
						t.Errorf("%s: %s, but not %s for %s", edit.Text, e.Headline, url, m.Label)
					}
				}
			}
		}
		for _, url := range urls {
			if now := after.Allowed(url); before.Allowed(url) != now && !told[now] {
				t.Errorf("no edit tells of %s for %s", url, m.Label)
			}
		}
	}
}

func TestEffectsOfRealEdits(t *testing.T) {
	for _, pair := range edits(t) {
		old, new := open(pair[0]), open(pair[1])
		checkEffects(t, old, new, compare(t, old, new))
	}
}

// randomEdit returns a small file of such lines, and the same with a few added, removed or replaced.
func randomEdit(random *rand.Rand, names, others []string) (old, new string) {
	line := func() string {
		paths := []string{"/", "/", "/$", "/a", "/a/b", "/b", "/*.css", "/*b$", "/a*?", "/assets/", ""}
		switch n := random.IntN(10); {
		case n < 3:
			return "User-agent: " + names[random.IntN(len(names))]
		case n < 4 && others != nil:
			return others[random.IntN(len(others))]
		case n < 6:
			return "Allow: " + paths[random.IntN(len(paths))]
		}
		return "Disallow: " + paths[random.IntN(len(paths))]
	}
	lines := []string{"User-agent: " + names[random.IntN(len(names))]}
	for range 2 + random.IntN(8) {
		lines = append(lines, line())
	}
	old = strings.Join(lines, "\n")
	for range 1 + random.IntN(2) {
		at := random.IntN(len(lines))
		lines = slices.Replace(lines, at, at+random.IntN(2), []string{line()}[:random.IntN(2)]...)
	}
	return old, strings.Join(lines, "\n")
}

func TestEffectsOfRandomEdits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 4))
	for range 1000 {
		a, b := randomEdit(random, []string{"*", "*", "Googlebot", "Yandex", "ShopBot"}, nil)
		old, new := open(a), open(b)
		if checkEffects(t, old, new, compare(t, old, new)); t.Failed() {
			t.Fatalf("from\n%s\nto\n%s", a, b)
		}
	}
}

// A change of use must show as one, in a note, or as a change of the verdicts of the token that governs it.
func TestNoChangeOfUseGoesUntold(t *testing.T) {
	random, changes := rand.New(rand.NewPCG(2, 4)), 0
	names := []string{"*", "*", "Googlebot", "Googlebot", "Google-Extended", "__usage_ai-training"}
	signals := []string{"Content-Signal: ai-train=no", "Content-Signal: ai-train=yes", "Content-Usage: /a train-ai=n"}
	for range 1500 {
		a, b := randomEdit(random, names, signals)
		old, new := open(a), open(b)
		turned := usesTurned(old, new, crawlers.Named("Googlebot"))
		if turned == nil {
			continue
		}
		changes++
		for _, asked := range [][]string{nil, {"Googlebot"}, {"Googlebot", "Google-Extended"}} {
			result := ask(t, a, b, asked...)
			for purpose, url := range turned {
				stated := slices.ContainsFunc(result.Settings, func(s SettingChange) bool {
					return s.Purpose == purpose && slices.Contains(s.Agents, "Googlebot")
				})
				noted := strings.Contains(strings.Join(result.Notes, "\n"), purpose.Noun())
				inherited := slices.ContainsFunc(result.Changes, func(c *Change) bool { return slices.Contains(c.Agents, "Google-Extended") })
				if !stated && !noted && !inherited {
					t.Fatalf("asked about %q, %s changes on %s, but: %s\nfrom\n%s\nto\n%s", asked, purpose, url, result.Summary(), a, b)
				}
			}
		}
	}
	if changes < 100 {
		t.Errorf("only %d edits changed a use", changes)
	}
}

// usesTurned returns, for each use that changes, a URL that m may fetch before and after.
func usesTurned(old, new *crawlers.File, m crawlers.Crawler) (turned map[dialect.Purpose]string) {
	for _, url := range slices.Concat(probes(old), probes(new), []string{"http://h/z"}) {
		was, is := old.Policy(m).Explain(url), new.Policy(m).Explain(url)
		for _, p := range dialect.Purposes {
			if was.Allowed && is.Allowed && old.Terms(m).Usage(was, url, p).Stance != new.Terms(m).Usage(is, url, p).Stance {
				if turned == nil {
					turned = map[dialect.Purpose]string{}
				}
				turned[p] = url
			}
		}
	}
	return turned
}
