package audit

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/robots/robots/internal/crawl/gate"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/read/htmlpage"
	"github.com/robots/robots/internal/read/pagelink"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/tool/page"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/harm"
)

func (a *audit) checkVisit(v page.Visit) {
	asked, last := v.Hops[0].URL, v.Last()
	isStart := hashOf(asked) == hashOf(a.start)
	if isStart {
		a.landing = last.URL.Origin
	}
	isListed, onSite := a.seen.has(asked, listed), last.URL.Origin.SameSite(asked.Origin)
	var blocks []block
	if onSite {
		blocks = a.blocks(last.URL)
	}
	if isListed && a.blocks(asked) == nil {
		a.checkRedirect(v)
	}
	failure := v.Failure()
	switch {
	case gate.GaveUp(v.Err):
		a.omit(rateLimited, "page", asked.String())
	case page.IsWithheld(v.Err):
		a.omit(withheld, "page", asked.String())
	case a.Folder == nil && v.Hidden() != nil:
		a.omit(firewalled, "page", asked.String())
		if isStart {
			a.startRefused, a.StartProblem = true, v.Hidden().Problem
		}
	case failure.Cause != "":
		problem := failure.Detail
		if last.Status == http.StatusNotFound || last.Status == http.StatusGone {
			a.gone[hashOf(asked)] = last.Status
		}
		a.startRefused = a.startRefused || isStart && last.Status != http.StatusNotFound
		if isListed {
			a.reportBroken(asked, last.Status, problem)
		} else if isStart {
			a.unseen("%s itself was not read: %s.", a.Site, problem)
			a.StartProblem = problem
		} else {
			a.omit(failed, "linked page", asked.String())
		}
	case !onSite && isStart:
		a.unseen("%s redirects to another site: audit %s to have its pages read.", a.Site, last.URL.Origin)
	case onSite:
		if isListed || a.isHome(asked) {
			a.checkIndexed(v, asked, blocks, isListed)
		}
		a.seen.first(last.URL, queued)
		if a.seen.first(last.URL, read) {
			a.Pages++
			if a.governs(last.URL.Origin) {
				a.served = append(a.served, last.URL)
			}
			if _, forwards := v.Refresh(); !forwards {
				a.checkHiddenNoIndex(v.Page, last.URL, blocks)
			}
			a.checkDirectives(v.Page, last.URL)
			a.checkResources(v.Page, last.URL, blocks)
			a.checkLinks(v.Page, last.URL, blocks)
			a.followLinks(v.Page, last.URL)
		}
	}
}

func (a *audit) reportBroken(u weburl.URL, status int, problem string) {
	c := cause{
		check: sitemapURLBroken, file: a.Site, noun: "listed page", who: harm.Leading,
		message: "search engines may drop {n}, which the audit did not get: " + problem,
		remedy:  "restore the pages that should exist, and take the rest out of the sitemap",
	}
	switch {
	case a.Folder != nil && status == http.StatusNotFound:
		c.remedy += "; if all are missing, compare --base with the base URL of the build"
	case a.Folder != nil && status == 0:
		c.extent, c.remedy = harm.Corner, "put an ordinary file there, or make sure that the deployment does"
	case slices.Contains(refusals, status):
		// The refusal may be for the audit alone, however many pages it is for.
		c.extent = harm.Section
		c.remedy = "see in the server's logs what crawlers get, and take pages that need a login out of the sitemap"
	}
	a.add(c, u.String())
}

// checkIndexed looks at a page that is listed, or is the home page.
func (a *audit) checkIndexed(v page.Visit, u weburl.URL, blocks []block, isListed bool) {
	readers := a.readers(blocks)
	obstacle := v.Obstacle(readers, time.Now())
	if obstacle.Cause == page.Status && len(readers) > 0 {
		a.reportBroken(u, v.Last().Status, obstacle.Detail)
	}
	if obstacle.Cause != page.NoIndex {
		return
	}
	c := cause{
		check: sitemapURLNoIndex, file: a.Site, noun: "listed page", who: audienceOf(obstacle.Crawlers),
		message: phrase(obstacle.Crawlers) + " will leave {n} out of search, because of " + obstacle.Detail,
		remedy:  "remove the directive from pages that should be found, and take the rest out of the sitemap",
	}
	if !isListed {
		c.check, c.noun, c.extent = homeNoIndex, "page", harm.Home
		c.remedy = "remove the directive before the site goes live; other pages may have it too"
	}
	a.add(c, u.String())
}

