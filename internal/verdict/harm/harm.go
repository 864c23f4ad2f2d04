// Package harm is the one measure of how much a block matters: to which crawlers, and how much of the site.
//
// A robots.txt does not say which pages a site has, so only None and All are proved. The degrees between
// are read from the shape of the rules, and give way to the user's own weights.
package harm

import (
	"cmp"

	"github.com/robots/robots/internal/engine/catalogue"
	"github.com/robots/robots/internal/verdict/crawlers"
)

// An Audience says how much a site stands to lose with a crawler. More is greater.
type Audience int

const (
	Others  Audience = iota
	Search           // many sites block a regional engine on purpose
	Leading          // an engine whose loss no site would choose lightly
)

// AudienceOf returns that of the crawler that matters most.
func AudienceOf(members ...crawlers.Crawler) Audience {
	most := Others
	for _, m := range members {
		if m.Class() != catalogue.Search {
			continue
		}
		if m.Entry.Leading {
			return Leading
		}
		most = Search
	}
	return most
}

// Engines returns the crawlers whose audience is Leading.
func Engines() []crawlers.Crawler {
	return crawlers.Where(func(e *catalogue.Entry) bool { return e.Leading })
}

// A Harm is some of a site, lost to some crawlers or opened to them.
type Harm struct {
	Who    Audience
	Extent Extent
	// Weight is the user's own figure for the URLs, such as their clicks, or 0.
	Weight float64
}

// Rank is greater for a worse harm, weight aside: search before the rest, and then by extent.
func (h Harm) Rank() int {
	const extents, audiences = int(All) + 1, int(Leading) + 1
	return (int(min(h.Who, Search))*extents+int(h.Extent))*audiences + int(h.Who)
}

// WorstFirst is an order for sorting: by weight, and then by Rank.
func WorstFirst(a, b Harm) int { return cmp.Or(cmp.Compare(b.Weight, a.Weight), b.Rank()-a.Rank()) }

// TrueFirst is an order for sorting by something that either holds or does not.
func TrueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
