// Package weburl splits a URL into its origin and the rest, of which it rewrites
// only dot segments. net/url cannot be used for that: it rejects /100%/a and turns
// /a%2fb/ü into another path.
package weburl

import (
	"errors"
	"fmt"
	"net/netip"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"

	"github.com/robots/robots/internal/engine/dialect"
)

// MaxLength is the longest URL that the command, the service and the Gate take.
const MaxLength = 16 << 10

// ErrTooLong reports a URL over MaxLength.
var ErrTooLong = fmt.Errorf("the URL is longer than the limit of %d KiB", MaxLength>>10)

// An Origin is what one robots.txt governs, in one spelling: lower case,
// punycode, and no default port. The zero Origin belongs to a bare path.
type Origin struct {
	Scheme string
	// Host has its port, if that is not the scheme's own.
	Host string
}

func (o Origin) String() string { return o.Scheme + "://" + o.Host }

// Hostname returns the host without its port.
func (o Origin) Hostname() string {
	name, _ := splitPort(o.Host)
	return name
}

// Twins returns the other origins that are the SameSite, the likeliest first.
func (o Origin) Twins() []Origin {
	scheme := map[string]string{"http": "https", "https": "http"}[o.Scheme]
	host, hadWWW := strings.CutPrefix(o.Host, "www.")
	if !hadWWW {
		host = "www." + host
	}
	return []Origin{{scheme, o.Host}, {o.Scheme, host}, {scheme, host}}
}

// A URL is an origin and the path, query and fragment. Those are as written, but for dot segments.
type URL struct {
	Origin Origin
	Target string
}

// String always gives an absolute URL, so that no dialect takes the path //a
// for a host.
func (u URL) String() string {
	if u.Origin.Host == "" {
		return "http://localhost" + u.Target
	}
	return u.Origin.Scheme + "://" + u.Origin.Host + u.Target
}

// Path returns the target without its query.
func (u URL) Path() string {
	path, _, _ := strings.Cut(u.Target, "?")
	return path
}

// Sent returns u for the matcher: escaped as a crawler would send it, and in the
// shortest form that every dialect reads rightly.
func (u URL) Sent() string {
	if strings.HasPrefix(u.Target, "/") && !strings.HasPrefix(u.Target, "//") {
		return dialect.Encode(u.Target)
	}
	return dialect.Encode(u.String())
}

// IsWeb reports whether s starts like an http or https URL.
func IsWeb(s string) bool { return schemeOf(s) != "" }

func schemeOf(s string) string {
	switch {
	case len(s) >= len("https://") && s[5:8] == "://" && (s[:5] == "https" || strings.EqualFold(s[:5], "https")):
		return "https"
	case len(s) >= len("http://") && s[4:7] == "://" && strings.EqualFold(s[:4], "http"):
		return "http"
	}
	return ""
}

// Parse reads an http or https URL, or a path.
func Parse(s string) (URL, error) {
	scheme := schemeOf(s)
	switch {
	case len(s) > MaxLength:
		return URL{}, ErrTooLong
	case strings.HasPrefix(s, "/"):
		return URL{Target: WithoutDots(s)}, nil
	case scheme == "":
		return URL{}, errors.New("not a URL: start it with https:// or http://, or with / for a path")
	}
	rest := s[len(scheme)+len("://"):]
	end := plainLength(rest)
	if end > 0 && end < len(rest) && rest[end] == '/' {
		return URL{Origin{scheme, rest[:end]}, WithoutDots(rest[end:])}, nil
	}
	end = strings.IndexAny(rest, "/?#")
	if end < 0 {
		end = len(rest)
	}
	origin, err := NewOrigin(scheme, rest[strings.LastIndexByte(rest[:end], '@')+1:end])
	return URL{origin, WithoutDots(rest[end:])}, err
}

// ParseAbsolute is Parse for callers that need an origin.
func ParseAbsolute(s string) (URL, error) {
	if len(s) <= MaxLength && !IsWeb(s) {
		return URL{}, errors.New("not an absolute URL: start it with https:// or http://")
	}
	return Parse(s)
}

// ParseSite is ParseAbsolute for a site as people type it, whose scheme is https unless it says otherwise.
func ParseSite(s string) (URL, error) {
	if !strings.Contains(s, "://") && !strings.HasPrefix(s, "/") {
		s = "https://" + s
	}
	return ParseAbsolute(s)
}

// NewOrigin brings a scheme and a host, with any port, to one spelling.
func NewOrigin(scheme, host string) (Origin, error) {
	var usualPort string
	switch {
	case strings.EqualFold(scheme, "https"):
		scheme, usualPort = "https", "443"
	case strings.EqualFold(scheme, "http"):
		scheme, usualPort = "http", "80"
	default:
		return Origin{}, fmt.Errorf("the scheme %q is not http or https", scheme)
	}
	if isPlainName(host) {
		return Origin{scheme, host}, nil
	}
	name, port := splitPort(host)
	name, err := foldName(name)
	if err != nil {
		return Origin{}, err
	}
	if port != "" {
		number, err := strconv.ParseUint(port, 10, 16)
		if err != nil {
			return Origin{}, fmt.Errorf("%q is not a port", port)
		}
		port = strconv.Itoa(int(number))
		if port != usualPort {
			name += ":" + port
		}
	}
	return Origin{scheme, name}, nil
}

func splitPort(host string) (name, port string) {
	if colon := strings.LastIndexByte(host, ':'); colon > strings.LastIndexByte(host, ']') {
		return host[:colon], host[colon+1:]
	}
	return host, ""
}

// names maps as browsers do, which admit underscores and odd hyphens.
var names = idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false))

func foldName(name string) (string, error) {
	if name == "" {
		return "", errors.New("the URL has no host")
	}
	if strings.HasPrefix(name, "[") && strings.HasSuffix(name, "]") {
		if address, err := netip.ParseAddr(name[1 : len(name)-1]); err == nil && address.Is6() {
			return "[" + address.String() + "]", nil
		}
	} else if folded := strings.ToLower(name); isPlainName(folded) && len(folded) == len(name) {
		return folded, nil
	} else if folded, err := names.ToASCII(name); err == nil && utf8.ValidString(name) && isPlainName(folded) {
		return folded, nil
	}
	return "", fmt.Errorf("%q is not a host name", name)
}

func isPlainName(host string) bool { return host != "" && plainLength(host) == len(host) }

var isPlain = func() (plain [256]bool) {
	for _, c := range "abcdefghijklmnopqrstuvwxyz0123456789.-_" {
		plain[c] = true
	}
	return plain
}()

// plainLength measures the leading bytes that a host name needs no folding for.
func plainLength(s string) int {
	for i := range len(s) {
		if !isPlain[s[i]] {
			return i
		}
	}
	return len(s)
}
