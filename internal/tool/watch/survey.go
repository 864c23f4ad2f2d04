package watch

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"github.com/robots/robots/internal/crawl/fetch"
	"github.com/robots/robots/internal/crawl/gate"
	"github.com/robots/robots/internal/crawl/guard"
	"github.com/robots/robots/internal/read/pagelink"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/tool/page"
	"github.com/robots/robots/internal/verdict"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/harm"
	"github.com/robots/robots/internal/verdict/sample"
)

// sampleSize is the most pages that are drawn from a site.
const sampleSize = 24

// A pageMemory is what the next pass needs of this one. As JSON, it is part of the archive's format.
type pageMemory struct {
	// Sample stands in when the sitemaps fail.
	Sample []string `json:"sample,omitempty"`
	// Size is the usual one, which stays as it is while the sitemaps are in trouble.
	Size size `json:"size,omitzero"`
	// Turn says which spare sitemaps come next.
	Turn int `json:"turn,omitempty"`
}

// A survey is one look at a site's pages and sitemaps.
type survey struct {
	*visit
	// file is robots.txt, and fileOrigin served it.
	file       verdict.Site
	fileOrigin weburl.Origin
	engines    []crawlers.Crawler
	// known is from the last pass, and so is usual until this one brings it up to date.
	known Pages
	usual pageMemory

	gate           *gate.Gate
	until          time.Time
	requests       atomic.Int64
	failuresInARow int

	// readings has the home page first.
	readings []reading
	listing  listing
	tally    *tally
	// drawn is the sample, and listed says which of the pages in trouble are still among the site's.
	drawn  []weburl.URL
	listed map[string]bool
	// withdrawn has those that are not, and are still hidden.
	withdrawn map[string]bool
	// linked is set if the sample is of the home page's links, for want of a sitemap.
	linked bool
	turns  int
}

// survey adds to the events of a site's robots.txt those of its pages.
func (v *visit) survey(ctx context.Context, resp fetch.Response) error {
	known := *cmp.Or(v.state.Pages, &Pages{})
	unread := func(why string) {
		known.Read, known.Unread = 0, why
		v.state.Pages = &known
	}
	if resp.Failed() && v.isLocked() {
		v.state.Pages, v.events = &Pages{}, append(v.events, known.close()...)
		return nil
	}
	if resp.Failed() {
		unread(unreadWithoutFile)
		return nil
	}
	servedAt, _ := weburl.Parse(v.record.Location)
	s := &survey{
		visit: v, file: v.now.Site(), fileOrigin: servedAt.Origin, engines: harm.Engines(),
		known: known, usual: v.state.Memory, until: time.Now().Add(longestReading),
	}
	err := s.openGate()
	if err != nil {
		unread(unreadBecause(err.Error()))
		return err
	}
	ctx = guard.NamedBy(ctx, v.site.Origin)
	home, homePage := s.read(ctx, v.site.pages[0])
	if refusal := v.record.Unseen(); !v.site.Staging && refusal != nil && home.status == refusal.Status {
		unread(unreadWithoutFile) // one refusal of this client, which is told already
		return nil
	}
	s.readings = []reading{home}
	s.readPages(ctx, homePage)

	var pages Pages
	var events []Event
	if v.site.Staging {
		pages, events = s.judgeStaging(ctx)
	} else {
		pages, events = s.judgePages(ctx)
		err = s.tallyExport(ctx)
		s.tally.weigh(v.events)
		pages.Stake = s.tally.blocked()
	}
	err = errors.Join(err, s.noteUnread(&pages))
	v.state.Pages, v.state.Memory, v.events = &pages, s.usual, append(v.events, events...)
	return err
}

