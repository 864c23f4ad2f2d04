package guard

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/robots/robots/internal/read/weburl"
)

// ErrPrivate is in the error for a request that a Transport kept from a private address.
var ErrPrivate = errors.New("not a public address")

// A Transport keeps requests from private addresses. It judges each address as it is dialled,
// so neither a redirect nor a name that resolves twice can get round it.
type Transport struct {
	// The two keep their connections apart, so that no request gets one that it could not have dialled.
	public, anywhere *http.Transport
	refusal          error
	// sites is nil unless some requests may reach private addresses.
	sites   *sites
	proxied proxiedNames
}

// Base returns a copy of http.DefaultTransport, for its caller to adjust.
func Base() *http.Transport {
	if usual, ok := http.DefaultTransport.(*http.Transport); ok {
		return usual.Clone()
	}
	// The program has put something else there, whose dialling cannot be guarded.
	return &http.Transport{
		Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true,
		MaxIdleConns: 100, IdleConnTimeout: 90 * time.Second, TLSHandshakeTimeout: 10 * time.Second,
	}
}

// PublicOnly returns a Transport like base that reaches no private address. Its errors
// name the option that would allow one.
func PublicOnly(base *http.Transport, option string) *Transport {
	return newTransport(base, fmt.Errorf("refused: %w, which takes %s", ErrPrivate, option))
}

// AsNamed returns a Transport like base that reaches a private address only if the user
// named it, or sites that are themselves private. See NamedBy.
func AsNamed(base *http.Transport) *Transport {
	t := newTransport(base, fmt.Errorf("refused: %w, and a public site led to it: "+
		"if it is yours, give its URL yourself", ErrPrivate))
	t.sites = &sites{private: map[string]bool{}}
	dial := base.DialContext
	if dial == nil {
		dial = (&net.Dialer{Timeout: dialTimeout}).DialContext
	}
	t.anywhere.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if err == nil {
			reached, _ := netip.ParseAddrPort(conn.RemoteAddr().String())
			t.sites.note(address, reached.IsValid() && isPrivate(reached.Addr()))
		}
		return conn, err
	}
	return t
}

const dialTimeout = 30 * time.Second

func newTransport(base *http.Transport, refusal error) *Transport {
	t := &Transport{public: base.Clone(), anywhere: base.Clone(), refusal: refusal}
	t.proxied.lookup = net.DefaultResolver.LookupNetIP
	t.public.Proxy, t.public.DialTLSContext = nil, nil
	t.public.DialContext = (&net.Dialer{Timeout: dialTimeout, Control: t.refusePrivate}).DialContext
	return t
}

func (t *Transport) refusePrivate(_, address string, _ syscall.RawConn) error {
	dialled, err := netip.ParseAddrPort(address)
	if err != nil || isPrivate(dialled.Addr()) {
		return t.refusal
	}
	return nil
}

// RoundTrip implements http.RoundTripper.
func (t *Transport) RoundTrip(req *http.Request) (*http.Response, error) {
	origin := OriginOf(req)
	trusted := t.sites != nil && t.sites.vouch(NamersOf(req), origin)
	if t.usesProxy(req) {
		private := t.proxied.isPrivate(req.Context(), origin.Hostname())
		if private && !trusted {
			if req.Body != nil {
				req.Body.Close()
			}
			return nil, fmt.Errorf("%s: %w", req.URL.Host, t.refusal)
		}
		t.sites.note(origin.Host, private)
		// The proxy is the user's own choice, and mostly has a private address.
		return t.anywhere.RoundTrip(req)
	}
	if trusted {
		return t.anywhere.RoundTrip(req)
	}
	resp, err := t.public.RoundTrip(req)
	if err == nil {
		t.sites.note(origin.Host, false)
	}
	return resp, err
}

// usesProxy is true of a faulty setting too, which must fail the request and not be passed by.
func (t *Transport) usesProxy(req *http.Request) bool {
	if t.anywhere.Proxy == nil {
		return false
	}
	proxy, err := t.anywhere.Proxy(req)
	return proxy != nil || err != nil
}

// CloseIdleConnections is that of http.Transport.
func (t *Transport) CloseIdleConnections() {
	t.public.CloseIdleConnections()
	t.anywhere.CloseIdleConnections()
}

// sites knows of each host that has been reached whether it is private.
type sites struct {
	mu      sync.Mutex
	private map[string]bool
}

func nameOf(host string) string { return strings.ToLower(weburl.Origin{Host: host}.Hostname()) }

// note keeps a host public once it has been so, or a stranger could gain trust by a change of DNS.
func (s *sites) note(host string, private bool) {
	if s == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	name := nameOf(host)
	was, known := s.private[name]
	s.private[name] = private && (was || !known)
}

// vouch reports whether all the sites that led to target are private. One that has yet to
// answer has named nothing, and vouches only for other spellings of itself.
func (s *sites) vouch(namers []weburl.Origin, target weburl.Origin) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, namer := range namers {
		private, known := s.private[nameOf(namer.Host)]
		if !private && (known || !namer.SameSite(target)) {
			return false
		}
	}
	return true
}

// proxiedNames judges the hosts that a proxy will dial, as well as that can be done from here.
type proxiedNames struct {
	lookup func(ctx context.Context, network, host string) ([]netip.Addr, error)

	mu      sync.Mutex
	private map[string]bool
	since   time.Time
}

// isPrivate leaves a name that does not resolve to the proxy: behind one, public names often do not.
func (p *proxiedNames) isPrivate(ctx context.Context, name string) bool {
	const patience, memory = 2 * time.Second, 5 * time.Minute
	if address, err := netip.ParseAddr(strings.Trim(name, "[]")); err == nil {
		return isPrivate(address)
	}
	if isLocalName(name) {
		return true
	}
	p.mu.Lock()
	if time.Since(p.since) > memory {
		p.private, p.since = map[string]bool{}, time.Now()
	}
	private, known := p.private[name]
	p.mu.Unlock()
	if known {
		return private
	}
	// A caller who gives up must not have the name remembered as one that does not resolve.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	addresses, _ := p.lookup(ctx, "ip", name)
	private = slices.ContainsFunc(addresses, isPrivate)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.private[name] = private
	return private
}
