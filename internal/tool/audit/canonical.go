package audit

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/read/pagelink"
	"github.com/robots/robots/internal/read/weburl"
)

// A pointer is a page, and the canonical URL that it names.
type pointer struct{ from, to weburl.URL }

// homeAlias matches the home page's other paths, such as /index.html and /en/.
var homeAlias = regexp.MustCompile(`(?i)/((index|default|home)(\.\w+|/)?)$|^/([a-z]{2}([-_][a-z]{2})?/?)?$`)

func (a *audit) checkCanonical(from referrer) {
	at := from.url
	address := pagelink.Canonical(from.page, at.String())
	for other := range pagelink.Canonicals(from.page, at.String()) {
		if other != address {
			c := twoCanonicals
			c.first = fmt.Sprintf("%.200s and %.200s", address, other)
			a.add(c, at.String())
			break
		}
	}
	u, err := weburl.Parse(address)
	c := canonicalOnWrongHost.about(u.Origin.String())
	switch {
	case err != nil || hashOf(u) == hashOf(at):
	case a.isDevelopment(u.Origin):
		a.addUse(c, address, at)
	case a.isBeyondFolder(u.Origin) && u.Target == at.Target:
		// An article may rightly name its original elsewhere, but seldom at the very same path.
		c.severity = report.Warning
		a.addUse(c, address, at)
	case u.Origin.SameSite(at.Origin):
		if a.isHome(u) && a.seen.has(at, listed) && !homeAlias.MatchString(at.Path()) {
			a.add(canonicalIsHome, at.String())
		}
		a.countForDraft(u)
		if a.blocks(u) == nil {
			a.followCanonical(at, u)
		}
		for _, b := range a.blocksBehind(from.blocks, a.pageJudges, u) {
			a.addUse(b.blame(blockedCanonical), address, at)
		}
	}
}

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
		if status, isGone := a.gone[hashOf(p.to)]; isGone {
			a.addUse(canonicalGone.about(fmt.Sprint("status ", status)), p.to.String(), p.from)
		}
	}
}
