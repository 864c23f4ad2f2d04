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
	"github.com/robots/robots/internal/verdict/harm"
)

// A referrer is a page, as the checks of the URLs that it names need it.
type referrer struct {
	// page is nil if it is a sitemap that names them.
	page   *htmlpage.Page
	url    weburl.URL
	blocks []block
}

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
			a.checkPage(v, referrer{v.Page, last.URL, blocks})
		}
	}
}

func (a *audit) checkPage(v page.Visit, from referrer) {
	a.Pages++
	a.countForDraft(from.url)
	if a.governs(from.url.Origin) {
		a.served = append(a.served, from.url)
	}
	if _, forwards := v.Refresh(); !forwards {
		a.checkHiddenNoIndex(from)
	}
	a.checkDirectives(from.page, from.url)
	if len(a.readers(from.blocks)) > 0 {
		a.checkResources(from)
		a.checkCanonical(from)
	}
	for address := range pagelink.Translations(from.page, from.url.String()) {
		a.checkTranslation(from, address)
	}
	a.followLinks(from)
}

func (a *audit) reportBroken(u weburl.URL, status int, problem string) {
	c := listedBroken
	switch {
	case a.Folder != nil && status == http.StatusNotFound:
		c.remedy += "; if all are missing, compare --base with the base URL of the build"
	case a.Folder != nil && status == 0:
		c.extent, c.remedy = harm.Corner, "put an ordinary file there, or make sure that the deployment does"
	case slices.Contains(refusals, status):
		c = listedRefused
	}
	a.add(c.about(problem), u.String())
}

// checkIndexed looks at a page that is listed, or is the home page.
func (a *audit) checkIndexed(v page.Visit, u weburl.URL, blocks []block, isListed bool) {
	readers := a.readers(blocks)
	switch obstacle := v.Obstacle(readers, time.Now()); {
	case obstacle.Cause == page.Status && len(readers) > 0:
		a.reportBroken(u, v.Last().Status, obstacle.Detail)
	case obstacle.Cause == page.NoIndex && isListed:
		a.add(listedNoIndex.about(obstacle.Detail).touching(obstacle.Crawlers), u.String())
	case obstacle.Cause == page.NoIndex:
		a.add(homeUnindexed.about(obstacle.Detail).touching(obstacle.Crawlers), u.String())
	}
}

func (a *audit) isHome(u weburl.URL) bool { return strings.TrimSuffix(u.String(), "/")+"/" == a.home }

func (a *audit) checkHiddenNoIndex(from referrer) {
	// A static host sends this file as its error page, which no search engine lists.
	if a.Folder != nil && strings.HasSuffix(from.url.Target, "/404.html") {
		return
	}
	for _, b := range from.blocks {
		keptOut := b.labels
		b.labels = nil
		for _, m := range a.members {
			if slices.Contains(keptOut, m.Label) && from.page.For(m.Agent).Has(htmlpage.NoIndex) {
				b.labels = append(b.labels, m.Label)
			}
		}
		if b.labels != nil {
			a.add(b.blame(noIndexBlocked), from.url.String())
		}
	}
}

func (a *audit) checkDirectives(read *htmlpage.Page, u weburl.URL) {
	var problems []cause
	note := func(severity report.Severity, problem, remedy string) {
		c := badDirective.about(problem)
		c.severity, c.remedy = severity, remedy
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
