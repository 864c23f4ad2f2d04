package audit

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/robots/robots/internal/crawl/folder"
	"github.com/robots/robots/internal/crawl/gate"
	"github.com/robots/robots/internal/crawl/unseen"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/read/htmlpage"
	"github.com/robots/robots/internal/read/sitemapflaw"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/tool/page"
	"github.com/robots/robots/internal/verdict/harm"
	"github.com/robots/robots/sitemap"
)

// sitemapRoots returns where the walk starts, and the URL that is tried if robots.txt names no sitemap.
func (a *audit) sitemapRoots() (roots []string, guess string) {
	root, named := a.start.Origin.String()+"/", dialect.Sitemaps(a.live.Doc)
	switch {
	case len(named) > 0:
		roots = []string{root}
	case a.Folder != nil:
	case a.live.Record.Outage != nil:
		guess = root + "sitemap.xml"
		roots = []string{guess}
	default:
		roots, guess = []string{root}, root+"sitemap.xml"
	}
	if a.Draft != nil {
		drafted := slices.DeleteFunc(dialect.Sitemaps(a.Draft.Doc), func(url string) bool {
			u, err := weburl.ParseAbsolute(url)
			return err != nil || !a.hasRootFile() && !a.Folder.Covers(u)
		})
		roots, named = append(roots, drafted...), append(named, drafted...)
	}
	if a.Folder != nil {
		roots = append(roots, a.folderSitemaps(named)...)
		if roots == nil {
			a.unseen("No sitemap was read: the folder has no sitemap.xml, and no Sitemap line names another.")
		}
	}
	return roots, guess
}

func (a *audit) walkSitemaps() {
	if a.lockedOut() {
		return
	}
	a.enqueueLinked(a.start) // before listed pages can crowd it out
	roots, guess := a.sitemapRoots()
	var empty []*sitemap.Error
	var ruledOut string
	walker := sitemap.Walker{Client: &http.Client{Transport: a.web.Gate}, Timeout: a.Fetch.Timeout}
	for entry, err := range walker.Walk(sitemapflaw.Strictly(a.ctx), roots...) {
		fault, _ := errors.AsType[*sitemap.Error](err)
		flaw, isFlaw := errors.AsType[sitemapflaw.Flaw](err)
		switch {
		case err == nil:
			a.noteSitemap(entry.Sitemap)
			a.checkEntry(entry)
		case fault == nil || a.ctx.Err() != nil || fault.Sitemap == ruledOut && a.Sitemaps == 0:
		case gate.GaveUp(err):
			a.omit(rateLimited, "sitemap", fault.Sitemap)
		case a.Folder == nil && fault.Kind == sitemap.ErrUnreachable && unseen.Of(0, fault.Err.Error()) != nil:
			a.omit(firewalled, "sitemap", fault.Sitemap)
		case page.IsWithheld(err):
			a.omit(withheld, "sitemap", fault.Sitemap)
		case errors.Is(err, folder.ErrElsewhere):
			a.omit(elsewhere, "sitemap", fault.Sitemap)
		case fault.Sitemap == guess && a.Sitemaps == 0 && (!isFlaw || flaw.Kind == sitemapflaw.BadLine):
			// Many servers answer any URL with a page of theirs.
			ruledOut = guess
			a.unseen("No sitemap was read: robots.txt names none, and %s gives none (%.200s).", guess, fault.Err)
		case flaw.Kind == sitemapflaw.Empty:
			a.noteSitemap(fault.Sitemap)
			empty = append(empty, fault)
		case isFlaw:
			a.noteSitemap(fault.Sitemap)
			a.reportFlaw(fault, flaw, "")
		case fault.Kind == sitemap.ErrUnreachable && a.wasMisbuilt(fault.Sitemap): // which is reported
		case fault.Sitemap != a.live.Name: // a bad Sitemap line is lint's to report
			a.reportFault(fault)
		}
	}
	for _, fault := range empty {
		severity := report.Error
		if a.Listed > 0 {
			severity = report.Warning // the pages are in the others
		}
		a.reportFlaw(fault, sitemapflaw.Empty.In(""), severity)
	}
}

