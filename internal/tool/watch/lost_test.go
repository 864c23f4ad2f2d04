package watch

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/robots/robots/internal/output/report"
)

type handler = func(http.ResponseWriter, *http.Request) bool

// listed has the sitemap list 70 posts and so many pages of a folder, and leaves all else to rest.
func listed(folder string, count int, rest handler) handler {
	return func(w http.ResponseWriter, req *http.Request) bool {
		if req.URL.Path != "/sitemap.xml" {
			return rest != nil && rest(w, req)
		}
		for name, n := range map[string]int{"blog": 70, folder: count} {
			for i := range n {
				fmt.Fprintf(w, "https://shop.example/%s/%d\n", name, i)
			}
		}
		return true
	}
}

func productsLeadTo(location func(path string) string) handler {
	return func(w http.ResponseWriter, req *http.Request) bool {
		return under("/products/", 302, "Location", location(req.URL.Path))(w, req)
	}
}

func productsSay(body string) handler {
	return func(w http.ResponseWriter, req *http.Request) bool {
		if !strings.HasPrefix(req.URL.Path, "/products/") {
			return false
		}
		w.Header().Set("Content-Type", "text/html")
		io.WriteString(w, body)
		return true
	}
}

func TestSectionsThatAreLost(t *testing.T) {
	products := func(rest handler) handler { return listed("products", 30, rest) }
	toLogin := productsLeadTo(func(path string) string { return "/login?next=" + url.QueryEscape(path) })
	toShop := productsLeadTo(func(path string) string { return strings.Replace(path, "products", "shop", 1) })
	toQuery := productsLeadTo(func(path string) string { return "/item?id=" + strings.TrimPrefix(path, "/products/") })
	allToCart := func(w http.ResponseWriter, req *http.Request) bool {
		return req.URL.Path != "/robots.txt" && under("/", 302, "Location", "/cart")(w, req)
	}
	elsewhere := func(w http.ResponseWriter, req *http.Request) bool {
		if req.URL.Path == "/sitemap.xml" {
			writeList(w, "urlset", "url", "https://other.example/%d", 100)
		}
		return req.URL.Path == "/sitemap.xml"
	}
	type step struct {
		fault      handler
		want, says string
	}
	for name, steps := range map[string][]step{
		"noindex and delisted": {
			{listed("products", 0, noindexProducts), "hidden:noindex! hidden:sitemap", ""},
			{listed("products", 0, noindexProducts), "", ""},
			{products(nil), "restored:noindex restored:sitemap", ""},
		},
		"noindex, then delisted": {
			{products(noindexProducts), "hidden:noindex!", ""},
			{listed("products", 0, noindexProducts), "hidden:sitemap", "70 pages"},
		},
		"a login":          {{products(toLogin), "hidden:status!", "to https://shop.example/login."}},
		"a refresh":        {{products(productsSay(`<meta http-equiv=refresh content="0;url=/">`)), "hidden:status!", ""}},
		"a blocked target": {{products(allToCart), "hidden:status!", "/cart, which robots.txt blocks"}},
		"empty pages":      {{products(productsSay("")), "hidden:status!", "an empty page"}},
		"a loop": {
			{products(productsLeadTo(func(path string) string { return path })), "hidden:status!", "go round in a loop"},
		},
		"a date": {{
			products(productsSay(`<meta name=robots content="unavailable_after: 1999-01-01">`)),
			"hidden:noindex!", "unavailable_after: 1999-01-01",
		}},
		"another host":     {{elsewhere, "hidden:sitemap!", "list 0 pages of this site"}},
		"moved":            {{products(toShop), "", ""}, {listed("shop", 30, toShop), "", ""}},
		"moved to queries": {{products(toQuery), "", ""}},
		"retired":          {{listed("products", 20, nil), "", ""}},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := newStage(t, writeSites(t, "sites:\n- url: shop.example\n"))
				s.fault = products(nil)
				s.want("first")
				for _, step := range steps {
					s.fault = step.fault
					if said := fmt.Sprint(s.want(step.want)); !strings.Contains(said, step.says) || s.failures != nil {
						t.Errorf("got %s, %q", said, s.failures)
					}
				}
			})
		})
	}
}

