// Package polite makes a crawler obey robots.txt with one line:
//
//	gate, err := polite.New("ShopBot/1.0 (+https://shop.example/bot)")
//	client := &http.Client{Transport: gate}
//
// The client then fetches and caches each origin's robots.txt, refuses what it
// disallows, and spaces requests as it asks. It keeps off private addresses, wherever
// a redirect or a link may point: see [WithPrivateAddresses].
package polite

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/crawl/fetch"
	"github.com/robots/robots/internal/crawl/gate"
	"github.com/robots/robots/internal/crawl/guard"
	"github.com/robots/robots/internal/engine/convert"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/read/weburl"
)

// A Gate stands between one crawler and the web. It is safe for concurrent use,
// and needs no closing. Share one among all of a crawler's clients.
type Gate struct{ inner *gate.Gate }

// New returns a Gate for the crawler that sends userAgent as its User-Agent
// header. If the agents catalogue knows the header, the crawler gets that entry's name,
// fallbacks and dialect. Otherwise the name that it looks for in robots.txt is the
// product after "compatible;", or else the first. Where that is a browser's, it is
// a name further on that is plainly a crawler's, as in "Mozilla/5.0 (X11) ShopBot/1.0".
//
// New refuses a header whose only name is Mozilla unless [WithAgent] gives the
// name, since such a crawler would miss its own ban.
func New(userAgent string, opts ...Option) (*Gate, error) {
	if strings.TrimSpace(userAgent) == "" || !httpguts.ValidHeaderFieldValue(userAgent) {
		return nil, fmt.Errorf("polite: %q cannot be sent as a User-Agent header", userAgent)
	}
	own, nameless := gate.AgentOf(userAgent)
	config := gate.Config{
		Fetch: fetch.Client{UserAgent: userAgent}, Agent: own, MinDelay: gate.DefaultMinDelay, Refuse: publicError,
	}
	for _, opt := range opts {
		opt(&config)
	}
	if config.Agent.Name == "" {
		config.Agent.Name = own.Name
		config.Agent.Fallbacks = append(dialect.HeaderFallbacks(userAgent), config.Agent.Fallbacks...)
	}
	if config.Agent.Name != own.Name {
		own, nameless = gate.AgentOf(config.Agent.Name)
		// Left whole, a header would be cut to its first product, which may be Mozilla.
		if strings.ContainsAny(config.Agent.Name, "/(") {
			config.Agent.Name = own.Name
		}
	}
	if nameless != nil {
		return nil, fmt.Errorf("polite: %w, or use WithAgent", nameless)
	}
	shortest := min(config.MinDelay, config.MaxWait, config.MaxPause, config.Backoff.First, config.Backoff.Longest,
		config.Fetch.Timeout)
	if config.CacheSize < 0 || config.InFlight < 0 || shortest < 0 {
		return nil, errors.New("polite: an option was given a negative size or duration")
	}
	if config.Purpose != "" {
		purpose, err := dialect.ParsePurpose(string(config.Purpose))
		if err != nil {
			return nil, fmt.Errorf("polite: %w", err)
		}
		config.Purpose = purpose
	}
	if config.Fetch.Transport == nil && !config.PrivateAddresses {
		config.Fetch.Transport = guard.PublicOnly(guard.Base(), "polite.WithPrivateAddresses()")
	}
	return &Gate{gate.New(config)}, nil
}

// RoundTrip waits as [Gate.Wait] does, sends the request, and slows down
// after a 429 or 503, or repeated answers of 500, 502 or 504. An http.Client calls it for each
// hop of a redirect, so each is checked. A request without a User-Agent header gets the Gate's,
// and . and .. in its path are resolved before it is judged and sent.
func (g *Gate) RoundTrip(req *http.Request) (*http.Response, error) {
	return g.inner.RoundTrip(req)
}

// CloseIdleConnections passes [http.Client.CloseIdleConnections] on to the
// transport beneath.
func (g *Gate) CloseIdleConnections() {
	g.inner.CloseIdleConnections()
}

// Check returns nil if the crawler may fetch url, an absolute URL. Otherwise it
// returns a [*DisallowedError], an [*UnreachableError], a [*RefusedError], the error
// of ctx, or what is wrong with url. It fetches robots.txt if need be, but takes no turn.
func (g *Gate) Check(ctx context.Context, url string) error {
	return g.inner.Check(ctx, url)
}

// Wait is [Gate.Check], and then sleeps until it is the caller's turn at the
// host. If the turn would come after the deadline of ctx or after [WithMaxWait],
// it returns a [*TooSoonError] at once and takes no turn. Nor does a caller
// whose ctx ends while it sleeps.
func (g *Gate) Wait(ctx context.Context, url string) error {
	return g.inner.Wait(ctx, url)
}

// Reserve is [Gate.Check], and then books the host's next turn without sleeping.
// It returns when that is, or a [*TooSoonError] if it is past [WithMaxWait].
//
// The next request or [Gate.Wait] for url uses that turn, and takes a last look at
// pauses and delays. Until then, cancel gives the turn back. It is never nil.
func (g *Gate) Reserve(ctx context.Context, url string) (at time.Time, cancel func(), err error) {
	return g.inner.Reserve(ctx, url)
}

// Resume ends the pause of url's host, for the whole fleet if there is one.
func (g *Gate) Resume(ctx context.Context, url string) error {
	u, err := weburl.ParseAbsolute(url)
	if err == nil {
		g.inner.Resume(ctx, u.Origin)
	}
	return err
}

// Policy returns what binds the crawler at url's origin now: its rules, delay and
// signals. It fetches robots.txt if need be. Where the server gave no file, the
// policy is that of [robots.ParseResponse]: so an outage is no error here, but a
// policy that blocks everything, for the reason "unreachable".
func (g *Gate) Policy(ctx context.Context, url string) (*robots.Policy, error) {
	policy, err := g.inner.Policy(ctx, url)
	if err != nil {
		return nil, err
	}
	public := new(robots.Policy)
	*convert.Policy(public) = *policy
	return public, nil
}

// Observe tells the Gate how a server answered a request for url that did not go
// through [Gate.RoundTrip], so that a host that is overloaded or failing is slowed.
func (g *Gate) Observe(ctx context.Context, url string, status int, header http.Header) {
	if u, err := weburl.ParseAbsolute(url); err == nil {
		g.inner.Observe(ctx, u.Origin, status, header)
	}
}

// Sitemaps returns what [robots.File.Sitemaps] does for the robots.txt of url's origin.
func (g *Gate) Sitemaps(ctx context.Context, url string) ([]string, error) {
	return g.inner.Sitemaps(ctx, url)
}
