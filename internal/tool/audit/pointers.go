package audit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots/internal/read/htmlpage"
	"github.com/robots/robots/internal/read/pagelink"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/verdict/harm"
)

// A pointer is a page, and the canonical URL that it names.
type pointer struct{ from, to weburl.URL }

// followCanonical has a canonical URL read ahead of other links, to learn whether it is there.
func (a *audit) followCanonical(from, to weburl.URL) {
	a.canonicals = append(a.canonicals, pointer{from, to})
	if a.Folder != nil && !a.Folder.Covers(to) || !a.mayRead(to) || !a.seen.first(to, canonical) {
		return
	}
	a.admit(to)
	a.linkedQueue = slices.Insert(a.linkedQueue, 0, to)
}

func (a *audit) checkCanonicalTargets() {
	for _, p := range a.canonicals {
		status, isGone := a.gone[hashOf(p.to)]
		if !isGone {
			continue
		}
		a.addUse(cause{
			check: canonicalBroken, file: a.Site, noun: "canonical URL", who: harm.Leading,
			message: fmt.Sprint("pages may drop out of search, since they name {n} with status ", status),
			remedy:  "have each page name its own address, or one that exists",
		}, p.to.String(), p.from.String())
	}
}

func (a *audit) checkCanonicalsAgree(page *htmlpage.Page, at weburl.URL) {
	first := pagelink.Canonical(page, at.String())
	for other := range pagelink.Canonicals(page, at.String()) {
		if other == first {
			continue
		}
		c := cause{
			check: canonicalConflict, file: a.Site, noun: "page", who: harm.Leading, extent: harm.Corner,
			message: "search engines may choose the wrong address for {n}, since two canonical URLs are named",
			remedy:  "name only one, in the tags and the Link header together",
		}
		t := a.add(c, at.String())
		if t.Count == 1 && t.cause == c {
			t.remedy += fmt.Sprintf("; the first page names %.200s and %.200s", first, other)
		}
		return
	}
}

// checkLinks judges the pages to which a page leads visitors, and its translations.
func (a *audit) checkLinks(page *htmlpage.Page, at weburl.URL, pageBlocks []block) {
	for address := range pagelink.Translations(page, at.String()) {
		a.checkTranslation(address, at)
	}
	for link := range pagelink.Links(page, at.String()) {
		u, err := weburl.Parse(link.URL)
		if err != nil || u.Origin != at.Origin || link.NoFollow || a.seen.has(u, listed) {
			continue
		}
		for _, b := range a.judges.without(a.blocks(u), a.members, pageBlocks) {
			path, _, _ := strings.Cut(u.Target, "?")
			if harm.IsUpkeep(path) || harm.IsUpkeep(b.doc.Value(b.line)) || a.platformOf(b.doc).Stock(b.line) {
				continue
			}
			a.addUse(b.blame(cause{
				check: linkBlocked, noun: "linked page", extent: harm.Section, replaces: lintContent,
				message: blockedMessage,
				remedy:  `allow the pages that should be found, and mark links to the rest rel="nofollow"`,
			}), link.URL, at.String())
		}
	}
}

func (a *audit) checkTranslation(address string, at weburl.URL) {
	u, err := weburl.Parse(address)
	if err != nil || !u.Origin.SameSite(at.Origin) {
		return
	}
	blocks := a.blocks(u)
	if blocks == nil {
		return // as for nearly all of a sitemap's, so that the page need not be judged
	}
	for _, b := range a.judges.without(blocks, a.members, a.blocks(at)) {
		a.addUse(b.blame(cause{
			check: hreflangBlocked, noun: "translation", extent: harm.Section, replaces: lintContent,
			message: "searchers may be shown the wrong language, since robots.txt blocks {n} for {who}",
			remedy:  "allow each translation, or stop naming it with hreflang",
		}), address, at.String())
	}
}
