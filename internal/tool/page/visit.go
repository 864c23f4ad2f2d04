package page

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/robots/robots/internal/crawl/codings"
	"github.com/robots/robots/internal/crawl/fetch"
	"github.com/robots/robots/internal/crawl/guard"
	"github.com/robots/robots/internal/crawl/unseen"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/read/htmlpage"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/verdict"
	"github.com/robots/robots/internal/verdict/source"
)

// MaxRedirects is the most that are followed to reach a page.
const MaxRedirects = 10

// A Visit is a page and the way to it.
type Visit struct {
	// Hops ends at the page. It is empty for a file that has no address.
	Hops []Hop
	// Page is nil if it could not be had, and Err then says why.
	Page *htmlpage.Page
	Err  error

	// reservation is zero until readReservation finds one.
	reservation dialect.Usage
	// hiddenPage and hiddenReservation say what came in place of the page and of TDMRep's file.
	hiddenPage, hiddenReservation string
}

// A Hop is a URL that a crawler must request on its way.
type Hop struct {
	URL weburl.URL
	// Status is 0 if the URL was not fetched.
	Status int
	// Site is the robots.txt that governs URL. govern fills it in.
	Site verdict.Site
}

// Fetch follows u to its page. The transport bounds the wait for a header, and
// timeout the reading of the body.
func Fetch(ctx context.Context, transport http.RoundTripper, u weburl.URL, timeout time.Duration) Visit {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var v Visit
	for {
		v.Hops = append(v.Hops, Hop{URL: u})
		resp, err := get(ctx, transport, u)
		if err != nil {
			v.Err = err
			return v
		}
		v.Hops[len(v.Hops)-1].Status = resp.StatusCode
		if !isRedirect(resp) {
			timer := time.AfterFunc(timeout, func() { cancel(fmt.Errorf("the page did not end within %v", timeout)) })
			v.read(resp)
			timer.Stop()
			resp.Body.Close()
			return v
		}
		resp.Body.Close()
		if len(v.Hops) > MaxRedirects {
			v.Err = fmt.Errorf("more than %d redirects", MaxRedirects)
			return v
		}
		u, v.Err = redirect(u, resp.Header.Get("Location"))
		if v.Err != nil {
			return v
		}
		if slices.ContainsFunc(v.Hops, func(h Hop) bool { return h.URL == u }) {
			v.Err = errors.New("its redirects go round in a loop")
			return v
		}
		ctx = fetch.Redirected(ctx, v.Last().URL.String(), u.String())
	}
}

// FetchAs is Fetch under a crawler's name. The client's own name is sent too, so that logs do not mislead.
func FetchAs(ctx context.Context, crawler string, client fetch.Client, u weburl.URL) Visit {
	client.UserAgent = fmt.Sprintf("Mozilla/5.0 (compatible; %s/2.1) %s", crawler, client.UserAgent)
	return Fetch(ctx, client, u, client.Timeout)
}

// read takes in the last answer. A firewall's challenge has tags of its own, which are not the page's.
func (v *Visit) read(resp *http.Response) {
	var body []byte
	if htmlpage.MayHoldTags(resp.Header) {
		body, v.Err = io.ReadAll(io.LimitReader(resp.Body, htmlpage.MaxSize+1))
	}
	// Only gzip is asked for, but a host of files that were packed beforehand sends them as they are.
	if plain, err := fetch.Decode(resp.Header, body, htmlpage.MaxSize+1, codings.Browser); err == nil {
		body = plain
	}
	if v.Err == nil {
		v.Page, v.Err = htmlpage.Read(bytes.NewReader(body), resp.Header)
	}
	start := body[:min(len(body), unseen.MaxPage)]
	answer := unseen.Of(resp.StatusCode, unseen.Problem(resp.StatusCode, resp.Header, start, nil))
	if answer == nil {
		return
	}
	v.hiddenPage = answer.Problem
	if answer.HidesStatus() {
		v.Page, v.Err = nil, fmt.Errorf("the page was not seen (%s): %s", answer.Problem, answer.Remedy())
	}
}

// govern gives each hop the robots.txt of its origin, and returns those files'
// warnings. A file that is given stands for that of the first origin.
func (v Visit) govern(
	ctx context.Context, sites verdict.Supplier, given *source.Source,
) (warnings []string, err error) {
	known := map[weburl.Origin]verdict.Site{}
	if given != nil {
		known[v.Hops[0].URL.Origin] = verdict.SiteOf(given)
	}
	for i, hop := range v.Hops {
		origin := hop.URL.Origin
		if _, ok := known[origin]; !ok {
			known[origin], err = sites.At(ctx, origin)
			if err != nil {
				return nil, err
			}
			warnings = append(warnings, known[origin].Warnings()...)
		}
		v.Hops[i].Site = known[origin]
		ctx = guard.NamedBy(ctx, origin)
	}
	return warnings, nil
}

// get requests u as it is written, even where net/url would reject or rewrite
// it, so that the URL fetched is the URL judged.
func get(ctx context.Context, transport http.RoundTripper, u weburl.URL) (*http.Response, error) {
	target, _, _ := strings.Cut(dialect.Encode(u.Target), "#")
	target = "/" + strings.TrimPrefix(target, "/")
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, u.Origin.String(), nil)
	if err != nil {
		return nil, err
	}
	if parsed, err := req.URL.Parse(u.Origin.String() + target); err == nil && parsed.RequestURI() == target {
		req.URL = parsed
	} else {
		req.URL.Opaque = "//" + u.Origin.Host + target
	}
	return transport.RoundTrip(req)
}

func isRedirect(resp *http.Response) bool {
	return slices.Contains([]int{301, 302, 303, 307, 308}, resp.StatusCode) && resp.Header.Get("Location") != ""
}

func redirect(from weburl.URL, location string) (weburl.URL, error) {
	if len(location) > weburl.MaxLength {
		return weburl.URL{}, fmt.Errorf("bad redirect: %w", weburl.ErrTooLong)
	}
	if to, ok := fetch.Resolve(from.String(), location); ok {
		return weburl.ParseAbsolute(to)
	}
	return weburl.URL{}, fmt.Errorf("it redirects to %.200q, which is no http or https URL", location)
}

// Last returns the hop at which the visit ended, or the zero Hop.
func (v Visit) Last() Hop {
	if len(v.Hops) == 0 {
		return Hop{}
	}
	return v.Hops[len(v.Hops)-1]
}
