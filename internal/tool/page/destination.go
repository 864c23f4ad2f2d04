package page

import (
	"net/url"
	"regexp"
	"strings"

	"github.com/robots/robots/internal/read/weburl"
)

// FewestFunnelled is how many pages must lead to one page before they count as lost, and not as moved or merged.
const FewestFunnelled = 3

var loginPath = regexp.MustCompile(`(?i)\b(log[-_]?(in|on)|sign[-_]?in|sso|o?auth|authorize)\b`)

// Destination returns where a visitor ends up, by redirects and then a refresh. A login's query is left out, as is
// one that holds the way back: it differs for each page that is sent there, and names no other page.
func (v Visit) Destination() weburl.URL {
	to := v.Last().URL
	if refresh, forwards := v.Refresh(); forwards {
		to = refresh
	} else if len(v.Hops) < 2 {
		return to
	}
	to.Target, _, _ = strings.Cut(to.Target, "#")
	path, query, _ := strings.Cut(to.Target, "?")
	if loginPath.MatchString(path) || strings.Contains(unescaped(query), unescaped(v.Hops[0].URL.Sent())) {
		to.Target = path
	}
	return to
}

// unescaped undoes two rounds of escapes, since a path in a query has had both.
func unescaped(text string) string {
	for range 2 {
		if plain, err := url.PathUnescape(text); err == nil {
			text = plain
		}
	}
	return text
}
