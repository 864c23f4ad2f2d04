package lint

import (
	"fmt"
	"strings"
	"testing"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/verdict/crawlers"
)

func TestUnencodedPathsAreWeighed(t *testing.T) {
	const star, yandex = "User-agent: *\n", "User-agent: Yandex\n"
	for text, want := range map[string]string{
		star + "Disallow: /поиск":                       "warning 2 []",
		star + "Disallow: /café":                        "hint 2 []",
		yandex + "Disallow: /café":                      "warning 2 []",
		star + "Disallow: /\nAllow: /я":                 "warning 3 []",
		star + "Disallow: /я\nAllow: /я/ю":              "warning 2 [3]",
		star + "Disallow: /d\ufffdsseldorf":             "",
		star + "Allow: /я":                              "",
		star + "Disallow: /я\nDisallow: /%D1%8F":        "",
		star + "Disallow: /a/\nDisallow: /a/я":          "",
		star + "Disallow: /я\n" + yandex + "Disallow:/": "",
		"User-agent: Googlebot\nDisallow: /я":           "",
	} {
		got := ""
		for _, f := range lintText(t, draft(text), true) {
			if f.Check == unencodedPath.Name {
				got += fmt.Sprint(string(f.Severity)+" ", f.Line, f.MoreLines)
			}
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestFixMakesCyrillicRulesWorkForAll(t *testing.T) {
	for _, rule := range []string{"Disallow: /поиск", "Disallow: поиск", "Disalow: /поиск"} {
		text, _, err := fixedText(t, draft("User-agent: *\n"+rule+"\nAllow: /поиск/я\n"), Options{}, true)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range []string{"YandexBot", "Googlebot", "bingbot"} {
			policy := crawlers.Open(syntax.Scan(text)).Policy(crawlers.Named(name))
			if policy.Allowed(dialect.Encode("/поиск")) || !policy.Allowed(dialect.Encode("/поиск/я")) {
				t.Errorf("%s misreads %q", name, text)
			}
		}
	}
}

func TestLegacyPathNeedsMoreThanUTF8(t *testing.T) {
	findings := lintText(t, draft("User-agent: *\nDisallow: /\xef\xee\xe8\xf1\xea\n"), false)
	if len(findings) != 1 || !strings.Contains(findings[0].Remedy, "percent-encode the path, without which Yandex") {
		t.Errorf("got %+v", findings)
	}
}
