package harm

import (
	"slices"
	"testing"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/verdict/crawlers"
)

func TestBlocked(t *testing.T) {
	for rules, want := range map[string]Extent{
		"Disallow:":                           None,
		"Disallow: /a/\nAllow: /a/":           None,
		"Disallow: /report.pdf":               Corner,
		"Disallow: /*?sort=":                  Corner,
		"Disallow: /a/b/c/":                   Corner,
		"Disallow: /a":                        Section,
		"Disallow: /*.pdf$":                   Section,
		"Disallow: /*?":                       Section,
		"Disallow: /wp-admin/":                Section,
		"Disallow: /wp-includes/":             Assets,
		"Disallow: /wp-content/":              Assets,
		"Disallow: /_next/":                   Assets,
		"Disallow: /assets/":                  Assets,
		"Disallow: /*.js$":                    Assets,
		"Disallow: /wp-admin/\nDisallow: /*?": Assets,
		"Disallow: /assets/\nAllow: /assets/*.css\nAllow: /assets/*.js": Section,
		"Disallow: /*/":                                     Most,
		"Disallow: /$":                                      Home,
		"Disallow: /\nAllow: /blog/":                        Most,
		"Disallow: /\nAllow: /*.html$":                      Most,
		"Disallow: /\nAllow: /ads.txt":                      NearlyAll,
		"Disallow: /\nAllow: /$":                            NearlyAll,
		"Disallow: /\nAllow: /*.css$\nAllow: /.well-known/": NearlyAll,
		"Disallow: /":                                       All,
		"Disallow: *":                                       All,
	} {
		if got := Blocked(policyOf(rules)); got != want {
			t.Errorf("%q blocks %v, want %v", rules, got, want)
		}
		if got := Change(policyOf(""), policyOf(rules), nil).Lost.Extent; got != want {
			t.Errorf("adding %q takes %v, want %v", rules, got, want)
		}
	}
}

func policyOf(rules string) *dialect.Policy {
	return crawlers.Open(syntax.Scan("User-agent: *\n" + rules + "\n")).Policy(crawlers.Named("Googlebot"))
}

func TestChange(t *testing.T) {
	for _, c := range []struct {
		old, new     string
		lost, gained Extent
	}{
		{"Disallow: /a/", "Disallow: /a/", None, None},
		{"Disallow: /a/", "Disallow: /b.pdf", Corner, Section},
		{"Disallow: /js/", "Disallow: /js/\nDisallow: /a/", Section, None},
		{"Disallow: /", "", None, All},
		{"Disallow: /", "Disallow: /a/", None, Most},
		{"Disallow: /*/", "", None, Most},
		{"Disallow: /*/", "Disallow: /", All, None},
		{"Disallow: /\nAllow: /blog/", "Disallow: /", All, None},
		{"Disallow: /\nAllow: /ads.txt", "Disallow: /", Corner, None},
		{"Disallow: /", "Disallow: /\nAllow: /$", None, Home},
	} {
		got := Change(policyOf(c.old), policyOf(c.new), nil)
		if got.Lost.Extent != c.lost || got.Gained.Extent != c.gained {
			t.Errorf("%+v: lost %v and gained %v", c, got.Lost, got.Gained)
		}
	}
}

func TestChangeCountsPages(t *testing.T) {
	pages := Pages{
		{"a1", "/a/1", 10, "Clicks"}, {"a2", "/a/2", 50, "Clicks"}, {"b", "/b/", 15, "Clicks"}, {"c", "/c", 25, "Clicks"},
	}
	got := Change(policyOf("Disallow: /b/"), policyOf("Disallow: /a/"), pages)
	if phrase := got.LostPages.String(); phrase != "2 of 4 listed pages, with 60% of the clicks" {
		t.Error(phrase)
	}
	lost := got.LostPages.Part
	if lost.Of(got.LostPages.Whole) != 0.6 || !slices.Equal(lost.Examples, []string{"a2", "a1"}) {
		t.Errorf("got %+v", got)
	}
}

func TestWorstFirst(t *testing.T) {
	of := func(name string, e Extent) Harm { return Harm{Who: AudienceOf(crawlers.Named(name)), Extent: e} }
	want := []Harm{
		{Extent: Corner, Weight: 1},
		of("Googlebot", All), of("Baiduspider", All), of("bingbot", Assets), of("Googlebot", Corner), of("GPTBot", All),
	}
	got := slices.Clone(want)
	slices.Reverse(got)
	if slices.SortFunc(got, WorstFirst); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestMany(t *testing.T) {
	for _, c := range []struct {
		part, whole int
		weight      float64
		want        bool
	}{
		{0, 0, 0, false}, {1, 1, 0, true}, {2, 12, 0, false}, {3, 30, 0, true}, {49, 500, 0, false},
		{1, 500, 10, true}, {1, 500, 9, false}, {400, 472, 0, true},
	} {
		count := Count{Share{URLs: c.part, Weight: c.weight}, Share{URLs: c.whole, Weight: 100}}
		if count.Many() != c.want {
			t.Errorf("%+v", c)
		}
	}
}

func TestBlocksOf(t *testing.T) {
	b := BlocksOf(policyOf("Disallow: /wp-admin/\nDisallow: /products/\nDisallow: /en/search-results\n" +
		"Disallow: /user-guide/\nDisallow: /*?sort=\nDisallow: /about/team.html\nDisallow: /research\n" +
		"Disallow: /open/\nAllow: /open/\nDisallow: /README.txt\nDisallow: /web.config\nDisallow: /products/"))
	got := Paths(b.Content, 9) + "; " + Paths(b.Small, 9) + "; " + Paths(b.Upkeep, 9)
	want := "/products/, /user-guide/ and /research; /about/team.html; " +
		"/wp-admin/, /en/search-results, /*?sort=, /README.txt and /web.config"
	if got != want {
		t.Error(got)
	}
}
