package audit

import (
	"regexp"
	"strings"

	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/read/htmlpage"
	"github.com/robots/robots/internal/read/pagelink"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/verdict/harm"
)

// checkResources judges the files that a page uses, and its canonical URL.
func (a *audit) checkResources(page *htmlpage.Page, at weburl.URL, pageBlocks []block) {
	if len(a.readers(pageBlocks)) == 0 {
		return // no crawler draws this page
	}
	hasIcon := false
	for r := range pagelink.Resources(page, at.String()) {
		a.checkResource(r, at, pageBlocks)
		hasIcon = hasIcon || r.Kind == htmlpage.Icon
	}
	// What browsers ask for unbidden. Only a folder shows, at no cost, whether it is there.
	icon := weburl.URL{Origin: at.Origin, Target: "/favicon.ico"}
	if a.isHome(at) && a.Folder != nil && a.Folder.Has(icon) && !hasIcon {
		a.checkResource(htmlpage.Resource{Kind: htmlpage.Icon, URL: icon.String()}, at, pageBlocks)
	}
	a.checkCanonical(page, at, pageBlocks)
}

func (a *audit) checkResource(r htmlpage.Resource, at weburl.URL, pageBlocks []block) {
	u, err := weburl.Parse(r.URL)
	if err != nil {
		return
	}
	if a.isDevelopment(u.Origin) {
		c := a.onWrongHost(u.Origin, "file")
		c.severity, c.extent = report.Warning, harm.Assets
		c.message = "pages may look broken, since they load {n} from " + u.Origin.String()
		a.addUse(c, r.URL, at.String())
		return
	}
	if !u.Origin.SameSite(at.Origin) || a.isBeyondFolder(u.Origin) {
		if a.seen.first(u, used) {
			a.omit(elsewhere, "file", r.URL)
		}
		return
	}
	a.countForDraft(u)
	c := cause{
		check: blockedResource, noun: string(r.Kind), extent: harm.Corner,
		message: "search results may lack pictures, since robots.txt blocks {n} for {who}",
		remedy:  "add an Allow line for each that should be shown",
	}
	judges := &a.imageJudges
	if r.Kind == htmlpage.Stylesheet || r.Kind == htmlpage.Script {
		judges, c.extent, c.replaces = &a.judges, harm.Assets, lintAssets
		c.message = "search engines may see pages broken or empty, since robots.txt blocks {n} for {who}"
		c.remedy = "allow the files that pages need"
	}
	for _, b := range judges.without(a.blocksFor(judges, u), a.members, pageBlocks) {
		if a.platformOf(b.doc).Stock(b.line) {
			continue
		}
		c := c
		if r.Kind == htmlpage.Image && judges.areShutOut(b.labels) {
			c.severity = report.Hint // many sites leave image search on purpose
		}
		a.addUse(b.blame(c), r.URL, at.String())
	}
}

var homeAlias = regexp.MustCompile(`(?i)/((index|default|home)(\.\w+|/)?)$|^/([a-z]{2}([-_][a-z]{2})?/?)?$`)

func (a *audit) checkCanonical(page *htmlpage.Page, at weburl.URL, pageBlocks []block) {
	a.checkCanonicalsAgree(page, at)
	address := pagelink.Canonical(page, at.String())
	u, err := weburl.Parse(address)
	if err != nil || hashOf(u) == hashOf(at) {
		return
	}
	// An article may rightly name its original elsewhere, but seldom at the very same path.
	if a.isDevelopment(u.Origin) || a.isBeyondFolder(u.Origin) && u.Target == at.Target {
		c := a.onWrongHost(u.Origin, "canonical URL")
		c.message = "pages may drop out of search, since they name {n} on " + u.Origin.String() +
			" in place of their own"
		if !a.isDevelopment(u.Origin) {
			c.severity = report.Warning
		}
		a.addUse(c, address, at.String())
		return
	}
	if !u.Origin.SameSite(at.Origin) {
		return
	}
	// The home page has other addresses, such as /index.html, /en/ and /?ref=a.
	path, _, _ := strings.Cut(at.Target, "?")
	if a.isHome(u) && a.seen.has(at, listed) && !homeAlias.MatchString(path) {
		a.add(cause{
			check: canonicalHome, file: a.Site, noun: "listed page", who: harm.Leading,
			message: "{n} may drop out of search, since each names the home page as its canonical URL",
			remedy:  "have the template name each page's own address",
		}, at.String())
	}
	a.countForDraft(u)
	blocks := a.blocks(u)
	if blocks == nil {
		a.followCanonical(at, u)
	}
	for _, b := range a.judges.without(blocks, a.members, pageBlocks) {
		a.addUse(b.blame(cause{
			check: canonicalBlocked, noun: "canonical URL",
			message: "pages may drop out of search, since they name {n} that robots.txt blocks for {who}",
			remedy:  "allow the canonical URL, or name one that is allowed",
		}), address, at.String())
	}
}
