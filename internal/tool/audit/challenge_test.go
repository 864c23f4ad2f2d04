package audit

import (
	"io"
	"net/http"
	"strings"
	"testing"
)

// challenging answers one path with a firewall's challenge.
type challenging struct {
	web
	path   string
	status int
}

func (c challenging) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.URL.Path != c.path {
		return c.web.RoundTrip(req)
	}
	const page = "<html><title>Just a moment...</title></html>"
	resp := &http.Response{StatusCode: c.status, Header: http.Header{}, Body: io.NopCloser(strings.NewReader(page))}
	if c.status == http.StatusForbidden {
		resp.Header.Set("Cf-Mitigated", "challenge")
	}
	return resp, nil
}

func TestAChallengeIsNoFaultOfTheSite(t *testing.T) {
	const site = "https://shop.test:8443"
	for _, robots := range []string{blockCart, blockCart + "Sitemap: " + site + "/sitemap.xml\n"} {
		shop := web{site + "/robots.txt": robots, site + "/sitemap.xml": site + "/a\n", site + "/": "<html>", site + "/a": "<html>"}
		for path, what := range map[string]string{"/a": "1 page", "/sitemap.xml": "1 sitemap", "/other": ""} {
			for _, status := range []int{http.StatusOK, http.StatusForbidden} {
				got, result := brief(t, t.Context(), site, options(challenging{shop, path, status}))
				told := strings.Contains(strings.Join(result.Unseen, ""), "in the site's place: "+what)
				if want := what != ""; got != "" || told != want || result.Incomplete != want {
					t.Errorf("status %d for %s: found %q, %q", status, path, got, result.Unseen)
				}
			}
		}
	}
}
