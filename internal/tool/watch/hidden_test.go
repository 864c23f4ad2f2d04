package watch

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/robots/robots/internal/crawl/fetch"
)

// A stage serves small sites from memory, and makes passes over a sites file.
type stage struct {
	t testing.TB
	Request
	mu sync.Mutex
	// fault answers first, and reports whether it has.
	fault    func(http.ResponseWriter, *http.Request) bool
	robots   string
	products int
	asked    []*http.Request
	failures []string
}

func filesRequest(t testing.TB, sitesFile string, transport http.RoundTripper) Request {
	r := Request{Archive: filepath.Join(t.TempDir(), "a.db")}
	r.Names, r.Open = []string{sitesFile}, func(name string) (io.ReadCloser, error) { return os.Open(name) }
	r.Fetch = fetch.Client{Transport: transport, UserAgent: "robots-cli/1"}
	r.Plain = r.Fetch
	return r
}

func writeSites(t testing.TB, text string) string {
	name := filepath.Join(t.TempDir(), "sites.yaml")
	if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return name
}

func newStage(t testing.TB, sitesFile string) *stage {
	s := &stage{t: t, robots: "User-agent: *\nDisallow: /cart\nSitemap: /sitemap.xml\n", products: 60}
	s.Request = filesRequest(t, sitesFile, s)
	s.Fail = func(err error) { s.failures = append(s.failures, err.Error()) }
	return s
}

func (s *stage) RoundTrip(req *http.Request) (*http.Response, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.asked = append(s.asked, req)
	w := httptest.NewRecorder()
	switch {
	case s.fault != nil && s.fault(w, req):
	case req.URL.Path == "/robots.txt":
		io.WriteString(w, s.robots)
	case req.URL.Path == "/sitemap.xml":
		writeList(w, "urlset", "url", "https://"+req.URL.Host+"/products/%d", s.products)
	default:
		io.WriteString(w, `<!doctype html><title>Shop</title><a href="/about">About</a> <a href="/login">Log in</a>`)
	}
	return w.Result(), nil
}

func writeList(w io.Writer, root, entry, format string, count int) {
	fmt.Fprintf(w, `<%s xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">`, root)
	line := "<" + entry + "><loc>" + format + "</loc></" + entry + ">\n"
	for i := range count {
		fmt.Fprintf(w, line, i)
	}
	fmt.Fprintf(w, "</%s>", root)
}

func runOnce(t testing.TB, r Request) (events []Event) {
	t.Helper()
	r.Report = func(report Report) error {
		events = report.Events
		return nil
	}
	if _, err := Run(t.Context(), r); err != nil {
		t.Fatal(err)
	}
	return events
}

// outline gives events as "kind:cause", with ! for an urgent one.
func outline(events []Event) string {
	var all []string
	for _, e := range events {
		all = append(all, strings.TrimSuffix(string(e.Kind)+":"+e.Cause, ":")+map[bool]string{true: "!"}[e.Urgent])
	}
	return strings.Join(all, " ")
}

func (s *stage) want(want string) []Event {
	s.t.Helper()
	s.asked, s.failures = nil, nil
	events := runOnce(s.t, s.Request)
	if got := outline(events); got != want {
		s.t.Fatalf("got %q, want %q\n%+v\n%q", got, want, events, s.failures)
	}
	return events
}

// under has the paths with a prefix answer with a status, and a header if one is given.
func under(prefix string, status int, header ...string) func(http.ResponseWriter, *http.Request) bool {
	return func(w http.ResponseWriter, req *http.Request) bool {
		if !strings.HasPrefix(req.URL.Path, prefix) {
			return false
		}
		if header != nil {
			w.Header().Set(header[0], header[1])
		}
		w.WriteHeader(status)
		if status == http.StatusOK {
			io.WriteString(w, "<!doctype html><title>Shop</title>")
		}
		return true
	}
}

var noindexProducts = under("/products/", 200, "X-Robots-Tag", "noindex")