func TestARepairNeedsNoLook(t *testing.T) {
	for _, block := range []answer{{200, cart.text + "Disallow: /products/\n"}, closed} {
		synctest.Test(t, func(t *testing.T) {
			w, net := newWatcher(t, "a")
			serveDaily(t, w, net, cart, block, cart)
			page := dashboard(t, w)
			if page.Tone != report.Fine {
				t.Errorf("the page is %q", page.Tone)
			}
			wantText(t, textOf(page), "A block on search engines has ended", "!earlier robots.txt back")
		})
	}
}

func TestARepairOfAssetsThatBringsBackARoutineBlock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, net := newWatcher(t, "a")
		serveDaily(t, w, net, cart, answer{200, "User-agent: *\nDisallow: /assets/\n"}, cart)
		wantText(t, textOf(dashboard(t, w)), "A block on search engines has ended", "may now crawl the", "!robots.txt back")
	})
}

func TestAnIntentIsHeldOnTheSitesExport(t *testing.T) {
	t.Setenv("SHOP_WEBHOOK", "https://chat.example/hook")
	synctest.Test(t, func(t *testing.T) {
		s := newStage(t, "testdata/v1/sites.yaml")
		s.robots += "Disallow: /*.php$\n"
		s.want("first intent-broken:staging! first first")
	})
}

func TestWhatNoExportListsIsHeldOnAllURLs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sites := writeSites(t, "sites:\n- {url: shop.example, urls: pages.txt, intent: intent.yaml}\n")
		files := map[string]string{"pages.txt": "/pricing\n", "intent.yaml": "expect: [{agents: Googlebot, allowed: /fonts/}]"}
		for name, text := range files {
			if err := os.WriteFile(filepath.Join(filepath.Dir(sites), name), []byte(text), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		s := newStage(t, sites)
		s.robots += "Disallow: /fonts/\n"
		s.want("first intent-broken")
	})
}

func TestATokenInASitesAddressStaysOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newStage(t, writeSites(t, "sites:\n- url: shop.example/?token=SECRET\n"))
		s.Names = append(s.Names, "https://bad host/?token=SECRET")
		s.fault = func(w http.ResponseWriter, req *http.Request) bool {
			return req.URL.Path == "/" && under("/", 500)(w, req)
		}
		events := s.want("unwatched first hidden:status!")
		stored, err := os.ReadFile(s.Archive)
		if err != nil || bytes.Contains(fmt.Append(stored, events, s.failures), []byte("SECRET")) {
			t.Errorf("a secret got out, or %v", err)
		}
	})
}

func TestOnlyAListedPageMakesASmallOpeningARepair(t *testing.T) {
	onShop(t, "one page", func(s *stage) {
		usual := s.robots
		for path, want := range map[string]bool{"/products/7$": true, "/report.pdf": false} {
			s.robots = usual + "Disallow: " + path + "\n"
			s.want("changed")
			s.robots = usual
			if e := s.want("changed")[0]; e.Unblocks != want {
				s.t.Errorf("%s: got %+v", path, e)
			}
		}
	})
}

func TestAPagesQueryIsSentButNeverKept(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newStage(t, writeSites(t, "sites:\n- url: shop.example\n  pages: ['/p?SECRET=1', '/p?SECRET=2']\n"))
		second := func(rest handler) handler {
			return func(w http.ResponseWriter, req *http.Request) bool {
				return req.URL.RawQuery == "SECRET=2" && rest(w, req)
			}
		}
		var said []byte
		for _, step := range []struct {
			fault handler
			want  string
		}{
			{second(under("/p", 500)), "first hidden:status!"},
			{second(under("/p", 429)), ""},
			{nil, "restored:status"},
			{second(under("/p", 302, "Location", "/cart?SECRET=2")), "hidden:status!"},
			{second(under("/p", 200, "Link", `</q?SECRET=2>; rel="canonical"`)), "restored:status hidden:canonical!"},
		} {
			s.fault = step.fault
			said = fmt.Append(said, s.want(step.want), s.failures)
		}
		stored, err := os.ReadFile(s.Archive)
		if err != nil || bytes.Contains(append(stored, said...), []byte("SECRET")) || !bytes.Contains(said, []byte("/p?…2")) {
			t.Errorf("got %s, %v", said, err)
		}
	})
}
