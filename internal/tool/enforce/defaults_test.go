package enforce

import (
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/robots/robots/internal/verdict"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/source"
)

func TestServersRefuseNoMoreThanWasAsked(t *testing.T) {
	file := fileOf("License: https://a.example/terms/license.xml|License: https://b.example/|@*|@AdsBot-Google|Disallow: /")
	for _, place := range places {
		t.Run(place, func(t *testing.T) {
			server := installWith(t, place, []*source.Source{file}, crawlers.Selection{}, "")
			want := func(refused bool, method, header string, targets ...string) {
				for _, target := range targets {
					status := server.Do(method, hostOf(0), target, header).StatusCode
					if (status == http.StatusForbidden) != refused || status >= 500 {
						t.Errorf("%s %s as %s: status %d", method, target, header, status)
					}
				}
			}
			for _, header := range []string{googlebot, bingbot, yandex, "AdsBot-Google", "OAI-SearchBot/1.0", chrome} {
				want(false, "GET", header, "/", "/cart")
			}
			for _, header := range []string{gptbot, stranger} {
				want(true, "HEAD", header, "/cart")
				for _, method := range []string{"POST", "PUT", "DELETE", "OPTIONS"} {
					want(false, method, header, "/cart")
				}
				want(false, "GET", header, "/.well-known/tdmrep.json", "/.well-known/a%20b?c=/../%2F", "/terms/license.xml")
				want(true, "GET", header, "/", "/cart", "/terms/license.xml.bak", "/.well-known-not", "/a/.well-known/b",
					"/.well-known/../cart", "/.well-known/%2e%2E/cart", "/.well-known//../cart", "/.well-known/..%2Fcart",
					"/.well-known/%2F/../cart", "/.well-known/..;/cart", "/.well-known/..%5ccart", "/robots.txt/../cart",
					"/.well-known/./././././../cart", "/terms/license.xml/../../cart")
			}
		})
	}
}

func TestServersResolveDotSegmentsAsCheckDoes(t *testing.T) {
	file := fileOf("@*|Disallow: /cart|Allow: /cart/help/$|Disallow: /a/$|Disallow: /*?x")
	judge := verdict.SiteOf(file).Judge(crawlers.Named(gptbot))
	segments := strings.Split("cart,cart,help,a,a,,...,..a,.,..,..,%2e,%2E%2e,.%2e", ",")
	for _, place := range places {
		t.Run(place, func(t *testing.T) {
			server, random := install(t, place, []*source.Source{file}), rand.New(rand.NewPCG(7, 8))
			counts := map[bool]int{}
			for range 1000 {
				target := "/" + segments[random.IntN(4)]
				for range random.IntN(dotSteps + 1) {
					target += "/" + segments[random.IntN(len(segments))]
				}
				target += []string{"", "", "?x", "?a/../cart"}[random.IntN(4)]
				status := server.Get(hostOf(0), target, gptbot).StatusCode
				if status == http.StatusBadRequest {
					continue // it climbs above the root
				}
				allowed := checkAllows(t, judge, target)
				counts[allowed]++
				if allowed == (status == http.StatusForbidden) {
					t.Errorf("%s: status %d, and allowed is %v", target, status, allowed)
				}
			}
			if counts[true] < 100 || counts[false] < 100 {
				t.Errorf("too few were judged: %v", counts)
			}
		})
	}
}

// cachingSites have the ways in which a site's own configuration says that its answers may be kept.
var cachingSites = map[string][]string{
	"nginx": {
		`expires 1h; add_header Cache-Control "public, max-age=3600";`,
		`add_header Cache-Control max-age=3600 always; add_header CDN-Cache-Control max-age=3600 always;`,
		`expires 1h; error_page 403 =200 @sorry; location @sorry { return 200 sorry; }`,
	},
	"apache": {
		"ExpiresActive On\nExpiresDefault A3600\nErrorDocument 403 /sorry.html",
		"Header set Cache-Control max-age=3600\nErrorDocument 403 /sorry.html",
		"Header always set Cache-Control max-age=3600\nHeader always set CDN-Cache-Control max-age=3600",
		"Header always set Cache-Control max-age=3600\nErrorDocument 403 /.well-known/../sorry.html",
		"<If \"%{REQUEST_URI} =~ /html$/\">\nHeader always set Cache-Control max-age=3600\n</If>",
		"<FilesMatch .>\nHeader always set Cache-Control max-age=3600\nHeader always set Expires 1\n</FilesMatch>",
	},
	"caddy": {
		"header Cache-Control max-age=3600\nheader Expires 1\nheader CDN-Cache-Control max-age=3600",
		"header {\nCache-Control max-age=3600\n-Server\n}",
		"header ?Cache-Control max-age=3600",
		"header /sorry* Cache-Control max-age=3600",
		"@pages path *.html *.css\nheader @pages {\nCache-Control max-age=3600\ndefer\n}",
		"header /sorry* {\nCache-Control max-age=3600\n-Server\n}",
	},
}

func TestNoRefusalIsCacheable(t *testing.T) {
	for _, place := range places {
		for _, own := range cachingSites[strings.Replace(place, "htaccess", "apache", 1)] {
			t.Run(place, func(t *testing.T) {
				server := installWith(t, place, []*source.Source{fileOf("@*|Disallow: /")}, crawlers.Selection{}, own)
				served := server.Get(hostOf(0), "/sorry.html", chrome)
				if served.StatusCode != http.StatusOK || !strings.Contains(served.Header.Get("Cache-Control"), "max-age=3600") {
					t.Errorf("with %q, a browser gets %d and %v", own, served.StatusCode, served.Header)
				}
				refused := server.Get(hostOf(0), "/sorry.html", gptbot)
				stale := slices.ContainsFunc(staleHeaders, func(name string) bool { return refused.Header.Get(name) != "" })
				control := strings.Join(refused.Header.Values("Cache-Control"), ", ")
				if refused.StatusCode != http.StatusForbidden || control != "no-store" || stale {
					t.Errorf("with %q, a crawler gets %d and %v", own, refused.StatusCode, refused.Header)
				}
			})
		}
	}
}