func (s *survey) readPages(ctx context.Context, home page.Visit) {
	for _, u := range s.site.pages[1:] {
		s.readOnce(ctx, u)
	}
	s.draw(ctx, home)
	if !s.site.Staging && s.sitemapIsNews() && sleep(ctx, s.retryWait()) == nil {
		s.draw(ctx, home)
	}
	s.usual.Turn += s.turns

	// Pages in trouble come first, since only they can show that it has ended.
	var queue []weburl.URL
	for _, t := range s.known.Hidden {
		if t.Cause != causeSitemap {
			queue = append(queue, parseAll(t.URLs)...)
		}
	}
	before := len(s.readings)
	for _, u := range append(queue, s.drawn...) {
		if s.requests.Load() >= usualRequests && len(s.readings)-before >= fewestSampled && !slices.Contains(queue, u) {
			break
		}
		s.readOnce(ctx, u)
	}
	s.withdrawn = map[string]bool{}
	for _, got := range s.readings {
		s.withdrawn[got.url.String()] = s.isWithdrawn(got.url.String(), got.status)
	}
	s.readings = slices.DeleteFunc(s.readings, s.isNotMeantForSearch)
	s.markFunnels()
	if s.listingIsSound() {
		s.usual.Sample = nil
		for _, got := range s.readings {
			if !slices.Contains(s.site.pages, got.url) {
				s.usual.Sample = append(s.usual.Sample, got.url.String())
			}
		}
		slices.Sort(s.usual.Sample)
	}
}

func (s *survey) readOnce(ctx context.Context, u weburl.URL) {
	if _, done := s.readingOf(u.String()); !done && !s.mustStop() && ctx.Err() == nil {
		got, _ := s.read(ctx, u)
		s.readings = append(s.readings, got)
	}
}

func (s *survey) readingOf(address string) (reading, bool) {
	at := slices.IndexFunc(s.readings, func(got reading) bool { return got.url.String() == address })
	if at < 0 {
		return reading{}, false
	}
	return s.readings[at], true
}

func (s *survey) isOwn(u weburl.URL) bool {
	return u.Origin.SameSite(s.site.Origin) || u.Origin.SameSite(s.readings[0].landing.Origin)
}

// draw counts the site's pages and takes its sample: from its sitemaps, or else the home page's links, or else
// the last pass.
func (s *survey) draw(ctx context.Context, home page.Visit) {
	s.tally, s.listed = s.newTally(), map[string]bool{}
	for _, t := range s.known.Hidden {
		for _, address := range t.URLs {
			s.listed[address] = false
		}
	}
	drawn, own := sample.New(sampleSize), s.file.Judge(crawlers.Named(s.client.UserAgent))
	add := func(sitemap string, u weburl.URL) {
		p := s.site.pageAt(u)
		if _, inTrouble := s.listed[p.URL]; inTrouble {
			s.listed[p.URL] = true
		}
		if s.tally.add(p) && (s.OwnSite || own.Allowed(p.Sent)) && len(p.URL) <= longestURL {
			drawn.Add(sitemap, u)
		}
	}
	s.listing = s.readSitemaps(ctx, add)
	s.tally.sampled = s.tally.all.URLs == 0
	s.linked = s.tally.sampled && s.usual.Size.total() == 0
	if s.linked && home.Page != nil && home.Last().Status == http.StatusOK {
		seen := map[weburl.URL]bool{}
		for link := range pagelink.Links(home.Page, home.Last().URL.String()) {
			u, err := weburl.Parse(link.URL)
			if err == nil && !link.NoFollow && s.isOwn(u) && !seen[plain(u)] {
				seen[plain(u)] = true
				add("", plain(u))
			}
		}
	}
	s.drawn = drawn.URLs()
	if s.listingIsSound() {
		return
	}
	last := parseAll(s.usual.Sample)
	if s.tally.all.URLs == 0 {
		for _, u := range append(slices.Clone(s.site.pages), last...) {
			s.tally.add(s.site.pageAt(u))
		}
	}
	s.drawn = append(last, s.drawn...)
}