func (a *audit) isHome(u weburl.URL) bool { return strings.TrimSuffix(u.String(), "/")+"/" == a.home }

func (a *audit) checkHiddenNoIndex(page *htmlpage.Page, u weburl.URL, blocks []block) {
	// A static host sends this file as its error page, which no search engine lists.
	if a.Folder != nil && strings.HasSuffix(u.Target, "/404.html") {
		return
	}
	for _, b := range blocks {
		keptOut := b.labels
		b.labels = nil
		for _, m := range a.members {
			if slices.Contains(keptOut, m.Label) && page.For(m.Agent).Has(htmlpage.NoIndex) {
				b.labels = append(b.labels, m.Label)
			}
		}
		if b.labels != nil {
			a.add(b.blame(cause{
				check: noIndexHidden, noun: "page", extent: harm.Corner,
				message: "{n} marked noindex can still appear in search, since robots.txt hides the mark from {who}",
				remedy: "allow the pages, so that the noindex can drop them; " +
					"keep the line if it guards more than these",
			}), u.String())
		}
	}
}

func (a *audit) checkDirectives(read *htmlpage.Page, u weburl.URL) {
	var problems []cause
	note := func(severity report.Severity, message, remedy string) {
		c := cause{
			check: pageDirectives, severity: severity, file: a.Site, noun: "page", extent: harm.Corner,
			who: audienceOf(crawlers.Labels(a.members)), message: "on {n}, " + message, remedy: remedy,
		}
		if len(problems) < mostCauses && !slices.Contains(problems, c) {
			problems = append(problems, c)
		}
	}
	for _, m := range a.members {
		ruling := read.For(m.Agent)
		for _, c := range ruling.Conflicts {
			// A tag for one crawler that overrules the general one is the way to single it out.
			if c.Winner.To == c.Loser.To || c.Winner.InHeader() != c.Loser.InHeader() {
				note(report.Warning, page.Cite(c.Winner)+" overrules "+page.Cite(c.Loser), "keep the one that is meant")
			}
		}
		for _, d := range ruling.Unseen {
			note(report.Warning, page.Cite(d)+" lies past the 2 MB that Googlebot reads", "move it into the head")
		}
	}
	for d := range page.Ignored(read, a.members) {
		severity := report.Warning
		if asksNothing(d.Text) {
			severity = report.Hint
		}
		note(severity, page.Cite(d)+" is ignored: "+d.Problem, "correct it if it is meant, and otherwise remove it")
	}
	for _, c := range problems {
		a.add(c, u.String())
	}
}

// asksNothing reports whether directives say only what crawlers do anyway.
func asksNothing(text string) bool {
	for d := range (htmlpage.Statement{Text: text}).Directives() {
		if d.Name != htmlpage.Index && d.Name != htmlpage.Follow && d.Name != htmlpage.All {
			return false
		}
	}
	return true
}

func (a *audit) followLinks(page *htmlpage.Page, at weburl.URL) {
	a.countForDraft(at)
	if a.Folder != nil && a.Draft == nil {
		return
	}
	noFollow := page.For(crawlers.Named(a.Fetch.UserAgent).Agent).Has(htmlpage.NoFollow)
	for link := range pagelink.Links(page, at.String()) {
		u, err := weburl.Parse(link.URL)
		if err != nil || u.Origin != at.Origin {
			continue
		}
		// A folder's pages are found by listing it, which cannot go on for ever as links can.
		a.countForDraft(u)
		if a.Folder == nil && (a.OwnSite || !noFollow && !link.NoFollow) {
			a.enqueueLinked(u)
		}
	}
}