func onShop(t *testing.T, name string, test func(*stage)) {
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			s := newStage(t, writeSites(t, "sites:\n- url: shop.example\n"))
			s.want("first")
			test(s)
		})
	})
}

func TestWhatHidesPages(t *testing.T) {
	onShop(t, "what was not seen is not restored", func(s *stage) {
		s.fault = noindexProducts
		s.want("hidden:noindex!")
		s.fault = under("/products/", 429)
		if s.want(""); len(s.failures) != 1 {
			s.t.Errorf("pages that were not read gave %q", s.failures)
		}
		s.fault = under("/products/", 500)
		s.want("hidden:status!")
		s.fault = under("/", 503)
		s.want("failing!")
		s.fault = nil
		s.want("recovered restored:status restored:noindex")
	})
	onShop(t, "a page that is out of sight keeps its trouble open", func(s *stage) {
		one := s.asked[len(s.asked)-1].URL.Path
		s.fault = noindexProducts
		s.want("hidden:noindex!")
		for _, rest := range []string{"noindex", "all"} {
			s.fault = func(w http.ResponseWriter, req *http.Request) bool {
				return req.URL.Path == one && under("/", 429)(w, req) || under("/products/", 200, "X-Robots-Tag", rest)(w, req)
			}
			s.want("")
		}
		s.fault = nil
		s.want("restored:noindex")
	})
	onShop(t, "a blip is no alarm", func(s *stage) {
		failed := map[string]bool{}
		s.fault = func(w http.ResponseWriter, req *http.Request) bool {
			first := !failed[req.URL.Path]
			failed[req.URL.Path] = true
			return first && under("/", 500)(w, req)
		}
		s.want("")
	})
	onShop(t, "a small trouble does not mask a large one", func(s *stage) {
		one := s.asked[len(s.asked)-1].URL.Path
		s.fault = func(w http.ResponseWriter, req *http.Request) bool {
			return req.URL.Path == one && noindexProducts(w, req)
		}
		s.want("hidden:noindex")
		s.fault = noindexProducts
		s.want("hidden:noindex!")
		s.want("")
	})
	onShop(t, "pages are watched while the sitemap is down", func(s *stage) {
		s.fault = under("/sitemap.xml", 500)
		s.want("hidden:sitemap!")
		s.fault = func(w http.ResponseWriter, req *http.Request) bool {
			return noindexProducts(w, req) || under("/sitemap.xml", 500)(w, req)
		}
		s.want("hidden:noindex!")
	})
	onShop(t, "a smaller sitemap becomes the usual one", func(s *stage) {
		s.products = 35
		s.want("hidden:sitemap")
		s.want("")
		time.Sleep(shrinkSettles)
		s.want("restored:sitemap")
		s.want("")
	})
	onShop(t, "blocked pages are counted, and not asked for", func(s *stage) {
		s.robots += "Disallow: /products/\n"
		if e := s.want("changed!")[0]; e.Count != 60 || len(s.asked) != 3 {
			s.t.Errorf("%d requests gave %+v", len(s.asked), e)
		}
	})
	onShop(t, "only an owner asks as Googlebot", func(s *stage) {
		s.fault = func(w http.ResponseWriter, req *http.Request) bool {
			return strings.Contains(req.UserAgent(), "Googlebot") && under("/", 403)(w, req)
		}
		s.want("")
		s.OwnSite = true
		s.want("hidden:firewall!")
		s.OwnSite = false
		s.want("")
	})
	onShop(t, "a site that keeps only this client out is not passed as fine", func(s *stage) {
		s.robots += "User-agent: robots-cli\nDisallow: /\n"
		runOnce(s.t, s.Request)
		if s.want(""); len(s.failures) != 1 || len(s.asked) != 1 {
			s.t.Errorf("%d requests gave %q", len(s.asked), s.failures)
		}
	})
}

