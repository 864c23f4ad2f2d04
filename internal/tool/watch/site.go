package watch

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/tool/intent"
	"github.com/robots/robots/internal/verdict/harm"
)

// A Site is what the user has said of one origin.
type Site struct {
	Origin weburl.Origin
	// Name is the user's own text, or "".
	Name string
	// Staging is set if the site should be hidden, so that being open is the alarm.
	Staging bool
	// ReadsPages is set for a site of a sites file. Of any other, only robots.txt is asked for.
	ReadsPages bool
	// Intent may be nil.
	Intent *intent.Intent

	// pages are always read, the home page first.
	pages []weburl.URL
	// withQuery has the real URL of each page whose query is left out of pages, since it may hold a token.
	withQuery map[weburl.URL]weburl.URL
	// export is the path of a list of the site's URLs, and weight is its column of weights.
	export, weight string
	// exportPlace is where the sites file names the export.
	exportPlace string
	// These two are secrets, and may be nil.
	webhook *Webhook
	login   *url.Userinfo
}

// addPage adds a page that is always read. In all that is stored or shown, its query is "?…", then "?…2" and so on.
func (s *Site) addPage(u weburl.URL) {
	if slices.ContainsFunc(s.pages, func(known weburl.URL) bool { return s.toFetch(known) == u }) {
		return
	}
	shown := u
	if path, _, hasQuery := strings.Cut(u.Target, "?"); hasQuery {
		shown.Target = path + "?…"
		for n := 2; slices.Contains(s.pages, shown); n++ {
			shown.Target = fmt.Sprint(path, "?…", n)
		}
		s.withQuery[shown] = u
	}
	s.pages = append(s.pages, shown)
}

// toFetch gives a page its query back.
func (s Site) toFetch(u weburl.URL) weburl.URL { return cmp.Or(s.withQuery[u], u) }

func (s Site) pageAt(u weburl.URL) harm.Page {
	return harm.Page{URL: u.String(), Sent: s.toFetch(u).Sent()}
}

var anyQuery = regexp.MustCompile(`\?\S+`)

func hideQueries(text string) string { return anyQuery.ReplaceAllString(text, "?…") }

// site returns what holds for an origin: its own settings, and otherwise those of the request.
func (w *watcher) site(origin weburl.Origin) Site {
	s := w.Settings[origin]
	s.Origin, s.Intent, s.webhook = origin, cmp.Or(s.Intent, w.Intent), cmp.Or(s.webhook, w.Webhook)
	return s
}

// Pages is how a site's pages and sitemaps stood on the last pass. As JSON, it is part of the archive's format.
type Pages struct {
	// Hidden has what hides pages now, one for each cause.
	Hidden []Trouble `json:"hidden,omitempty"`
	// Read counts the pages that the server answered for.
	Read int `json:"read"`
	// Unread, if set, says in sentences why the pages could not be read, and what to do. Hidden is then what
	// was last known.
	Unread string `json:"unread,omitempty"`
	// Stake is zero if no page of the site is known.
	Stake Stake `json:"stake,omitzero"`
	// Open is when a staging site was found open to search engines, if it still is.
	Open time.Time `json:"open,omitzero"`
}

// A Trouble is one cause that hides some of a site's pages.
type Trouble struct {
	// Cause is noindex, canonical, status, sitemap or firewall.
	Cause string    `json:"cause"`
	Since time.Time `json:"since"`
	// Summary says what is lost and why, and Action what to do. Both are sentences.
	Summary string `json:"summary"`
	Action  string `json:"action"`
	// Count is of the pages that were read, or of sitemaps. Examples are a few of their URLs.
	Count    int      `json:"count"`
	Examples []string `json:"examples"`
	// Urgent is set if it takes the home page, or much of the site.
	Urgent bool `json:"urgent,omitempty"`

	// URLs must each be seen to work before the trouble has ended, and as Googlebot if Posed is set.
	URLs  []string `json:"urls,omitempty"`
	Posed bool     `json:"posed,omitempty"`
	// Told is the count that was last reported.
	Told int `json:"told"`
}

// A Stake is how much of a site its robots.txt keeps from the leading search engine that loses most.
type Stake struct {
	// Pages counts those that are known, from the site's export or else from the sitemaps that were read.
	Pages   int `json:"pages"`
	Blocked int `json:"blocked,omitempty"`
	// Sampled is set if they are only a sample, or the home page's links, since no sitemap gave any.
	Sampled bool `json:"sampled,omitempty"`
	// Unit names the weights, such as Clicks. It is "" if there are none.
	Unit          string  `json:"unit,omitempty"`
	Weight        float64 `json:"weight,omitempty"`
	BlockedWeight float64 `json:"blocked_weight,omitempty"`
	// Agent is the search engine, and Examples are the heaviest of the blocked pages.
	Agent    string   `json:"agent,omitempty"`
	Examples []string `json:"examples,omitempty"`
	// Much is set if the blocked pages are much of the site.
	Much bool `json:"much,omitempty"`
}
