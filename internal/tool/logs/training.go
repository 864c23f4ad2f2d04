package logs

import (
	"strings"
	"time"

	"github.com/robots/robots/internal/engine/catalogue"
	"github.com/robots/robots/internal/verdict/harm"
)

// Training sorts the AI training crawlers that came by how the logs end for each.
type Training struct {
	// Allowed is let in by robots.txt and the server alike. Served last got a page that the file blocks.
	Allowed, Served []string
	// Refused was turned away by the server after it last got a page, if it ever did.
	Refused []string
	// Unserved is blocked, and now asks only for robots.txt, or for what is not there.
	Unserved []string
	// LastServed is when any of them last got a page.
	LastServed time.Time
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

func trainingOf(tallies []*tally) (r Training) {
	var lastServed int64
	for _, t := range tallies {
		// A log with no statuses cannot say who got a page.
		if t.Class != catalogue.AITraining || t.isImpostor() || t.Statuses[0] == t.Requests {
			continue
		}
		last := t.latest
		served := max(last.allowed, last.blocked)
		lastServed = max(lastServed, served)
		// It has kept coming for longer than a copy of the file lasts, and taken no page.
		hasStopped := instant(t.last).Sub(instant(served)) > 24*time.Hour
		switch {
		case last.blocked > last.refused && !hasStopped:
			r.Served = append(r.Served, t.Agent)
		case t.mayFetchPages() && last.allowed >= last.refusedAllowed, last.allowed > last.refused && !hasStopped:
			r.Allowed = append(r.Allowed, t.Agent)
		case last.refused > 0:
			r.Refused = append(r.Refused, t.Agent)
		default:
			r.Unserved = append(r.Unserved, t.Agent)
		}
	}
	if lastServed > 0 {
		r.LastServed = instant(lastServed)
	}
	return r
}

// mayFetchPages tells a crawler that was refused a blocked URL, and is welcome elsewhere, from one that is shut out.
func (t *tally) mayFetchPages() bool { return t.judges[len(t.judges)-1].Allowed(harm.AnyPage) }
