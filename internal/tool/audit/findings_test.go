package audit

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/verdict/source"
)

// stubShop serves files by path, and a home page unless they have their own.
func stubShop(files map[string]string) web {
	site := web{shop + "/": "<html>", shop + "/robots.txt": blockCart}
	for path, body := range files {
		site[shop+path] = strings.ReplaceAll(body, "@", shop)
	}
	return site
}

func TestPagesAndTheirFiles(t *testing.T) {
	for name, c := range map[string]struct {
		files map[string]string
		want  []string
	}{
		"listed URLs that redirect": {
			map[string]string{"/sitemap.xml": "@/a\n@/b\n@/c\n", "/a": "-> /", "/b": "-> /", "/c": "-> /gone"},
			[]string{"warning sitemap-url-redirects 2 /a", "warning sitemap-url-broken 1 /c"},
		},
		"listed pages that all lead to a login": {
			map[string]string{"/sitemap.xml": "@/a\n@/b\n@/c\n", "/in?to=/a": "<html>", "/in?to=/b": "<html>",
				"/in?to=/c": "<html>", "/a": "-> /in?to=/a", "/b": "-> /in?to=/b", "/c": "-> /in?to=/c"},
			[]string{"error sitemap-url-broken 3 /a"},
		},
		"listed pages that all lead home": {
			map[string]string{"/sitemap.xml": "@/a\n@/b\n@/c\n", "/a": "-> /", "/b": "-> /",
				"/c": `<html><meta http-equiv=refresh content="0;url=/">`},
			[]string{"error sitemap-url-broken 3 /a"},
		},
		"a redirect into a block": {
			map[string]string{"/sitemap.xml": "@/a\n", "/a": "-> /cart/a"},
			[]string{"error sitemap-url-blocked 1 /a", "warning sitemap-url-redirects 1 /a"},
		},
		"a refresh that only reloads, or is for those without scripts": {
			map[string]string{"/sitemap.xml": "@/\n", "/": `<html><meta http-equiv=refresh content=30>` +
				`<noscript><meta http-equiv=refresh content="0;url=/plain"></noscript>`}, nil,
		},
		"images, which Google fetches under another name": {
			map[string]string{"/": "<html><img src=/i/a.png><link rel=icon href=/i/b.ico><script src=/i/c.js></script>",
				"/robots.txt": "User-agent: Googlebot-Image\nDisallow: /i/\n"},
			[]string{"warning blocked-resource 1 /i/a.png", "warning blocked-resource 1 /i/b.ico"},
		},
		"a site that leaves image search": {
			map[string]string{"/": "<html><img src=/a.png>", "/robots.txt": "User-agent: Googlebot-Image\nDisallow: /\n"}, nil,
		},
		"a stylesheet, which lint suspects too": {
			map[string]string{"/": "<html><link rel=stylesheet href=/css/a.css>", "/robots.txt": "User-agent: *\nDisallow: /css/\n"},
			[]string{"warning blocked-resource 1 /css/a.css"},
		},
		"a canonical":          {map[string]string{"/": "<html><link rel=canonical href=/cart/>"}, []string{"error canonical-blocked 1 /cart/"}},
		"a misnamed noindex":   {map[string]string{"/": "<html><meta property=robots content=noindex>"}, []string{"warning page-directives 1 /"}},
		"a misnamed platitude": {map[string]string{"/": `<html><meta property=robots content="index, follow">`}, nil},
		"a noindex left over":  {map[string]string{"/": "<html><meta name=robots content=noindex>"}, []string{"error home-noindex 1 /"}},
		"a sitemap on localhost": {
			map[string]string{"/robots.txt": "Sitemap: http://localhost:3000/sitemap.xml\n"},
			[]string{"error wrong-host 1 http://localhost:3000/sitemap.xml"},
		},
	} {
		if _, r := brief(t, t.Context(), shop, options(stubShop(c.files))); !slices.Equal(outline(r), c.want) {
			t.Errorf("%s: got %q", name, outline(r))
		}
	}
}

func TestAPrivateSiteMayNameItsOwnSitemap(t *testing.T) {
	for site, named := range map[string]string{
		"http://127.0.0.1:1313":        "http://localhost:1313",
		"http://localhost:1313":        "http://localhost:1313",
		"https://staging.shop.example": "https://staging.shop.example",
	} {
		file := "Sitemap: " + named + "/map.txt\n"
		o := options(web{
			site + "/robots.txt": file, named + "/robots.txt": file, named + "/map.txt": named + "/\n",
			site + "/": "<html>", named + "/": "<html>",
		})
		for _, o.Draft = range []*source.Source{nil, source.New("draft.txt", []byte(file))} {
			if got, r := brief(t, t.Context(), site, o); got != "" || r.Listed != 1 {
				t.Errorf("%s: %s %s", site, r.Summary(), got)
			}
		}
	}
}

