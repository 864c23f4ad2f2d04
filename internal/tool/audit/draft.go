package audit

import (
	"fmt"

	"github.com/robots/robots/internal/engine/prove"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/tool/diff"
	"github.com/robots/robots/internal/verdict/crawlers"
)

func (a *audit) compareDraft() {
	var err error
	a.changes, err = diff.Run(a.ctx, diff.Request{Old: a.live, New: a.Draft, Crawlers: a.Lint.Crawlers})
	if err != nil {
		a.unseen("The draft was not compared with the live file: %v.", err)
	}
	a.changed = map[*diff.Change]cause{}
	if len(a.changes.Undecided) > 0 {
		a.Incomplete = true
		a.unseen("The draft may change more for %s: %v.", crawlers.Phrase(a.changes.Undecided), prove.ErrUndecided)
	}
}

// countForDraft notes a real URL, once.
func (a *audit) countForDraft(u weburl.URL) {
	if a.Draft == nil || !a.governs(u.Origin) || !a.seen.first(u, counted) {
		return
	}
	for _, change := range a.changes.ChangesAt(u.Sent()) {
		c, isMet := a.changed[change]
		if !isMet {
			c = newlyBlocked
			if change.New.Allowed {
				c = newlyAllowed
			}
			c = c.about(fmt.Sprint(change.Old)).touching(change.Agents).at(a.Draft.Name, a.Draft.Doc, change.New.Line)
			a.changed[change] = c
		}
		a.add(c, u.String())
	}
}
