package audit

import (
	"fmt"

	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/tool/page"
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
			a.add(b.blame(listedMovedToBlock), listed.String())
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
		c := listedMoved.about(f.how)
		c.first = words.Shorten(f.final.String(), 200)
		if arrivals[f.destination] >= page.FewestFunnelled {
			c = listedFunnelled.about(words.Shorten(f.destination.String(), 200))
		}
		a.add(c, f.listed.String())
	}
}
