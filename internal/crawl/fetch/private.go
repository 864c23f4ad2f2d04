package fetch

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/robots/robots/internal/crawl/guard"
	"github.com/robots/robots/internal/read/weburl"
)

// Private adds headers that may hold a secret, such as a staging site's password, to the
// requests for some origins. It belongs beneath whatever follows redirects, and so sees each hop.
type Private struct {
	http.RoundTripper
	Header  http.Header
	Origins map[weburl.Origin]bool
}

// RoundTrip implements http.RoundTripper.
func (t Private) RoundTrip(req *http.Request) (*http.Response, error) {
	if !t.Origins[guard.OriginOf(req)] || hasStrayed(req) {
		return t.RoundTripper.RoundTrip(req)
	}
	// On a copy, or http.Client would carry the headers over to the next hop.
	sent := req.Clone(req.Context())
	for name, values := range t.Header {
		sent.Header[name] = values
	}
	if host := t.Header.Get("Host"); host != "" {
		sent.Host = host
	}
	resp, err := t.RoundTripper.RoundTrip(sent)
	if err == nil {
		resp.Request = req
	}
	return resp, err
}

type strayedKey struct{}

// Redirected returns the context for the hop from one URL to the next. Once a chain has left
// its origin it gets no private header, even if it comes back: a stranger then chose the URL.
func Redirected(ctx context.Context, from, to string) context.Context {
	a, _ := weburl.Parse(from)
	b, _ := weburl.Parse(to)
	ctx = guard.NamedBy(ctx, a.Origin)
	if a.Origin == b.Origin {
		return ctx
	}
	return context.WithValue(ctx, strayedKey{}, true)
}

func hasStrayed(req *http.Request) bool {
	// http.Client keeps its chain in the request.
	for hop := req.Response; hop != nil && hop.Request != nil; hop = hop.Request.Response {
		if guard.OriginOf(hop.Request) != guard.OriginOf(req) {
			return true
		}
	}
	return req.Context().Value(strayedKey{}) != nil
}

// ParseField reads a header as people type it, 'Name: value'. Its errors never hold the value.
func ParseField(line string) (name, value string, err error) {
	name, value, found := strings.Cut(line, ":")
	name, value = http.CanonicalHeaderKey(strings.TrimSpace(name)), strings.TrimSpace(value)
	switch {
	case !found || !httpguts.ValidHeaderFieldName(name):
		return "", "", errors.New("write it as 'Name: value'")
	case !httpguts.ValidHeaderFieldValue(value):
		return "", "", fmt.Errorf("the value of %s holds a line break or another control character", name)
	}
	return name, value, nil
}
