package weburl

import (
	"net/url"
	"regexp"
	"strings"
	"testing"
)

func TestDotSegmentsAreResolved(t *testing.T) {
	for typed, want := range map[string]string{
		"/a/../cart": "/cart", "/./cart": "/cart", "/a/%2e%2E/cart": "/cart", "/a/.%2e/%2e/cart": "/cart",
		"/../../cart": "/cart", "/a/b/..": "/a/", "/a/.": "/a/", "/..": "/", "/a/..?q=/../x#/../y": "/?q=/../x#/../y",
		"/a//../cart": "/a/cart", "/a/..//cart": "//cart",
		"//cart": "//cart", "/a/..%2Fcart": "/a/..%2Fcart", "/.well-known/.../a.": "/.well-known/.../a.",
	} {
		for _, origin := range []string{"", "https://shop.example", "http://Shop.example:8080"} {
			if u, err := Parse(origin + typed); u.Target != want || err != nil {
				t.Errorf("%s%s: got %q, %v; want %q", origin, typed, u.Target, err, want)
			}
		}
	}
	if u, _ := Parse("https://shop.example?a=/../b"); u.Target != "?a=/../b" {
		t.Errorf("a query became %q", u.Target)
	}
}

// FuzzWithoutDots holds WithoutDots to net/url, on the paths that both leave as they are spelt.
func FuzzWithoutDots(f *testing.F) {
	f.Add("/a/./b/../c/..")
	f.Add("/a/%2e%2E/.b/...?q=/../")
	plain := regexp.MustCompile(`^(/[a-z.]+)*/?$`)
	f.Fuzz(func(t *testing.T, target string) {
		if !strings.HasPrefix(target, "/") {
			return
		}
		got := WithoutDots(target)
		if again := WithoutDots(got); again != got {
			t.Errorf("%q became %q, and then %q", target, got, again)
		}
		if want := new(url.URL).ResolveReference(&url.URL{Path: target}).Path; plain.MatchString(target) && got != want {
			t.Errorf("%q became %q, not %q", target, got, want)
		}
	})
}