// noteSitemap counts a file that turns out to be a sitemap, once.
func (a *audit) noteSitemap(address string) {
	if address == a.lastSitemap || address == a.live.Name {
		return
	}
	a.lastSitemap = address
	a.Sitemaps++
	if u, err := weburl.Parse(address); err == nil && a.seen.first(u, listed) {
		a.judgeListed(sitemapBlocked, u, address)
	}
}

// reportFault reports what ended the reading of a sitemap, or kept it from starting.
func (a *audit) reportFault(fault *sitemap.Error) {
	c := sitemapUnreadable.about(fault.Err.Error()).in(fault.Sitemap)
	c.line, c.column = fault.Line, fault.Column
	switch {
	case fault.Kind == sitemap.ErrUnreachable:
		c = sitemapDown.about(words.Shorten(fault.Err.Error(), 200))
	case fault.Warning:
		c.severity, c.extent, c.message = report.Warning, harm.Corner, "{what}"
	case errors.Is(fault, sitemapflaw.ErrHTML):
		c.remedy = "name the XML file, or keep the server from answering its URL with a page"
	}
	a.add(c, fault.Sitemap)
}

// reportFlaw folds the flaws of one kind in one file. The first gives the place.
func (a *audit) reportFlaw(fault *sitemap.Error, flaw sitemapflaw.Flaw, severity report.Severity) {
	c := cause{check: sitemapBroken, severity: severity, remedy: flaw.Remedy, what: flaw.Problem}
	c.file, c.line, c.column = fault.Sitemap, fault.Line, fault.Column
	switch flaw.Loss {
	case sitemapflaw.File:
		c.extent, c.message = harm.Section, "search engines may reject this sitemap, since {what}{first}"
	case sitemapflaw.Entry:
		c.noun, c.message = "listed URL", "search engines may miss {n}, since {what}{first}"
	case sitemapflaw.Detail:
		c.severity, c.extent = report.Warning, harm.Corner
		c.message = "search engines may object to this sitemap, since {what}{first}"
		if flaw.Loc != "" {
			c.noun, c.message = "listed URL", "search engines may ignore a detail of {n}, since {what}{first}"
		}
	}
	if flaw.Found != "" {
		c.first = fmt.Sprintf(": %.80q", flaw.Found)
	}
	if flaw.Name != "" {
		c.first += ` (in Search Console, "` + flaw.Name + `")`
	}
	a.add(c, cmp.Or(words.Shorten(flaw.Loc, weburl.MaxLength), fault.Sitemap))
}

func (a *audit) checkEntry(entry sitemap.Entry) {
	a.Progress.Add(1)
	u, err := weburl.Parse(entry.Loc)
	if err != nil {
		return
	}
	if !entry.IsSitemap {
		a.Listed++
	}
	switch {
	case entry.Sitemap == a.live.Name:
	case (entry.OutOfScope || a.Folder != nil) && a.isMisbuilt(u):
		c := listedOnWrongHost.about(u.Origin.String())
		if entry.IsSitemap {
			c.noun = "listed sitemap"
		}
		a.add(c, entry.Loc)
		a.seen.first(u, misbuilt)
		return
	case entry.OutOfScope:
		a.add(outOfScope.in(entry.Sitemap), entry.Loc)
		if !u.Origin.SameSite(a.start.Origin) {
			return
		}
	}
	if !a.seen.first(u, listed) {
		return
	}
	if entry.IsSitemap {
		a.judgeListed(sitemapBlocked, u, entry.Loc)
		return
	}
	from := referrer{url: u, blocks: a.judgeListed(listedBlocked, u, entry.Loc)}
	a.enqueueListed(entry.Sitemap, u)
	for _, alternate := range entry.Alternates {
		a.checkTranslation(from, alternate.Loc)
	}
	for _, image := range entry.Images {
		a.checkResource(from, htmlpage.Image, image.Loc)
	}
}

// judgeListed reports as c each line that blocks a page or a sitemap.
func (a *audit) judgeListed(c cause, u weburl.URL, written string) []block {
	blocks := a.blocks(u)
	for _, b := range blocks {
		a.add(b.blame(c), written)
	}
	a.countForDraft(u)
	return blocks
}
