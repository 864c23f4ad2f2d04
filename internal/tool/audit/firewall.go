package audit

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/robots/robots/internal/crawl/fetch"
	"github.com/robots/robots/internal/engine/catalogue"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/tool/page"
	"github.com/robots/robots/internal/verdict"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/harm"
)

var refusals = []int{
	http.StatusUnauthorized, http.StatusForbidden, http.StatusNotAcceptable, http.StatusUnavailableForLegalReasons,
}

// A refusal is a page that the server kept from a crawler.
type refusal struct {
	page    weburl.URL
	status  int
	crawler string
}

// askAsCrawlers requests pages that the audit was given, under the names of crawlers that robots.txt allows.
// Only an owner may pose so, and it comes last, since a firewall may ban the address that does.
func (a *audit) askAsCrawlers() {
	if a.disabled[crawlerRefused] || a.served == nil {
		return
	}
	if !a.OwnSite {
		a.unseen("Whether the server turns crawlers away by their User-Agent was not tried; --own-site tries.")
		return
	}
	members := a.posedAs()
	thorough := triedOnEveryPage(members)
	var refused []refusal
	var unanswered, sampled []string
	for _, m := range members {
		// Configuration that has outlived its robots.txt refuses some pages, and not the rest.
		pages := a.allowedFor(m)
		if len(pages) > 1 && !slices.Contains(thorough, m.Label) {
			pages, sampled = pages[:1], append(sampled, m.Label)
		}
		found, failed := a.askAs(m, pages)
		refused = append(refused, found...)
		if failed {
			unanswered = append(unanswered, m.Label)
			a.Incomplete = a.Incomplete || slices.Contains(thorough, m.Label)
		}
	}
	if refused != nil && page.Fetch(a.ctx, a.web.Gate, refused[0].page, a.Fetch.Timeout).Last().Status/100 != 2 {
		a.Incomplete = true
		a.unseen("The server refused crawlers' User-Agents, but by then the audit's own too, " +
			"so their names may not be why.")
		return
	}
	a.reportRefusals(refused)
	if unanswered != nil {
		a.unseen("The server gave an error or no answer when asked as %s.", words.List(unanswered, len(unanswered)))
	}
	if sampled != nil {
		a.unseen("Only one page was requested as %s; --agent with one name tries every page.", crawlers.Phrase(sampled))
	}
}

// askAs returns the pages that a crawler's name is refused. It gives up on a server that keeps failing.
func (a *audit) askAs(m crawlers.Crawler, pages []weburl.URL) (refused []refusal, failed bool) {
	const mostFailures = 3
	client := fetch.Client{Transport: a.web.Gate, UserAgent: a.Fetch.UserAgent, Timeout: a.Fetch.Timeout}
	failures := 0
	for _, u := range pages {
		v := page.FetchAs(a.ctx, m.Label, client, u)
		status := v.Last().Status
		switch {
		case a.ctx.Err() != nil:
			return refused, false
		case slices.Contains(refusals, status):
			refused = append(refused, refusal{u, status, m.Label})
		case v.Err != nil || status/100 != 2:
			failures++
		}
		if failures == mostFailures {
			break
		}
	}
	return refused, failures > 0
}

// posedAs returns the named or best-known crawlers that have a header of their own.
func (a *audit) posedAs() []crawlers.Crawler {
	members := a.members
	if len(a.Lint.Crawlers.Names) == 0 {
		members = crawlers.Where(func(e *catalogue.Entry) bool { return e.Rank > 0 })
	}
	return slices.DeleteFunc(slices.Clone(members), func(m crawlers.Crawler) bool {
		return m.Label == crawlers.Unnamed.Label || m.Entry != nil && m.Entry.ControlOnly
	})
}

// triedOnEveryPage names the crawlers for which every page is worth a request: the leading ones, or else the first.
func triedOnEveryPage(members []crawlers.Crawler) (names []string) {
	for _, m := range members {
		if harm.AudienceOf(m) == harm.Leading {
			names = append(names, m.Label)
		}
	}
	if names == nil && len(members) > 0 {
		return []string{members[0].Label}
	}
	return names
}

// allowedFor returns the served pages that the live file lets a crawler fetch.
func (a *audit) allowedFor(m crawlers.Crawler) []weburl.URL {
	judge := verdict.SiteOf(a.live).Judge(m)
	return slices.DeleteFunc(slices.Clone(a.served), func(u weburl.URL) bool { return !judge.Allowed(u.Sent()) })
}

// reportRefusals names together all the crawlers that got one answer for a page.
func (a *audit) reportRefusals(refused []refusal) {
	for _, alike := range crawlers.FoldBy(refused, func(r refusal) string { return fmt.Sprint(r.page, r.status) }) {
		var labels []string
		for _, r := range alike {
			labels = append(labels, r.crawler)
		}
		c := nameRefused.about(fmt.Sprint("status ", alike[0].status)).touching(labels)
		c.who, c.first = words.List(crawlers.ByProminence(labels), len(labels)), c.who
		a.add(c, alike[0].page.String())
	}
}
