package intent_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/robots/robots/internal/tool/intent"
	"github.com/robots/robots/internal/verdict/harm"
)

func TestSlipsInAPathAreRefused(t *testing.T) {
	for want, paths := range map[string][]string{
		"several paths":      {"/tmp/, /private/", "/a,/b", "/a /b", "/a/ b/", "/a, b", "/a;/b", "/a|/b", "*.pdf,*.doc"},
		"each on its own":    {"/tmp/,private", "/*.pdf$,/*.doc$", "/*.pdf,/*.doc", "/a*,/b*", "/a/*,/b/*", "/*?*,/b"},
		"mark at its end":    {"/tmp/,", "/tmp/;"},
		`as in "/x/?a=b"`:    {"https://shop.example/x/?a=b"},
		"only its home page": {"https://shop.example", "https://shop.example/"},
		"leave out the host": {"shop.example/x", "www.shop.example", "//www.shop.example/x"},
		`as in "/admin"`:     {"admin"},
		"if the shell":       {"report.pdf"},
		"MSYS_NO_PATHCONV":   {"C:/Program Files/Git/tmp/", `C:\site\tmp`},
		"between its":        {`\tmp\`, `/a\b`},
		"name of the rule":   {"Disallow: /tmp/"},
		"quotes became":      {"'/tmp/'", "“/tmp/”"},
		"letter for letter":  {"^/a", `/*\.pdf`, "/*.(pdf|doc)", "/{a,b}/", "/p/[0-9]+"},
		"top of the site":    {"./tmp", "~/tmp"},
		"file of a kind":     {".pdf"},
		"empty":              {" "},
	} {
		for _, path := range paths {
			for _, recipe := range []intent.Recipe{{Disallow: []string{path}}, {Allow: []string{path}}} {
				_, err := intent.Generate(t.Context(), intent.Request{Recipe: recipe})
				if err == nil || !strings.Contains(err.Error(), want) {
					t.Errorf("%s: got %v, want %s", path, err, want)
				}
			}
		}
	}
}

func TestOddPathsAreWritten(t *testing.T) {
	for _, c := range []struct{ typed, rule, note string }{
		{" /tmp/ ", "/tmp/", ""},
		{"*.pdf$", "/*.pdf$", ""},
		{"*/print", "*/print", ""},
		{"/*,*.html", "/*,*.html", ""},
		{"/*;jsessionid", "/*;jsessionid", ""},
		{"/*?f[0]=", "/*?f[0]=", ""},
		{"/my files/", "/my%20files/", "one path"},
		{"/a,b", "/a,b", "one path"},
		{"/var/www/html/a", "/var/www/html/a", "folder on a disk"},
		{"//a", "//a", "two slashes"},
		{"/a/.*x", "/a/.*x", "a dot there"},
	} {
		got, err := intent.Generate(t.Context(), intent.Request{Recipe: intent.Recipe{Disallow: []string{c.typed}}})
		notes := strings.Join(slices.DeleteFunc(got.Notes, func(n string) bool { return strings.Contains(n, "serve ads") }), "\n")
		if err != nil || !strings.HasPrefix(got.Text, "User-agent: *\nDisallow: "+c.rule+"\n\n") ||
			!strings.Contains(notes, c.note) || c.note == "" && notes != "" {
			t.Errorf("%s: got %q, %q, %v", c.typed, got.Text, notes, err)
		}
	}
}

func TestListsInOneValueAreRefused(t *testing.T) {
	for _, recipe := range []intent.Recipe{
		{Block: []string{"GPTBot CCBot"}},
		{Only: []string{"Googlebot, bingbot"}},
		{Sitemaps: []string{"https://shop.example/a.xml, https://shop.example/b.xml"}},
	} {
		_, err := intent.Generate(t.Context(), intent.Request{Recipe: recipe})
		if err == nil || !strings.Contains(err.Error(), "each on its own") {
			t.Errorf("%v: got %v", recipe, err)
		}
	}
}

func TestAnIntentFileIsTakenToTheLetter(t *testing.T) {
	in, err := intent.Read(t.Context(), strings.NewReader(`expect: [{agents: Googlebot, blocked: "/a,/b"}]`))
	if err != nil {
		t.Fatal(err)
	}
	got, err := intent.Generate(t.Context(), intent.Request{Intent: in})
	if err != nil || !strings.Contains(got.Text, "User-agent: Googlebot\nDisallow: /a,/b\n") {
		t.Errorf("got %q, %v", got.Text, err)
	}
}

func TestLosingTheHomePageHidesNoLossOfAssets(t *testing.T) {
	got, err := intent.Generate(t.Context(), intent.Request{Recipe: intent.Recipe{Disallow: []string{"/$", "/assets/"}}})
	losses := got.Effects.SearchLosses
	if err != nil || len(losses) != 1 || losses[0].Extent != harm.Home ||
		!strings.Contains(got.Notes[1], "pages may look broken") || !strings.Contains(got.Notes[1], "/assets/") {
		t.Errorf("got %q, %v", got.Notes, err)
	}
}
