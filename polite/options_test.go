package polite_test

import (
	"errors"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/robots/robots"
	"github.com/robots/robots/polite"
)

func TestAFirstProductWithoutAVersionMeetsItsBan(t *testing.T) {
	const header = "FigTree python-requests/2.31"
	for name, options := range map[string][]polite.Option{
		"header alone": nil,
		"a dialect":    {in(robots.Google)},
		"an agent":     {polite.WithAgent(robots.Agent{Name: header})},
	} {
		_, site := newGate(t, serving("User-agent: *\nAllow: /\n\nUser-agent: FigTree\nDisallow: /\n"))
		gate, err := polite.New(header, append(options, polite.WithTransport(site))...)
		if err != nil {
			t.Fatal(err)
		}
		if err := gate.Check(t.Context(), "https://shop.example/"); !errors.Is(err, polite.ErrDisallowed) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestTheFetchTimeoutEndsASilentFetch(t *testing.T) {
	silent := func(req *http.Request) (*http.Response, error) {
		<-req.Context().Done()
		return nil, req.Context().Err()
	}
	for given, want := range map[time.Duration]time.Duration{0: 30 * time.Second, time.Second: time.Second, time.Hour: time.Hour} {
		synctest.Test(t, func(t *testing.T) {
			gate, w := newGate(t, silent, polite.WithFetchTimeout(given))
			err := gate.Check(t.Context(), "https://shop.example/")
			if took := time.Since(w.start); !errors.Is(err, polite.ErrUnreachable) || took != want {
				t.Errorf("given %v: %v after %v, want %v", given, err, took, want)
			}
		})
	}
}

func TestMaxPauseCutsShortARetryAfter(t *testing.T) {
	const asked, seconds = 48 * time.Hour, "172800"
	for given, want := range map[time.Duration]time.Duration{0: 24 * time.Hour, time.Minute: time.Minute, 2 * asked: asked} {
		for _, path := range []string{"/page", "/robots.txt"} {
			synctest.Test(t, func(t *testing.T) {
				gate, w := newGate(t, func(req *http.Request) (*http.Response, error) {
					if req.URL.Path == path {
						return reply(429, "", "Retry-After", seconds)
					}
					return reply(200, "")
				}, polite.WithMaxPause(given))
				var next time.Time
				if outage, ok := errors.AsType[*polite.UnreachableError](get(gate, "https://shop.example/page")); ok {
					next = outage.RetryAt
				} else {
					next, _, _ = gate.Reserve(t.Context(), "https://shop.example/next")
				}
				if pause := next.Sub(w.start); pause != want {
					t.Errorf("given %v, a 429 for %s pauses for %v, want %v", given, path, pause, want)
				}
			})
		}
	}
}
