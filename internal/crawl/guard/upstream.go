package guard

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strings"
)

// Outward returns the transport of the service or the proxy. It changes base, so that every request
// leaves by way of upstream, unless that is nil.
func Outward(base *http.Transport, upstream *url.URL, allowPrivate bool) http.RoundTripper {
	if upstream != nil {
		base.Proxy, base.OnProxyConnectResponse = http.ProxyURL(upstream), checkTunnel
	}
	var transport http.RoundTripper = base
	if !allowPrivate {
		transport = PublicOnly(base, "--allow-private")
	}
	if upstream == nil {
		return transport
	}
	return throughUpstream{transport}
}

// upstreamError keeps the proxy's own words, which might quote its password, out of errors.
func upstreamError(status int) error {
	if status >= http.StatusInternalServerError {
		return fmt.Errorf("the upstream proxy could not reach it (status %d)", status)
	}
	// This has the shape of net/http's error for a proxy that cannot be reached, for which no site is blamed.
	err := fmt.Errorf("the upstream proxy refused, with status %d: check its user, password and rules", status)
	return &net.OpError{Op: "proxyconnect", Net: "tcp", Err: err}
}

func checkTunnel(_ context.Context, _ *url.URL, _ *http.Request, resp *http.Response) error {
	if resp.StatusCode != http.StatusOK {
		return upstreamError(resp.StatusCode)
	}
	return nil
}

type throughUpstream struct{ next http.RoundTripper }

func (t throughUpstream) RoundTrip(req *http.Request) (*http.Response, error) {
	if strings.EqualFold(req.Method, http.MethodTrace) {
		if req.Body != nil {
			req.Body.Close()
		}
		return nil, errors.New("TRACE is not sent, since the upstream proxy might echo its password")
	}
	// A proxy needs the whole URL, and net/http sends an opaque path as it stands.
	if path := req.URL.Opaque; req.URL.Scheme == "http" && path != "" && !strings.HasPrefix(path, "//") {
		req = req.Clone(req.Context())
		req.URL.Opaque = "//" + req.URL.Host + path
	}
	resp, err := t.next.RoundTrip(req)
	if err == nil && isUpstreamsOwn(req, resp) {
		resp.Body.Close()
		return nil, upstreamError(resp.StatusCode)
	}
	return resp, err
}

// isUpstreamsOwn reports whether an error is marked as the proxy's. Taken for the site's, a 4xx for
// robots.txt would allow every URL.
func isUpstreamsOwn(req *http.Request, resp *http.Response) bool {
	switch status := resp.StatusCode; {
	case status == http.StatusProxyAuthRequired:
		return true
	case status < http.StatusBadRequest, req.URL.Scheme == "https": // no proxy can answer inside a tunnel
		return false
	case status == http.StatusTooManyRequests, status == http.StatusServiceUnavailable:
		return false // whoever asks for a pause must get it
	}
	// tinyproxy and Squid send no Proxy-Status, and have marks of their own.
	isRefusal := resp.StatusCode == http.StatusUnauthorized || resp.StatusCode == http.StatusForbidden
	isMarked := strings.HasPrefix(resp.Header.Get("Server"), "tinyproxy") || resp.Header.Get("X-Squid-Error") != ""
	return isRefusal && isMarked || nearestProxyFailed(resp.Header)
}

var (
	quotedString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
	errorInLast  = regexp.MustCompile(`; *error=[^,]*$`)
)

// nearestProxyFailed reads Proxy-Status (RFC 9209), a list whose last member is the proxy nearest to us.
func nearestProxyFailed(header http.Header) bool {
	list := strings.Join(header.Values("Proxy-Status"), ",")
	return errorInLast.MatchString(quotedString.ReplaceAllString(list, `""`))
}

func (t throughUpstream) CloseIdleConnections() {
	(&http.Client{Transport: t.next}).CloseIdleConnections()
}
