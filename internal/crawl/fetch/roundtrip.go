package fetch

import (
	"cmp"
	"net/http"
	"time"

	"github.com/robots/robots/internal/engine/dialect"
)

// RoundTrip sends any request under the client's name, and asks no robots.txt.
func (c Client) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.Header.Get("User-Agent") == "" && c.UserAgent != "" {
		req = req.Clone(req.Context())
		if req.Header == nil {
			req.Header = http.Header{}
		}
		req.Header.Set("User-Agent", c.UserAgent)
	}
	host := req.URL.Hostname()
	if address := AddressOf(req.Context(), req.URL.Host); address != "" {
		req = req.Clone(req.Context())
		req.Host, req.URL.Host = req.URL.Host, address
	}
	resp, err := cmp.Or(c.Transport, http.DefaultTransport).RoundTrip(req)
	if err != nil {
		err = explainHandshake(host, err)
	}
	return resp, err
}

// Insistent asks again for a robots.txt that was only rate-limited. A crawler can come
// back later, but a command that a person waits for has only the one run.
type Insistent struct{ http.RoundTripper }

// RoundTrip implements http.RoundTripper.
func (t Insistent) RoundTrip(req *http.Request) (*http.Response, error) {
	const tries, longest = 4, 5 * time.Second
	for try, wait := 1, 500*time.Millisecond; ; try, wait = try+1, 2*wait {
		resp, err := t.RoundTripper.RoundTrip(req)
		if err != nil || resp.StatusCode != http.StatusTooManyRequests || req.URL.Path != dialect.RobotsTxt {
			return resp, err
		}
		wait = max(wait, RetryAfter(resp.StatusCode, resp.Header))
		if try == tries || wait > longest {
			return resp, nil
		}
		select {
		case <-req.Context().Done():
			return resp, nil
		case <-time.After(wait):
			resp.Body.Close()
		}
	}
}
