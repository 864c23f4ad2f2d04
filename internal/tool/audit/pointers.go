package audit

import (
	"slices"

	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/read/htmlpage"
	"github.com/robots/robots/internal/read/pagelink"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/harm"
)

// followLinks judges the pages to which a page leads visitors, and queues them.
func (a *audit) followLinks(from referrer) {
	noFollow := from.page.For(crawlers.Named(a.Fetch.UserAgent).Agent).Has(htmlpage.NoFollow)
	for link := range pagelink.Links(from.page, from.url.String()) {
		u, err := weburl.Parse(link.URL)
		if err != nil || u.Origin != from.url.Origin {
			continue
		}
		if !link.NoFollow && !a.seen.has(u, listed) {
			a.checkLink(from, u, link.URL)
		}
		a.countForDraft(u)
		// A folder's pages are found by listing it, which cannot go on for ever as links can.
		if a.Folder == nil && (a.OwnSite || !noFollow && !link.NoFollow) {
			a.enqueueLinked(u)
		}
	}
}

func (a *audit) checkLink(from referrer, u weburl.URL, written string) {
	path := u.Path()
	for _, b := range a.blocksBehind(from.blocks, a.pageJudges, u) {
		if !harm.IsUpkeep(path) && !harm.IsUpkeep(b.doc.Value(b.line)) && !a.platformOf(b.doc).Stock(b.line) {
			a.addUse(b.blame(blockedLink), written, from.url)
		}
	}
}

func (a *audit) checkTranslation(from referrer, address string) {
	u, err := weburl.Parse(address)
	if err != nil || !u.Origin.SameSite(from.url.Origin) {
		return
	}
	for _, b := range a.blocksBehind(from.blocks, a.pageJudges, u) {
		a.addUse(b.blame(blockedTranslation), address, from.url)
	}
}

// checkResources judges the files that a page uses.
func (a *audit) checkResources(from referrer) {
	hasIcon := false
	for r := range pagelink.Resources(from.page, from.url.String()) {
		a.checkResource(from, r.Kind, r.URL)
		hasIcon = hasIcon || r.Kind == htmlpage.Icon
	}
	// What browsers ask for unbidden. Only a folder shows, at no cost, whether it is there.
	icon := weburl.URL{Origin: from.url.Origin, Target: "/favicon.ico"}
	if a.isHome(from.url) && a.Folder != nil && a.Folder.Has(icon) && !hasIcon {
		a.checkResource(from, htmlpage.Icon, icon.String())
	}
}

func (a *audit) checkResource(from referrer, kind htmlpage.ResourceKind, address string) {
	u, err := weburl.Parse(address)
	switch {
	case err != nil:
		return
	case a.isDevelopment(u.Origin):
		a.addUse(fileOnWrongHost.about(u.Origin.String()), address, from.url)
		return
	case !u.Origin.SameSite(from.url.Origin) || a.isBeyondFolder(u.Origin):
		if a.seen.first(u, used) {
			a.omit(elsewhere, "file", address)
		}
		return
	}
	a.countForDraft(u)
	blocked, judges := blockedImage, a.imageJudges
	if kind == htmlpage.Stylesheet || kind == htmlpage.Script {
		blocked, judges = blockedAsset, a.pageJudges
	}
	blocked.noun = string(kind)
	wantsImages := func(label string) bool { return !slices.Contains(a.noImages, label) }
	for _, b := range a.blocksBehind(from.blocks, judges, u) {
		c := b.blame(blocked)
		if kind == htmlpage.Image && !slices.ContainsFunc(b.labels, wantsImages) {
			c.severity = report.Hint // many sites leave image search on purpose
		}
		if !a.platformOf(b.doc).Stock(b.line) {
			a.addUse(c, address, from.url)
		}
	}
}