func TestWithoutASitemapLinkedPagesAreWatched(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newStage(t, writeSites(t, "sites:\n- url: shop.example\n"))
		usual := func(w http.ResponseWriter, req *http.Request) bool {
			return under("/sitemap.xml", 404)(w, req) || under("/login", 200, "X-Robots-Tag", "noindex")(w, req)
		}
		s.robots, s.fault = "", usual
		s.want("first")
		s.fault = func(w http.ResponseWriter, req *http.Request) bool {
			return usual(w, req) || under("/about", 404)(w, req)
		}
		s.want("hidden:status!")
		s.want("")
		s.fault = usual
		s.want("restored:status")
	})
}

func TestManySitemapsTakeFewRequestsAndAreTriedInTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newStage(t, writeSites(t, "sites:\n- url: shop.example\n"))
		files, broken := 500, ""
		s.fault = func(w http.ResponseWriter, req *http.Request) bool {
			part, isPart := strings.CutPrefix(req.URL.Path, "/map-")
			switch {
			case req.URL.Path == "/sitemap.xml":
				writeList(w, "sitemapindex", "sitemap", "https://shop.example/map-%d", files)
			case isPart && part == broken:
				w.WriteHeader(404)
			case isPart:
				writeList(w, "urlset", "url", "https://shop.example/p/"+part+"-%d", 50)
			default:
				return false
			}
			return true
		}
		start := time.Now()
		s.want("first")
		if n := len(s.asked); n > 30 || time.Since(start) < time.Duration(n-2)*100*time.Millisecond {
			t.Errorf("%d requests in %v", n, time.Since(start))
		}
		broken = "11"
		s.want("")
		s.want("hidden:sitemap")
		s.want("")
		broken = ""
		s.want("restored:sitemap")
		files = 100
		s.want("hidden:sitemap!")
	})
}

func TestAStagingSiteLeftOpen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newStage(t, writeSites(t, "sites:\n- url: https://me:pw@staging.example\n  staging: true\n"))
		locked := func(w http.ResponseWriter, req *http.Request) bool {
			return req.Header.Get("Authorization") == "" && under("/", 401)(w, req)
		}
		s.fault = locked
		if s.want(""); s.failures != nil {
			t.Error(s.failures)
		}
		s.fault = nil
		s.want("first intent-broken:staging!")
		s.want("")
		s.fault = func(w http.ResponseWriter, req *http.Request) bool {
			return req.URL.Path != "/robots.txt" && under("/", 500)(w, req)
		}
		s.want("")
		s.fault = locked
		s.want("intent-met:staging")
		s.fault, s.robots = nil, "User-agent: *\nDisallow: /\n"
		if s.want("changed"); s.failures != nil {
			t.Error(s.failures)
		}
	})
}

func TestAPlainListAsksOnlyForRobotsTxt(t *testing.T) {
	s := newStage(t, "https://shop.example")
	if s.want("first"); len(s.asked) != 1 {
		t.Errorf("%d requests", len(s.asked))
	}
}

// The sample is a stored format, and is never rewritten.
func TestTheSampleSitesFile(t *testing.T) {
	t.Setenv("SHOP_WEBHOOK", "https://chat.example/hook")
	synctest.Test(t, func(t *testing.T) {
		s := newStage(t, "testdata/v1/sites.yaml")
		s.want("first intent-broken:staging! first first")
		asked := func(address string) bool {
			return slices.ContainsFunc(s.asked, func(req *http.Request) bool { return req.URL.String() == address })
		}
		if !asked("https://shop.example/pricing") || !asked("https://chat.example/hook") || s.failures != nil {
			t.Errorf("the page or the webhook was left out: %q", s.failures)
		}
		s.fault = func(w http.ResponseWriter, req *http.Request) bool {
			if req.URL.String() != "https://shop.example/robots.txt" {
				return false
			}
			io.WriteString(w, s.robots+"Disallow: /products/1$\n")
			return true
		}
		e := s.want("changed! intent-broken")[0]
		if e.Name != "The shop" || !strings.Contains(e.Summary, "1 of 3 listed pages, with 70% of the clicks") {
			t.Errorf("%+v", e)
		}
	})
}

