package logs

import (
	"strings"

	"github.com/robots/robots/internal/engine/catalogue"
	"github.com/robots/robots/internal/verdict/harm"
)

// Training sorts the AI training crawlers that came by how the logs end for each.
type Training struct {
	// Allowed is let in by robots.txt and the server alike. Served last got a page that the file blocks.
	Allowed, Served []string
	// KeptOut is turned away by the server, or is blocked and no longer takes pages.
	KeptOut []string
}

// lastAnswers has the latest second at which a crawler got each kind of answer for a page, or 0.
type lastAnswers struct{ allowed, blocked, refused, refusedAllowed int64 }

func (l *lastAnswers) note(v *visit, allowed bool) {
	now := v.Time.Unix()
	switch {
	case strings.HasPrefix(v.Target, "/.well-known/"): // open to all, even under enforce
	case isServed(v.Status) && allowed:
		l.allowed = max(l.allowed, now)
	case isServed(v.Status):
		l.blocked = max(l.blocked, now)
	case isRefusal(v.Status):
		l.refused = max(l.refused, now)
		if allowed {
			l.refusedAllowed = max(l.refusedAllowed, now)
		}
	}
}

func (r *Training) add(t *tally) {
	// A log with no statuses cannot say who got a page.
	if t.Class != catalogue.AITraining || t.isImpostor() || t.Statuses[0] == t.Requests {
		return
	}
	last := t.latest
	// It has kept coming for longer than a copy of the file lasts, and taken no page.
	hasStopped := between(max(last.allowed, last.blocked), t.last) > grace
	// A crawler that was refused a blocked URL may be welcome elsewhere.
	isWelcome := t.judges[len(t.judges)-1].Allowed(harm.AnyPage) && last.allowed >= last.refusedAllowed
	switch {
	case last.blocked > last.refused && !hasStopped:
		r.Served = append(r.Served, t.Agent)
	case isWelcome, last.allowed > last.refused && !hasStopped:
		r.Allowed = append(r.Allowed, t.Agent)
	default:
		r.KeptOut = append(r.KeptOut, t.Agent)
	}
}
