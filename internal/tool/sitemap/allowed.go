package sitemap

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/robots/robots/internal/crawl/guard"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/verdict"
)

// A robotsFilter holds pages against their sites' robots.txt. It is also the transport for sitemaps, to learn
// which sites named a page: a public one must not make it fetch a robots.txt from a private address.
type robotsFilter struct {
	next http.RoundTripper
	// namedBy has the sites that led to the latest sitemap.
	namedBy []weburl.Origin
	// batch is nil if every page is wanted.
	batch   *verdict.Batch
	problem func(error)
	// unread has the sites of which problem has been told.
	unread map[weburl.Origin]bool
}

func newRobotsFilter(r Request) *robotsFilter {
	f := &robotsFilter{next: r.Client.Transport, problem: r.Output.Problem, unread: map[weburl.Origin]bool{}}
	if r.AllowedFor != nil {
		f.batch = verdict.NewBatch(r.Files, r.AllowedFor)
	}
	return f
}

func (f *robotsFilter) RoundTrip(req *http.Request) (*http.Response, error) {
	origin, _ := weburl.NewOrigin(req.URL.Scheme, req.URL.Host)
	f.namedBy = append(guard.NamersOf(req), origin)
	return f.next.RoundTrip(req)
}

// allows reports whether every crawler is known to be allowed to fetch loc.
func (f *robotsFilter) allows(ctx context.Context, loc string) (bool, error) {
	if f.batch == nil {
		return true, nil
	}
	u, _ := weburl.Parse(loc) // the reader has checked it
	ruling, err := f.batch.Judge(guard.NamedBy(ctx, f.namedBy...), loc, u)
	if err != nil {
		return false, err
	}
	unanswered := slices.ContainsFunc(ruling.Verdicts, func(v verdict.Verdict) bool { return !v.Answered() })
	if unanswered || ruling.Site.Unseen() != nil {
		if !f.unread[u.Origin] {
			f.unread[u.Origin] = true
			f.problem(unreadError(ruling.Site))
		}
		return false, nil
	}
	return !slices.ContainsFunc(ruling.Verdicts, func(v verdict.Verdict) bool { return !v.Allowed }), nil
}

func unreadError(site verdict.Site) error {
	if unseen := site.Unseen(); unseen != nil {
		return fmt.Errorf("%s was not seen (%s), so that site's URLs are left out: %s",
			site.Name, unseen.Problem, unseen.Remedy())
	}
	return fmt.Errorf("%s is unreachable, so that site's URLs are left out: %s", site.Name, site.Record.Outage.Problem)
}