// listingIsSound reports whether this pass has learnt which pages the site has.
func (s *survey) listingIsSound() bool {
	l := s.listing
	steadyFails := slices.ContainsFunc(l.failed, func(address string) bool {
		_, steady := l.Pages[address]
		return steady && s.usual.Size.Pages[address] > 0 || s.tally.all.URLs == 0
	})
	if s.linked && s.readings[0].status != http.StatusOK {
		return false
	}
	return !l.unread && !steadyFails && l.shrunk(s.usual.Size).Cause == ""
}

// isNotMeantForSearch reports whether a page is hidden at no loss to the site.
func (s *survey) isNotMeantForSearch(got reading) bool {
	address := got.url.String()
	if got.Cause == "" || slices.Contains(s.site.pages, got.url) {
		return false
	}
	if s.withdrawn[address] {
		return true
	}
	// Any site links to a cart or a login. Only a linked page that was once open can be lost.
	_, inTrouble := s.listed[address]
	return s.linked && !inTrouble && !slices.Contains(s.usual.Sample, address)
}

// isWithdrawn reports whether a page that was in trouble has been taken off the site's lists. Where only some
// sitemaps are read it may have moved to another, so it must also be gone.
func (s *survey) isWithdrawn(address string, status int) bool {
	listed, inTrouble := s.listed[address]
	gone := status == http.StatusNotFound || status == http.StatusGone
	return inTrouble && !listed && s.listingIsSound() && (s.listing.whole || gone)
}

// markFunnels finds pages that all redirect to one, such as a login or the home page, and so are lost.
func (s *survey) markFunnels() {
	landed := map[weburl.URL]int{}
	for _, got := range s.readings {
		if got.isFunnelled() {
			landed[got.destination]++
		}
	}
	for i, got := range s.readings {
		if got.isFunnelled() && landed[got.destination] >= page.FewestFunnelled {
			detail := "a redirect to " + got.destination.String()
			s.readings[i].Obstacle = page.Obstacle{Cause: page.Status, Detail: detail}
		}
	}
}

func (got reading) isFunnelled() bool { return got.status/100 == 2 && got.destination != got.url }

// noteUnread says what kept the pages from being read. That is an error unless search engines are kept out as
// well, which the events of robots.txt tell.
func (s *survey) noteUnread(pages *Pages) error {
	for _, got := range s.readings {
		if got.Cause != page.Unread || got.passing {
			pages.Read++
		}
	}
	problem := s.gap(pages.Read, pages.Hidden != nil)
	switch {
	case problem != "":
		pages.Unread = unreadBecause(problem)
		return errors.New(pages.Unread)
	case pages.Read == 0 && !s.site.Staging:
		pages.Unread = unreadBlocked
	}
	return nil
}

// gap says what was left unread, if that is a page of the user's choice, most of the sample, or a sitemap.
func (s *survey) gap(read int, inTrouble bool) string {
	for _, got := range s.readings {
		matters := slices.Contains(s.site.pages, got.url) || 2*read < len(s.readings)
		if got.Cause == page.Unread && !got.passing && matters && s.anyEngineMay(got.url) {
			return got.url.String() + " was not read: " + got.Detail
		}
	}
	switch {
	case inTrouble || s.site.Staging || !s.anyEngineMay(s.site.pages[0]):
	case s.mustStop() && read < len(s.site.pages)+min(len(s.drawn), fewestSampled):
		return "the site is too slow, or asks for too long a delay"
	case s.listing.unread:
		return "a sitemap was kept from this client"
	}
	return ""
}

func (s *survey) anyEngineMay(u weburl.URL) bool {
	sent := s.site.toFetch(u).Sent()
	return slices.ContainsFunc(s.engines, func(m crawlers.Crawler) bool { return s.file.Judge(m).Allowed(sent) })
}

func parseAll(addresses []string) (urls []weburl.URL) {
	for _, address := range addresses {
		if u, err := weburl.ParseAbsolute(address); err == nil {
			urls = append(urls, plain(u))
		}
	}
	return urls
}
