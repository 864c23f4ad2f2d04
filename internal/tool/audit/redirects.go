package audit

import (
	"fmt"

	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/tool/page"
	"github.com/robots/robots/internal/verdict/harm"
)

// checkRedirect notes a listed URL that leads to another.
func (a *audit) checkRedirect(v page.Visit) {
	listed, final := v.Hops[0].URL, v.Last().URL
	how := fmt.Sprintf("a %d redirect", v.Hops[0].Status)
	if len(v.Hops) == 1 {
		// A refresh is the only redirect that a static host can make, and Google follows it.
		refresh, forwards := v.Refresh()
		if !forwards {
			return
		}
		final, how = refresh, "a meta refresh or a Refresh header"
	}
	if final.Origin.SameSite(listed.Origin) {
		for _, b := range a.blocks(final) {
			a.add(b.blame(cause{
				check: sitemapURLBlocked, noun: "listed page",
				message: "{who} cannot read {n}, since a redirect leads to a URL that robots.txt blocks",
				remedy:  "allow where they lead, or take them out of the sitemap",
			}), listed.String())
		}
	}
	// A way that ends at a broken page is a finding of its own.
	if page.IsWithheld(v.Err) || v.Failure().Cause == "" {
		a.forwards = append(a.forwards, forward{listed, final, v.Destination(), how})
	}
}

// A forward is a listed URL that leads to final, which is a spelling of the page at destination.
type forward struct {
	listed, final, destination weburl.URL
	how                        string
}

// reportForwards comes after all pages are read, since only their number tells lost pages from moved ones.
func (a *audit) reportForwards() {
	arrivals := map[weburl.URL]int{}
	for _, f := range a.forwards {
		arrivals[f.destination]++
	}
	for _, f := range a.forwards {
		if arrivals[f.destination] < page.FewestFunnelled {
			a.reportMoved(f)
			continue
		}
		a.add(cause{
			check: sitemapURLBroken, file: a.Site, noun: "listed page", who: harm.Leading,
			message: fmt.Sprintf("search engines will drop {n}, since they all lead to %.200s", f.destination),
			remedy:  "get the pages to load again, and take those that are gone or need a login out of the sitemap",
		}, f.listed.String())
	}
}

func (a *audit) reportMoved(f forward) {
	c := cause{
		check: sitemapURLRedirects, file: a.Site, noun: "listed URL", who: harm.Leading, extent: harm.Corner,
		message: "search engines will index another address in place of {n}, because of " + f.how,
		remedy:  "list the URL at which each redirect ends",
	}
	if t := a.add(c, f.listed.String()); t.Count == 1 && t.cause == c {
		t.remedy += fmt.Sprintf("; for the first, that is %.200s", f.final)
	}
}