func answer(status int, body string) *http.Response {
	return &http.Response{StatusCode: status, Header: http.Header{}, Body: io.NopCloser(strings.NewReader(body))}
}

func TestAFileThatIsNotServedIsToldOnce(t *testing.T) {
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{403, "", "error unseen"}, {401, "", "error unseen"}, {451, "", "error unseen"}, {202, "", "error unseen"},
		{500, "", "error robots-status"}, {302, "", "warning robots-delivery"},
		{404, "", "warning not-served"}, {404, blockCart, "error not-served"},
	} {
		_, r := brief(t, t.Context(), shop, options(transport(func(req *http.Request) (*http.Response, error) {
			if req.URL.Path == "/robots.txt" {
				return answer(c.status, c.body), nil
			}
			return stubShop(nil).RoundTrip(req)
		})))
		if got := outline(r); len(got) != 1 || !strings.HasPrefix(got[0], c.want) {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestAFirewallThatRefusesACrawler(t *testing.T) {
	site := stubShop(map[string]string{"/robots.txt": "User-agent: GPTBot\nDisallow: /\n"})
	for _, own := range []bool{false, true} {
		o := options(transport(func(req *http.Request) (*http.Response, error) {
			header := req.Header.Get("User-Agent")
			if strings.Contains(header, "GPTBot") || !own && header != "TestBot" {
				t.Errorf("asked as %s", header)
			}
			if strings.Contains(header, "bingbot") {
				return answer(403, ""), nil
			}
			return site.RoundTrip(req)
		}))
		o.OwnSite = own
		got, r := brief(t, t.Context(), shop, o)
		if own != (got == "crawler-refused 1 "+shop+"/") || own != strings.Contains(r.Verdict(), "turning away bingbot,") {
			t.Errorf("own site %v: %s; %s", own, got, r.Verdict())
		}
	}
}

func TestAMissingHomePageGetsNoAllClear(t *testing.T) {
	site := stubShop(map[string]string{"/sitemap.xml": "@/a\n", "/a": "<html>"})
	delete(site, shop+"/")
	if _, r := brief(t, t.Context(), shop, options(site)); !strings.Contains(r.Verdict(), "status 404") {
		t.Error(r.Verdict())
	}
}

func TestRulesUnderARefusalAreToldToo(t *testing.T) {
	_, r := brief(t, t.Context(), shop, options(transport(func(req *http.Request) (*http.Response, error) {
		if req.URL.Path == "/robots.txt" {
			return answer(http.StatusForbidden, blockCart), nil
		}
		return stubShop(nil).RoundTrip(req)
	})))
	if got := outline(r); !slices.Equal(got, []string{"error unseen 0 ", "error not-served 0 "}) || !r.Incomplete {
		t.Errorf("got %q", got)
	}
}

// htmlWeb calls even an empty answer HTML.
type htmlWeb struct{ web }

func (w htmlWeb) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, err := w.web.RoundTrip(req)
	if err == nil && w.web[req.URL.String()] == "" {
		resp.Header.Set("Content-Type", "text/html")
	}
	return resp, err
}

func TestAnEmptyPageIsLost(t *testing.T) {
	_, r := brief(t, t.Context(), shop, options(htmlWeb{stubShop(map[string]string{"/sitemap.xml": "@/a\n", "/a": ""})}))
	if got := outline(r); !slices.Equal(got, []string{"error sitemap-url-broken 1 /a"}) {
		t.Errorf("got %q", got)
	}
}

// The sitemap and robots.txt contradict each other, which is more than the loss that lint --urls weighs.
func TestOneBlockedPageOfASitemapIsAnError(t *testing.T) {
	var list string
	for i := range 40 {
		list += fmt.Sprintf("@/%02d\n", i)
	}
	o := options(stubShop(map[string]string{"/robots.txt": "User-agent: *\nDisallow: /01\n", "/sitemap.xml": list}))
	o.MaxPages = 0
	if _, audited := brief(t, t.Context(), shop, o); audited.Findings[0].Severity != report.Error {
		t.Errorf("got %q", outline(audited))
	}
}

func TestBracesInASitesTextStayAsTheyAre(t *testing.T) {
	site := stubShop(map[string]string{"/": "<html><meta name=robots content={who}{n}>"})
	_, r := brief(t, t.Context(), shop, options(site))
	if !strings.Contains(r.Verdict(), `on the home page, "{who}{n}" in a meta tag`) {
		t.Error(r.Verdict())
	}
}
