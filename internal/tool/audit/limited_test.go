package audit

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// limited answers 429 to a request that comes within a second of the fourth before it,
// and to all but robots.txt once it has served most.
type limited struct {
	web
	mu     sync.Mutex
	served []time.Time
	most   int
}

func (l *limited) RoundTrip(req *http.Request) (*http.Response, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if n := len(l.served); n >= l.most || n >= 4 && time.Since(l.served[n-4]) < time.Second {
		return &http.Response{StatusCode: http.StatusTooManyRequests, Body: http.NoBody}, nil
	}
	l.served = append(l.served, time.Now())
	return l.web.RoundTrip(req)
}

func TestARateLimitBreaksNoPage(t *testing.T) {
	const site = "https://shop.test:8443"
	shop := web{site + "/robots.txt": "Sitemap: " + site + "/map.txt", site + "/": "<html>"}
	for i := range 12 {
		page := fmt.Sprint(site, "/", i)
		shop[page] = "<html>"
		shop[site+"/map.txt"] += page + "\n"
	}
	for _, c := range []struct {
		most, pages int
		own         bool
	}{{1000, 13, false}, {1000, 13, true}, {7, 5, false}} {
		synctest.Test(t, func(t *testing.T) {
			o := options(&limited{web: shop, most: c.most})
			o.OwnSite = c.own
			got, result := brief(t, t.Context(), site, o)
			gaveUp := strings.Contains(strings.Join(result.Unseen, ""), "kept answering 429 or 503: 8 pages")
			if got != "" || result.Pages != c.pages || gaveUp != (c.pages < 13) || result.Incomplete != gaveUp {
				t.Errorf("%+v: read %d pages, found %q, %q", c, result.Pages, got, result.Unseen)
			}
		})
	}
}
