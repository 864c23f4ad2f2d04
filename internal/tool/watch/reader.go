package watch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/robots/robots/internal/crawl/fetch"
	"github.com/robots/robots/internal/crawl/gate"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/tool/page"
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

// openGate has the site's pages and sitemaps asked for one at a time, and as its robots.txt permits.
func (s *survey) openGate() error {
	agent, err := gate.AgentOf(s.client.UserAgent)
	if err != nil {
		return err
	}
	signed := s.signedClient()
	counted := signed
	counted.Timeout = s.timeout()
	counted.Transport = roundTrip(func(req *http.Request) (*http.Response, error) {
		s.requests.Add(1)
		return signed.Transport.RoundTrip(req)
	})
	pace := cmp.Or(s.pace, gate.DefaultMinDelay)
	s.gate = gate.New(gate.Config{
		Fetch: counted, Agent: agent, Once: true, MinDelay: pace, MaxWait: LongestRetry,
		OwnBackoff: true, Backoff: gate.Backoff{First: firstBackoff * pace, Longest: longestBackoff * pace},
		Owns: func(origin weburl.Origin) bool { return s.OwnSite && origin.SameSite(s.site.Origin) },
	})
	s.gate.Seed(s.site.Origin, s.record)
	return nil
}

// signedClient sends a site's password to its own origin alone. A staging site is asked as a stranger would ask.
func (v *visit) signedClient() fetch.Client {
	client, site := v.client, v.site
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

func (s *survey) mustStop() bool {
	return s.failuresInARow >= mostFailures || time.Now().After(s.until)
}

// read asks for one page, and says what hides it.
func (s *survey) read(ctx context.Context, u weburl.URL) (reading, page.Visit) {
	asked := s.site.toFetch(u)
	v := page.Fetch(ctx, s.gate, asked, s.timeout())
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
	case s.OwnSite && !s.site.Staging && got.Cause == "" && u == s.site.pages[0]:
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

func (s *survey) askAsGooglebot(ctx context.Context, u weburl.URL) page.Obstacle {
	client := fetch.Client{Transport: s.gate, UserAgent: s.client.UserAgent, Timeout: s.timeout()}
	o := page.FetchAs(ctx, "Googlebot", client, u).Obstacle(s.engines, time.Now())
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
