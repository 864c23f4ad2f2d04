package watch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/robots/robots/internal/crawl/fetch"
	"github.com/robots/robots/internal/crawl/gate"
	"github.com/robots/robots/internal/crawl/store"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/tool/page"
	"github.com/robots/robots/internal/verdict/crawlers"
)

const (
	// usualRequests is where a pass stops taking up more of a site's sample, redirects included.
	usualRequests = 29
	// fewestSampled are read however many requests the site's own pages took.
	fewestSampled = 8
	// longestReading is where a pass stops, for a site that is slow or asks for a long delay.
	longestReading = 5 * time.Minute
	// mostFailures is how many pages in a row may get no answer, a 429 or a 503, before the server is left alone.
	mostFailures = 5
	// A failing server is asked more slowly, by these multiples of the usual pace.
	firstBackoff, longestBackoff = 5, 20
)

// A reader asks for one site's pages and sitemaps, one at a time and as its robots.txt permits.
type reader struct {
	site    Site
	client  fetch.Client
	gate    *gate.Gate
	engines []crawlers.Crawler
	ownSite bool

	until          time.Time
	requests       atomic.Int64
	failuresInARow int
}

func (r *run) newReader(site Site, record store.Record) (*reader, error) {
	agent, err := gate.AgentOf(r.client.UserAgent)
	if err != nil {
		return nil, err
	}
	rd := &reader{site: site, client: r.clientOf(site), ownSite: r.OwnSite, until: time.Now().Add(longestReading)}
	rd.client.Timeout = cmp.Or(rd.client.Timeout, fetch.DefaultTimeout)
	rd.engines = page.Engines()
	counted := rd.client
	counted.Transport = roundTrip(func(req *http.Request) (*http.Response, error) {
		rd.requests.Add(1)
		return rd.client.Transport.RoundTrip(req)
	})
	pace := cmp.Or(r.pace, gate.DefaultMinDelay)
	rd.gate = gate.New(gate.Config{
		Fetch: counted, Agent: agent, Once: true, MinDelay: pace, MaxWait: LongestRetry,
		OwnBackoff: true, Backoff: gate.Backoff{First: firstBackoff * pace, Longest: longestBackoff * pace},
		Owns: func(origin weburl.Origin) bool { return r.OwnSite && origin.SameSite(site.Origin) },
	})
	rd.gate.Seed(site.Origin, record)
	return rd, nil
}

// clientOf sends a site's password to its own origin alone. A staging site is asked as a stranger would ask.
func (r *run) clientOf(site Site) fetch.Client {
	client := r.client
	if site.login == nil || site.Staging {
		return client
	}
	signed := http.Request{Header: http.Header{}}
	password, _ := site.login.Password()
	signed.SetBasicAuth(site.login.Username(), password)
	client.Transport = fetch.Private{
		RoundTripper: client.Transport, Header: signed.Header, Origins: map[weburl.Origin]bool{site.Origin: true},
	}
	return client
}

type roundTrip func(*http.Request) (*http.Response, error)

func (f roundTrip) RoundTrip(req *http.Request) (*http.Response, error) { return f(req) }

// A reading is what was learnt of one page.
type reading struct {
	url weburl.URL
	page.Obstacle
	status int
	// landing is where its redirects end.
	landing weburl.URL
	// destination is the page that a visitor ends up on.
	destination weburl.URL
	// posed is set if the obstacle was met only under a search engine's name.
	posed bool
	// passing is set if a second look did not find the obstacle.
	passing bool
}

func (rd *reader) mustStop() bool {
	return rd.failuresInARow >= mostFailures || time.Now().After(rd.until)
}

// read asks for one page, and says what hides it.
func (s *survey) read(ctx context.Context, u weburl.URL) (reading, page.Visit) {
	asked := s.site.toFetch(u)
	v := page.Fetch(ctx, s.gate, asked, s.client.Timeout)
	got := reading{url: u, Obstacle: v.Obstacle(s.engines, time.Now()), status: v.Last().Status}
	got.landing, got.destination = plain(v.Last().URL), plain(v.Destination())
	// A 429 speaks of this client's pace, and not of the page.
	if got.Cause == page.Status && got.status == http.StatusTooManyRequests || errors.Is(v.Err, gate.ErrUnreachable) {
		got.Cause = page.Unread
	}
	silent := got.Cause == page.Status && got.status == 0
	if silent || gate.Limits(got.status) {
		s.failuresInARow++
	} else {
		s.failuresInARow = 0
	}
	governed := got.landing.Origin == s.site.Origin || got.landing.Origin == s.fileOrigin
	switch {
	case got.landing != asked && governed && s.anyEngineMay(u) && !s.anyEngineMay(got.landing):
		detail := "a redirect to " + got.destination.String() + ", which robots.txt blocks"
		got.Obstacle = page.Obstacle{Cause: page.Status, Detail: detail}
	case silent:
		got.Detail = "no answer"
	case s.ownSite && !s.site.Staging && got.Cause == "" && u == s.site.pages[0]:
		got.Obstacle = s.askAsGooglebot(ctx, u)
		got.posed = got.Cause != ""
	}
	if got.destination == asked {
		got.destination = u
	}
	if asked != u { // a redirect, a canonical link or an error may repeat the query
		got.Detail = hideQueries(got.Detail)
		if got.destination != u {
			got.destination.Target = hideQueries(got.destination.Target)
		}
	}
	return got, v
}

func (rd *reader) askAsGooglebot(ctx context.Context, u weburl.URL) page.Obstacle {
	client := fetch.Client{Transport: rd.gate, UserAgent: rd.client.UserAgent, Timeout: rd.client.Timeout}
	o := page.FetchAs(ctx, "Googlebot", client, u).Obstacle(rd.engines, time.Now())
	if o.Cause == page.Status || o.Cause == page.Firewall {
		return page.Obstacle{Cause: page.Firewall, Detail: fmt.Sprintf("%s, when asked as Googlebot", o.Detail)}
	}
	return o
}

// plain gives a page one spelling.
func plain(u weburl.URL) weburl.URL {
	target, _, _ := strings.Cut(u.Target, "#")
	u.Target = "/" + strings.TrimPrefix(target, "/")
	return u
}
