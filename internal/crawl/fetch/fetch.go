// Package fetch downloads one robots.txt in bounded time and memory. What the
// answer means to a crawler is the dialect's business.
package fetch

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/robots/robots/internal/crawl/unseen"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/syntax"
)

// DefaultTimeout bounds a whole download, redirects and body included.
const DefaultTimeout = 30 * time.Second

// A Client downloads robots.txt files. Its zero fields mean the defaults.
type Client struct {
	Transport http.RoundTripper
	UserAgent string
	Timeout   time.Duration
	// Overhang is how much to read past the size limit, beyond the one byte
	// that shows a file to be too large.
	Overhang int
}

// Validators make a request conditional.
type Validators struct{ ETag, LastModified string }

// A Response is the end of a download.
type Response struct {
	// Status is 0 if there was no complete answer, and Err then says why. It is
	// a redirect's if that could not be followed.
	Status int
	Err    error
	Header http.Header
	// Body is read only after a 2xx status.
	Body []byte
	// ErrorPage is the start of what no crawler reads, and a browser shows.
	ErrorPage []byte
	// Hops are the URLs that redirects led to.
	Hops []string
}

// Get downloads address.
func (c Client) Get(ctx context.Context, address string, have Validators) Response {
	timeout := cmp.Or(c.Timeout, DefaultTimeout)
	ctx, cancel := WithClock(ctx, timeout)
	defer cancel()
	var r Response
	if err := c.follow(ctx, address, have, &r); err != nil {
		r.Status, r.Body, r.Err = 0, nil, cmp.Or(context.Cause(ctx), err)
	}
	return r
}

// follow takes the hops itself, since http.Client turns a bad Location into a
// failure where crawlers take it for a missing file.
func (c Client) follow(ctx context.Context, address string, have Validators, r *Response) error {
	for {
		resp, err := c.request(ctx, address, have)
		if err != nil {
			return err
		}
		r.Status, r.Header = resp.StatusCode, resp.Header
		if r.Status/100 == 2 {
			r.Body, err = readBody(resp, syntax.MaxSize+1+c.Overhang)
		} else if r.Status >= 400 {
			r.ErrorPage = readErrorPage(resp)
		}
		resp.Body.Close()
		next, ok := Redirect(address, resp)
		if !ok || len(r.Hops) == dialect.MaxRedirects {
			return err
		}
		ctx = Redirected(ctx, address, next)
		// A validator belongs to one URL: a 304 from another would keep the old rules for good.
		address, have, r.Hops = next, Validators{}, append(r.Hops, next)
	}
}

// readErrorPage waits only briefly, since the status stands even if the page never comes.
func readErrorPage(resp *http.Response) []byte {
	const patience = 2 * time.Second
	timer := time.AfterFunc(patience, func() { resp.Body.Close() })
	defer timer.Stop()
	page, _ := readBody(resp, unseen.MaxPage)
	return page
}

func (c Client) request(ctx context.Context, address string, have Validators) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	for name, value := range map[string]string{
		// Left to ask by itself, net/http would undo the first coding and hide any others.
		"Accept-Encoding":   "gzip",
		"User-Agent":        c.UserAgent,
		"If-None-Match":     have.ETag,
		"If-Modified-Since": have.LastModified,
	} {
		if value != "" {
			req.Header.Set(name, value)
		}
	}
	resp, err := c.RoundTrip(req)
	if err == nil && resp.Body == nil {
		resp.Body = http.NoBody // as http.Client allows of a RoundTripper
	}
	return resp, err
}

// Failed reports whether the answer says nothing about the file.
func (r Response) Failed() bool { return dialect.Failed(r.Status) || r.hidden() != "" }

// Unseen returns nil unless the answer was kept from this client.
func (r Response) Unseen() *unseen.Answer { return unseen.Of(r.Status, r.hidden()) }

func (r Response) hidden() string {
	body := r.Body
	if r.Status/100 != 2 {
		body = r.ErrorPage
	}
	return unseen.Problem(r.Status, r.Header, body, r.Err)
}

// Problem says in a few words what the server did, if it gave no file.
func (r Response) Problem() string {
	if problem := r.hidden(); problem != "" {
		return problem
	}
	if r.Err != nil {
		return r.Err.Error()
	}
	return StatusProblem(r.Status, len(r.Hops))
}

// StatusProblem is the Problem of an answer that came after so many redirects.
func StatusProblem(status, redirects int) string {
	switch status / 100 {
	case 2:
		return ""
	case 3:
		return fmt.Sprintf("its redirects lead nowhere after %d hops", redirects)
	}
	return unseen.StatusWords(status)
}
