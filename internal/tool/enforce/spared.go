package enforce

import (
	"regexp"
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

// saysSearchOrAds matches the words by which an unlisted name says that it is one of those. "Research" is none.
var saysSearchOrAds = regexp.MustCompile(`(?i)(?:^|[^e]|[^r]e)search|\bads?\b|ads?-?bot|adwords|advert`).MatchString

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
