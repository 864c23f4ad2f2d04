package gate

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/robots/robots/internal/crawl/fetch"
	"github.com/robots/robots/internal/crawl/guard"
	"github.com/robots/robots/internal/read/weburl"
)

// A site that admits only crawlers who sign their requests (RFC 9421) refuses an unsigned
// request for robots.txt, and a refusal is read as no rules. So that request borrows the
// signature of the one that caused it.

type signatureKey struct{ origin weburl.Origin }

// withSignature returns the context in which origin's robots.txt is fetched with req's signature, if it has one.
func (g *Gate) withSignature(ctx context.Context, req *http.Request, origin weburl.Origin) context.Context {
	if req.Header.Get("Signature") == "" || isSignedForAnother(req) {
		return ctx
	}
	header := http.Header{}
	for _, name := range []string{"Signature", "Signature-Input", "Signature-Agent"} {
		if values := req.Header.Values(name); values != nil {
			header[name] = slices.Clone(values)
		}
	}
	// The refusal of an unsigned request says nothing of what this one would get.
	if e := g.Fresh(origin); e != nil && !e.signed && e.Unseen() != nil {
		stale := *e
		stale.Expires = time.Time{}
		g.entries.Set(origin, &stale)
	}
	signature := &fetch.Private{Header: header, Origins: map[weburl.Origin]bool{guard.OriginOf(req): true}}
	return context.WithValue(ctx, signatureKey{origin}, signature)
}

// isSignedForAnother reports whether http.Client has carried the signature over a redirect from another origin.
func isSignedForAnother(req *http.Request) bool {
	origin, signature := guard.OriginOf(req), req.Header.Get("Signature")
	for hop := req.Response; hop != nil && hop.Request != nil; hop = hop.Request.Response {
		if guard.OriginOf(hop.Request) != origin && hop.Request.Header.Get("Signature") == signature {
			return true
		}
	}
	return false
}

func signatureOf(ctx context.Context, origin weburl.Origin) *fetch.Private {
	signature, _ := ctx.Value(signatureKey{origin}).(*fetch.Private)
	return signature
}

// fetcher returns the client for origin's robots.txt.
func (g *Gate) fetcher(ctx context.Context, origin weburl.Origin) fetch.Client {
	client := g.config.Fetch
	if signature := signatureOf(ctx, origin); signature != nil {
		signing := *signature
		signing.RoundTripper = cmp.Or(client.Transport, http.DefaultTransport)
		client.Transport = signing
	}
	return client
}
