package watch

import (
	"context"
	"slices"

	"github.com/robots/robots/internal/tool/page"
	"github.com/robots/robots/internal/verdict/harm"
)

const (
	causeSitemap = "sitemap"
	mostExamples = 3
)

// pageCauses are in the order in which a crawler meets them. Each hides those after it from view.
var pageCauses = []page.Cause{page.Firewall, page.Status, page.NoIndex, page.Canonical}

// trouble returns what was known of a cause, or the zero Trouble.
func (s *survey) trouble(cause string) Trouble {
	for _, t := range s.known.Hidden {
		if t.Cause == cause {
			return t
		}
	}
	return Trouble{}
}

// isNews reports whether a trouble is to be told: it is new, or so much worse that the first word of it misleads.
func (t Trouble) isNews(known Trouble) bool {
	return t.Cause != "" && (known.Cause == "" || t.Urgent && !known.Urgent || t.Count > 2*known.Told+1)
}

// judgePages returns how the site stands, and what is to be told of it.
func (s *survey) judgePages(ctx context.Context) (pages Pages, events []Event) {
	doubted := s.lookAgain(ctx)
	note := func(cause string, now Trouble, end string) {
		known := s.trouble(cause)
		switch {
		case now.Cause == "" && known.Cause == "":
			return
		case now.Cause == "" && end != "":
			events = append(events, known.restored(end))
			return
		case now.Cause == "":
			now = known // what was not seen has not ended
		case now.isNews(known):
			now.Told = now.Count
			events = append(events, now.hidden())
		default:
			now.Told, now.Urgent = known.Told, known.Urgent
		}
		now.Since = s.record.Tried
		if known.Cause != "" {
			now.Since = known.Since
		}
		pages.Hidden = append(pages.Hidden, now)
	}
	for _, cause := range pageCauses {
		if doubted[cause] {
			note(string(cause), Trouble{}, "")
		} else {
			note(string(cause), s.pageTrouble(cause), s.endOf(cause))
		}
	}
	now, end := s.sitemapTrouble()
	note(causeSitemap, now, end)
	if s.listingIsSound() || end != "" {
		s.usual.Size = s.listing.withoutSmallParts()
	}
	return pages, events
}

// lookAgain reads a few pages of each new trouble once more. It returns the causes that did not show again.
func (s *survey) lookAgain(ctx context.Context) map[page.Cause]bool {
	doubted := map[page.Cause]bool{}
	for _, cause := range pageCauses {
		if s.pageTrouble(cause).isNews(s.trouble(string(cause))) {
			doubted[cause] = true
		}
	}
	if len(doubted) == 0 || sleep(ctx, s.retryWait()) != nil {
		return doubted
	}
	looks := map[page.Cause]int{}
	for i, first := range s.readings {
		if !doubted[first.Cause] || looks[first.Cause] == mostExamples {
			continue
		}
		looks[first.Cause]++
		second, _ := s.read(ctx, first.url)
		// A server that has said to stay away for long, as during maintenance, is taken at its word.
		stayAway := second.Cause == page.Unread && first.Cause == page.Status
		funnelled := first.isFunnelled() && first.Cause == page.Status && second.destination == first.destination
		if second.Cause == first.Cause || stayAway || funnelled {
			doubted[first.Cause] = false
		} else {
			s.readings[i].Obstacle = page.Obstacle{Cause: page.Unread, Detail: "its answer keeps changing"}
			s.readings[i].passing = true
		}
	}
	return doubted
}

// pageTrouble returns the zero Trouble if no page that was read has the cause.
func (s *survey) pageTrouble(cause page.Cause) Trouble {
	var count harm.Count
	var first reading
	t := Trouble{Cause: string(cause)}
	for _, got := range s.readings {
		if got.Cause == page.Unread {
			continue
		}
		count.Whole.Add(s.site.pageAt(got.url))
		if got.Cause != cause {
			continue
		}
		if count.Part.URLs == 0 {
			first = got
		}
		count.Part.Add(s.site.pageAt(got.url))
		t.URLs = append(t.URLs, got.url.String())
		t.Urgent = t.Urgent || slices.Contains(s.site.pages, got.url)
	}
	if t.URLs == nil {
		return Trouble{}
	}
	for _, address := range s.unresolved(cause) {
		if !slices.Contains(t.URLs, address) {
			t.URLs = append(t.URLs, address)
		}
	}
	t.Count, t.Examples, t.Posed = count.Part.URLs, count.Part.Examples, first.posed
	t.Urgent, t.URLs = t.Urgent || count.Many(), t.URLs[:min(len(t.URLs), sampleSize)]
	t.Summary, t.Action = describePages(first, count, first.url == s.site.pages[0])
	return t
}

// endOf says how a trouble has ended, or returns "" unless each of its pages was seen to be free of it.
func (s *survey) endOf(cause page.Cause) string {
	if s.trouble(string(cause)).Posed && !s.OwnSite || s.unresolved(cause) != nil {
		return ""
	}
	return describeEnd(cause)
}

// unresolved returns the pages of a known trouble that were neither seen to be free of it, nor withdrawn.
func (s *survey) unresolved(cause page.Cause) (addresses []string) {
	for _, address := range s.trouble(string(cause)).URLs {
		got, wasRead := s.readingOf(address)
		served := got.Cause == page.NoIndex || got.Cause == page.Canonical
		seenPast := got.Cause == "" || served && slices.Index(pageCauses, got.Cause) > slices.Index(pageCauses, cause)
		if wasRead && !seenPast || !wasRead && !s.withdrawn[address] {
			addresses = append(addresses, address)
		}
	}
	return addresses
}

func (s *survey) sitemapIsNews() bool {
	now, _ := s.sitemapTrouble()
	return now.isNews(s.trouble(causeSitemap))
}

// sitemapTrouble returns what is wrong with the sitemaps, or else how that has ended, or neither if it is not known.
func (s *survey) sitemapTrouble() (now Trouble, end string) {
	l, known := s.listing, s.trouble(causeSitemap)
	if l.failed != nil {
		now = Trouble{Cause: causeSitemap, Count: len(l.failed), URLs: l.failed}
		now.Examples, now.Urgent = l.failed[:min(len(l.failed), mostExamples)], l.total() == 0
		now.Summary, now.Action = describeFailedSitemaps(len(l.failed), l.problem)
		return now, ""
	}
	untried := func(address string) bool { return l.untried[address] }
	if l.unread || slices.ContainsFunc(known.URLs, untried) {
		return Trouble{}, ""
	}
	now = l.shrunk(s.usual.Size)
	emptied := l.total() == 0 && s.usual.Size.total() > 0
	switch {
	case now.Cause == "":
		return now, describeSitemapsBack(l.total())
	case known.Cause != "" && !emptied && s.record.Tried.Sub(known.Since) >= shrinkSettles:
		return Trouble{}, describeSettled(l.total())
	}
	return now, ""
}

func (t Trouble) hidden() Event {
	return Event{
		Kind: Hidden, Time: t.Since, Cause: t.Cause, Summary: t.Summary, Action: t.Action,
		Count: t.Count, Examples: t.Examples, Urgent: t.Urgent,
	}
}

func (t Trouble) restored(how string) Event {
	return Event{
		Kind: Restored, Cause: t.Cause, Summary: how, Action: restoredAction, Count: t.Count, Examples: t.Examples,
	}
}
