package proxy

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/robots/robots/internal/crawl/gate"
)

func TestMetricsAndHealth(t *testing.T) {
	inWorld(t, Options{Token: "sesame"}, "User-agent: *\nDisallow: /cart\n", nil, func(w *world) {
		w.want(w.get("http://shop.example/metrics"), 200, "ok")
		w.want(w.get("http://shop.example/cart"), 403)
		w.wantVisits("0s /metrics")
		w.want(w.dial().say("GET /healthz HTTP/1.1\nHost: proxy\n\n").hear(), 200, `"status":"ok"`)
		w.want(w.dial().say("GET /metrics HTTP/1.1\nHost: proxy\n\n").hear(), 401)
		w.want(w.dial().say("GET /metrics HTTP/1.1\nHost: proxy\nAuthorization: Bearer sesame\n\n").hear(), 200,
			`{code="200",route="proxy"} 1`, `{code="403",route="proxy"} 1`, `robots_verdicts_total{allowed="false"} 1`,
			`robots_fetches_total{status="2xx"} 1`, "robots_cached_origins 1")
	})
	inWorld(t, Options{}, "", nil, func(w *world) {
		w.want(w.dial().say("GET /metrics HTTP/1.1\nHost: localhost:8310\n\n").hear(), 200)
		w.want(w.dial().say("GET /metrics HTTP/1.1\nHost: rebound.example\n\n").hear(), 403)
	})
}

func TestASlowHostTiesUpFewConnections(t *testing.T) {
	o := Options{Gate: gate.Config{Crowd: Crowd, MaxWait: 5 * time.Minute}}
	for delay, want := range map[string]int32{"10": 20 - Crowd, "1": 0} {
		inWorld(t, o, "User-agent: *\nCrawl-delay: "+delay, nil, func(w *world) {
			w.get("http://shop.example/")
			var clients sync.WaitGroup
			var refused atomic.Int32
			for range 20 {
				clients.Go(func() {
					if a := w.get("http://shop.example/"); a.StatusCode != 200 {
						w.want(a, 429, "Retry-After", "slow host")
						refused.Add(1)
					}
				})
			}
			if clients.Wait(); refused.Load() != want {
				w.Errorf("under a delay of %s, %d were refused, want %d", delay, refused.Load(), want)
			}
		})
	}
}

func TestAnEarlyRetryWaitsOutAnOutage(t *testing.T) {
	var asked atomic.Int32
	site := func(w http.ResponseWriter, _ *http.Request) {
		if asked.Add(1) == 1 {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}
	inWorld(t, Options{}, "", site, func(w *world) {
		w.want(w.get("http://shop.example/a"), 503, "Retry-After: 30")
		w.want(w.get("http://shop.example/b"), 503, "Retry-After: 30")
		w.want(w.get("http://shop.example/a"), 200)
		w.wantVisits("0s /robots.txt", "30s /robots.txt", "30s /a")
	})
}

func TestUpstream(t *testing.T) {
	secret := base64.StdEncoding.EncodeToString([]byte("crawler:hunter2"))
	var asked atomic.Int32
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked.Add(1)
		credentials := r.Header.Get("Proxy-Authorization")
		if credentials != "Basic "+secret || r.Method == http.MethodConnect || r.URL.Path == "/expired" {
			http.Error(w, credentials, http.StatusProxyAuthRequired)
			return
		}
		if r.Host == "denied.example" {
			w.Header().Set("Server", "tinyproxy/1.11.1")
			w.WriteHeader(http.StatusUnauthorized)
		}
		if r.Host == "filtered.example" && r.URL.Path == "/robots.txt" {
			w.Header().Set("Proxy-Status", "egress; error=destination_not_found")
			w.WriteHeader(http.StatusNotFound)
		}
		io.WriteString(w, r.RequestURI)
	}))
	defer upstream.Close()
	address, _ := url.Parse(upstream.URL)
	address.User = url.UserPassword("crawler", "hunter2")
	var log bytes.Buffer
	ask := func(allowPrivate bool, method, target string) string {
		o := Options{Upstream: address, AllowPrivate: allowPrivate, Log: slog.New(slog.NewTextHandler(&log, nil))}
		o.Gate.Fetch.UserAgent = userAgent
		p, err := New(o)
		if err != nil {
			t.Fatal(err)
		}
		defer p.gate.CloseIdleConnections()
		answer := httptest.NewRecorder()
		p.handle(answer, httptest.NewRequest(method, target, nil))
		return fmt.Sprint(answer.Code, " ", answer.Body, answer.Header())
	}
	for _, c := range []struct{ method, target, status, text string }{
		{"GET", "http://shop.example/a|b?c", "200", "http://shop.example/a|b?c"},
		{"GET", "http://shop.example/expired", "502", "proxy_configuration_error"},
		{"GET", "https://shop.example/", "503", "upstream proxy refused, with status 407"},
		{"GET", "http://denied.example/", "503", "upstream proxy refused, with status 401"},
		{"GET", "http://filtered.example/", "503", "upstream proxy refused, with status 404"},
		{"TRACE", "http://shop.example/", "502", "TRACE is not sent"},
	} {
		got := ask(true, c.method, c.target)
		if !strings.HasPrefix(got, c.status) || !strings.Contains(got, c.text) {
			t.Errorf("%v: got %s", c, got)
		}
		if all := got + log.String(); strings.Contains(all, secret) || strings.Contains(all, "hunter2") {
			t.Errorf("%v: the password is in %s", c, all)
		}
	}
	asked.Store(0)
	if got := ask(false, "GET", upstream.URL+"/"); !strings.Contains(got, "--allow-private") || asked.Load() > 0 {
		t.Errorf("a private address got %d requests, and the client %s", asked.Load(), got)
	}
}
