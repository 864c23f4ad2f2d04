package audit

import (
	"fmt"
	"hash/maphash"
	"strings"
	"sync"

	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/tool/page"
	"github.com/robots/robots/internal/verdict"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/sample"
)

// crawl is the state of reading pages.
type crawl struct {
	seen                     marks
	listedQueue, linkedQueue []weburl.URL
	// sample is drawn from the listed pages that may be read, which offered counts.
	sample  *sample.Sample
	offered int
	// gone has the status of each URL that is not there, and canonicals the pages that name another URL.
	gone       map[uint64]int
	canonicals []pointer
	// forwards has the listed URLs that lead to another.
	forwards []forward
	// landing is where the redirects of the first page end.
	landing weburl.Origin
	// served has the pages of the audited origin that the server gave, in the order of reading.
	served          []weburl.URL
	admitted, asked int
	lastSitemap     string
	// startRefused is set if the audited URL may exist, but was not given.
	startRefused bool
}

// marks remembers what was done with each URL, by hash: a million take 20 MB.
type marks map[uint64]mark

type mark uint8

const (
	listed mark = 1 << iota
	queued
	requested
	read
	counted
	used
	misbuilt
	canonical
)

var seed = maphash.MakeSeed()

func hashOf(u weburl.URL) uint64 {
	u.Target, _, _ = strings.Cut(strings.TrimPrefix(u.Target, "/"), "#")
	return maphash.Comparable(seed, u)
}

// first sets a mark, and reports whether it is new.
func (m marks) first(u weburl.URL, what mark) bool {
	key := hashOf(u)
	had := m[key]
	m[key] = had | what
	return had&what == 0
}

func (m marks) has(u weburl.URL, what mark) bool { return m[hashOf(u)]&what != 0 }

// admit reports whether a page is new, and may be read.
func (a *audit) admit(u weburl.URL) bool {
	switch {
	case !a.seen.first(u, queued):
	case a.Folder != nil && !a.Folder.Covers(u):
		a.omit(elsewhere, "page", u.String())
	case !a.mayRead(u):
		a.omit(withheld, "page", u.String())
	default:
		a.admitted++
		return true
	}
	return false
}

func (a *audit) mayRead(u weburl.URL) bool {
	return a.OwnSite || !page.IsWithheld(a.web.Gate.Check(a.ctx, u.String()))
}

func (a *audit) enqueueLinked(u weburl.URL) {
	if a.admit(u) && len(a.linkedQueue) < a.MaxPages {
		a.linkedQueue = append(a.linkedQueue, u)
	}
}

// enqueueListed keeps the order of the sitemaps while every page is sure of its turn.
func (a *audit) enqueueListed(sitemap string, u weburl.URL) {
	if !a.admit(u) {
		return
	}
	a.sample.Add(sitemap, u)
	a.offered++
	if a.offered <= a.MaxPages/2 {
		a.listedQueue = append(a.listedQueue, u)
	}
}

func (a *audit) warnOfDelay() {
	delay := verdict.SiteOf(a.live).Extras(crawlers.Named(a.Fetch.UserAgent)).Delay
	if minutes := int(delay.Minutes() * float64(a.MaxPages)); minutes > 0 && !a.OwnSite && a.Warn != nil {
		a.Warn(fmt.Sprintf("robots.txt asks for %v between requests, so %s would take %s: "+
			"lower --max-pages or, if the site is yours, add --own-site",
			delay, words.Count(a.MaxPages, "page"), words.Count(minutes, "minute")))
	}
}

func (a *audit) readPages() {
	if a.lockedOut() {
		return
	}
	if a.offered > len(a.listedQueue) {
		a.listedQueue = a.sample.URLs()
	}
	a.readQueued()
	if a.Folder != nil {
		a.enqueueRest()
		a.readQueued()
	}
	a.checkCanonicalTargets()
	if left := a.admitted - a.asked; left > 0 && a.ctx.Err() == nil {
		a.unseen("Not read, past --max-pages %d: %s.", a.MaxPages, words.Count(left, "page"))
	}
}

func (a *audit) readQueued() {
	const atOnce = 4
	for a.ctx.Err() == nil {
		var batch []weburl.URL
		for len(batch) < atOnce && a.asked < a.MaxPages && len(a.listedQueue)+len(a.linkedQueue) > 0 {
			// Taking turns keeps a long sitemap from hiding the pages that it leaves out.
			queue := &a.listedQueue
			if len(*queue) == 0 || a.asked%2 == 0 && len(a.linkedQueue) > 0 {
				queue = &a.linkedQueue
			}
			u := (*queue)[0]
			*queue = (*queue)[1:]
			if a.seen.first(u, requested) {
				batch = append(batch, u)
				a.asked++
			}
		}
		if batch == nil {
			break
		}
		visits := make([]page.Visit, len(batch))
		var fetches sync.WaitGroup
		for i, u := range batch {
			fetches.Go(func() { visits[i] = page.Fetch(a.ctx, a.web.Gate, u, a.Fetch.Timeout) })
		}
		fetches.Wait()
		for _, v := range visits {
			if v.Err == nil || a.ctx.Err() == nil {
				a.checkVisit(v)
				a.Progress.Add(1)
			}
		}
	}
}