func TestAFaultInTheSitesFileNamesItsLineAndKey(t *testing.T) {
	const site = "sites:\n- url: shop.example\n"
	for text, want := range map[string]string{
		"":                                 "it is empty",
		"version: 2\nmore: 1\n":            "line 1: version:",
		"sites: []\n":                      "line 1: sites:",
		"sites:\n- https://a:SECRET@a.b\n": "line 2: sites:",
		"sites:\n- name: x\n":              "line 2: url:",
		"sites:\n- url: ftp://a:SECRET@b":  "line 2: url:",
		"sites:\n- url: a:1/SECRET@b.c":    "line 2: url:",
		site + "  nmae: x\n":               "line 3: nmae: unknown key",
		site + "  url: b.example\n":        "line 3: url: it is given twice",
		site + "- url: SHOP.example\n":     "line 3: url: line 2 has",
		site + "  staging: perhaps\n":      "line 3: staging:",
		site + "  name: [a]\n":             "line 3: name:",
		site + "  weight: Clicks\n":        "line 3: weight:",
		site + "---\n" + site:              "a second YAML document",
		site + "  pages: [pricing]\n":      "line 3: pages:",
		site + "  pages: {a: b}\n":         "line 3: pages:",
		"sites:\n- &a {url: a.b}\n- *a\n":  "line 3: url: line 2 has",

		site + "  pages:\n  - https://a:SECRET@other.example/\n": "line 4: pages:",
		site + "  webhook_env: https://chat.example/SECRET\n":    "line 3: webhook_env:",
	} {
		_, err := Run(t.Context(), newStage(t, writeSites(t, text)).Request)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestSecretsStayOutAndOneSitesTroubleTouchesNoOther(t *testing.T) {
	t.Setenv("HOOK_A", "https://chat.example/down/SECRET")
	t.Setenv("HOOK_B", "https://chat.example/up/SECRET")
	synctest.Test(t, func(t *testing.T) {
		s := newStage(t, writeSites(t, `sites:
- {url: "https://me:SECRET@a.example", webhook_env: HOOK_A}
- {url: b.example, webhook_env: HOOK_B, name: "<!channel>"}
- {url: c.example, webhook_env: HOOK_UNSET, urls: none.csv, intent: none.yaml}
`))
		s.Names = append(s.Names, "https://me:SECRET@bad host/")
		var posted []string
		s.fault = func(w http.ResponseWriter, req *http.Request) bool {
			if _, password, _ := req.BasicAuth(); (password == "SECRET") != (req.URL.Host == "a.example") {
				t.Errorf("%v got the password %q", req.URL, password)
			}
			if strings.HasPrefix(req.URL.Path, "/up/") {
				var message struct{ Text string }
				json.NewDecoder(req.Body).Decode(&message)
				posted = append(posted, message.Text)
			}
			return under("/down/", 500)(w, req) || noindexProducts(w, req)
		}
		events := s.want("unwatched" + strings.Repeat(" first hidden:noindex!", 3))
		if len(posted) != 2 || !strings.HasPrefix(posted[1], "`&lt;!channel&gt;` https://b.example hidden") {
			t.Errorf("posted %q", posted)
		}
		said := fmt.Sprint(s.failures)
		for _, want := range []string{"line 4: webhook_env:", "line 4: intent:", "line 4: urls:", "of https://a.example"} {
			if !strings.Contains(said, want) {
				t.Errorf("no %q in %s", want, said)
			}
		}
		stored, err := os.ReadFile(s.Archive)
		if err != nil || bytes.Contains(fmt.Append(stored, events, said, posted), []byte("SECRET")) {
			t.Errorf("a secret got out, or %v", err)
		}
	})
}
