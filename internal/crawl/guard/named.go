package guard

import (
	"context"
	"net/http"
	"slices"

	"github.com/robots/robots/internal/read/weburl"
)

type namersKey struct{}

// NamedBy returns the context for a URL that a site chose, and not the user: by a redirect, a Sitemap
// line or a link. It adds to the sites that ctx has. The zero Origin, that of a file, adds nothing.
func NamedBy(ctx context.Context, sites ...weburl.Origin) context.Context {
	namers := Namers(ctx)
	for _, site := range sites {
		if site.Host != "" && !slices.Contains(namers, site) {
			namers = append(slices.Clip(namers), site)
			ctx = context.WithValue(ctx, namersKey{}, namers)
		}
	}
	return ctx
}

// Namers returns the sites that NamedBy has put in ctx.
func Namers(ctx context.Context) []weburl.Origin {
	namers, _ := ctx.Value(namersKey{}).([]weburl.Origin)
	return namers
}

// NamersOf returns the sites that led to a request, with those of the redirects that an http.Client followed.
func NamersOf(req *http.Request) []weburl.Origin {
	namers := slices.Clip(Namers(req.Context()))
	for hop := req.Response; hop != nil && hop.Request != nil; hop = hop.Request.Response {
		namers = append(namers, OriginOf(hop.Request))
	}
	return namers
}

// OriginOf returns the origin that a request is sent to, or the zero Origin.
func OriginOf(req *http.Request) weburl.Origin {
	origin, _ := weburl.NewOrigin(req.URL.Scheme, req.URL.Host)
	return origin
}
