package enforce

import (
	"regexp"
	"slices"
	"strings"

	"github.com/robots/robots/internal/engine/catalogue"
	"github.com/robots/robots/internal/verdict/crawlers"
)

// BringsVisitors reports whether a crawler is for search or advertising. Configuration outlives the file that it
// was made from, and to refuse one of these by mistake costs a site its visitors or its income.
func BringsVisitors(m crawlers.Crawler) bool {
	if m.Entry != nil {
		return m.Class() == catalogue.Search || m.Class() == catalogue.Ads
	}
	// A file may name a variant that the catalogue lacks, such as msnbot-media.
	stem, _, _ := strings.Cut(m.Label, "-")
	if known := catalogue.InUse().Lookup(stem); known != nil {
		return BringsVisitors(crawlers.Of(known))
	}
	return saysSearchOrAds(m.Label)
}

// searchOrAds matches the words by which an unlisted crawler says that it is one of those. "Research" is none.
const searchOrAds = `(?:^|[^e]|[^r]e)search|\bads?\b|ads?-?bot|adwords|advert`

var saysSearchOrAds = regexp.MustCompile(`(?i)` + searchOrAds).MatchString

// unlistedToSpare matches the headers that are let through although they have an unlisted crawler's name.
func unlistedToSpare() string {
	var signs []string
	for _, m := range crawlers.Where(func(*catalogue.Entry) bool { return true }) {
		// A member of a family has other rules than a stranger.
		if m.Entry.Family != "" {
			signs = append(signs, quote(m.Entry.Family))
		}
		// A search engine's new crawler still links to its manual.
		if BringsVisitors(m) {
			for _, domain := range m.Entry.Domains {
				signs = append(signs, quote(domain))
			}
		}
	}
	slices.Sort(signs)
	return strings.Join(append([]string{catalogue.NoBot(), searchOrAds}, slices.Compact(signs)...), "|")
}

// comesWhenAsked reports whether a fetcher acts for a person, or for a service that the site's owner uses.
// Such a one mostly ignores the * group, and to refuse it there would break something that works today.
func comesWhenAsked(m crawlers.Crawler) bool {
	switch class := m.Class(); {
	case m.Entry == nil:
		return false
	case class == catalogue.AIUser, class == catalogue.Preview:
		return true
	case class == catalogue.Ads, class == catalogue.SEO, class == catalogue.Misc:
		// Cron jobs and health checks use Wget on the very URLs that files block.
		return m.IgnoresRobotsTxt() || m.Entry.Incidental || catalogue.IsLibrary(m.Label)
	}
	return false
}
