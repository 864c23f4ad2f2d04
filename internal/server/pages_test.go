package server

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

func TestSitemapIsGuardedAndBounded(t *testing.T) {
	var asked atomic.Bool
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked.Store(true)
		for n := 0; r.URL.Path == "/sitemap.xml" && n <= MaxURLs; n++ {
			fmt.Fprintf(w, "http://%s/%d\n", r.Host, n)
		}
	}))
	defer site.Close()
	ask := func(o Options) *httptest.ResponseRecorder {
		w, body := httptest.NewRecorder(), strings.NewReader(`{"url":"`+site.URL+`"}`)
		New(o).ServeHTTP(w, httptest.NewRequest("POST", "http://localhost/v1/sitemap", body))
		return w
	}
	if w := ask(Options{}); w.Code != http.StatusBadGateway || asked.Load() {
		t.Errorf("a private address: asked %v, got %d: %.300s", asked.Load(), w.Code, w.Body)
	}
	got := ask(Options{AllowPrivate: true}).Body.String()
	if n := strings.Count(got, site.URL); n != MaxURLs || !strings.Contains(got, `"more":true`) {
		t.Errorf("got %d pages: %.300s", n, got)
	}
}

func TestSitemapKeepsToTheRulesForTheServicesName(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/robots.txt" {
			t.Errorf("%s was requested", r.URL)
		}
		fmt.Fprint(w, "User-agent: ShopBot\nDisallow: /\n")
	}))
	defer site.Close()
	w, body := httptest.NewRecorder(), strings.NewReader(`{"url":"`+site.URL+`"}`)
	service := New(Options{UserAgent: "ShopBot/1.0", AllowPrivate: true})
	service.ServeHTTP(w, httptest.NewRequest("POST", "http://localhost/v1/sitemap", body))
	if w.Code != http.StatusBadGateway || !strings.Contains(w.Body.String(), "blocked by robots.txt") {
		t.Errorf("got %d: %s", w.Code, w.Body)
	}
}
