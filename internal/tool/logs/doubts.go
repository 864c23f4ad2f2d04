package logs

import (
	"slices"
	"time"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/verdict/crawlers"
)

// Doubts are what could not be judged, or may mislead. Counts are of crawlers' requests.
type Doubts struct {
	// Unserved were told that there is no file, although it has something to say to them.
	Unserved Answered
	// Unconfirmed are search crawlers that never passed a check, and were turned away. A real one
	// that is locked out looks so if the log has a CDN's addresses.
	Unconfirmed Answered

	// MixedHosts were all judged by one file. AssumedHost was taken for the lines that name none.
	MixedHosts  []string
	AssumedHost string
	// TooEarly came before the first known version bound them. Rewritten may not have their URLs as sent.
	TooEarly, Rewritten int
	// Earliest is when the first version went live. LastDate is that of the last dated one, if an undated one follows.
	Earliest, LastDate time.Time

	// NoDNS got no answer, Local came from a private address, and Proxied failed their check but name another client.
	NoDNS, Local, Proxied int
	// NonePassed is set if several crawlers had impostors, and no request passed a check.
	NonePassed bool
	// UnknownOwners of ranges are no crawler or operator. Unowned is set if ranges proved to be no one's.
	UnknownOwners []string
	Unowned       bool

	// These say which caps were reached, and how many requests may have been excused wrongly or were lost by it.
	TooManyBots, TooManyHosts, TooManyToTime bool
	MaybeExcused, Lost                       int
}

// Answered names some crawlers, and the statuses that they got.
type Answered struct {
	Crawlers []string
	Statuses Statuses
}

func (a *Answered) add(crawler string, status, requests int) {
	if a.Statuses == nil {
		a.Statuses = Statuses{}
	}
	a.Statuses[status] += requests
	if !slices.Contains(a.Crawlers, crawler) {
		a.Crawlers = append(a.Crawlers, crawler)
	}
}

func (a Answered) any() bool { return a.Crawlers != nil }

// doubts takes the tallies with the busiest first.
func (a *analysis) doubts(tallies []*tally, answers map[party][]reply) Doubts {
	d := Doubts{
		Unserved: unserved(tallies, answers), Unconfirmed: unconfirmed(tallies),
		TooEarly: a.unjudged, Earliest: a.history[0].Since,
		TooManyBots: a.crawlers.pool.own != nil, TooManyHosts: a.hosts.overflowed && a.hosts.only == "",
		TooManyToTime: a.pace.overflowed, Lost: a.charges.lost + a.drafted.lost + a.answers.lost + a.pages.lost,
	}
	if hosts := a.hosts.names(true); len(hosts) > 1 && a.hosts.only == "" && !a.hosts.alike {
		d.MixedHosts = hosts
	}
	if a.hosts.byName[""] != nil {
		d.AssumedHost = a.hosts.only
	}
	if a.rewritten {
		d.Rewritten = a.rewritable
	}
	if n := len(a.history); n > 1 && a.history[n-1].Since.IsZero() {
		d.LastDate = a.history[n-2].Since
	}
	a.doubtAddresses(&d)
	return d
}

// doubtAddresses finds where real crawlers may not have been told from impostors.
func (a *analysis) doubtAddresses(d *Doubts) {
	d.NoDNS, d.Local = a.verifier.unanswered, a.verifier.local
	verified, impostors := false, 0
	for _, t := range a.tallies {
		verified = verified || t.Verified > 0
		if t.Impostor {
			impostors++
		}
		if t.isImpostor() {
			d.Proxied += t.proxied
		}
	}
	d.NonePassed = !verified && impostors > 1 && d.Proxied == 0
	for _, ranges := range a.config.Lists {
		d.Unowned = d.Unowned || ranges.owners == nil && !verified
		for _, owner := range ranges.owners {
			known := func(m crawlers.Crawler) bool { return owns(owner, m) }
			came := slices.ContainsFunc(a.tallies, func(t *tally) bool { return known(t.member) })
			if !came && !slices.ContainsFunc(crawlers.Class(crawlers.All), known) {
				d.UnknownOwners = append(d.UnknownOwners, owner)
			}
		}
	}
}

func unserved(tallies []*tally, answers map[party][]reply) (found Answered) {
	atAnyHost := map[int32][]reply{}
	for who, replies := range answers {
		atAnyHost[who.tally] = append(atAnyHost[who.tally], replies...)
	}
	for _, t := range tallies {
		if t.isImpostor() || t.CrawlDelay == nil && len(t.judges[len(t.judges)-1].RuleLines()) == 0 {
			continue
		}
		for _, r := range atAnyHost[t.id] {
			missing := t.member.Agent.Dialect.Outcome(received(r.status), 0) == dialect.AllowAll
			if missing || t.Uninformed > 0 && !isServed(r.status) {
				found.add(t.Agent, r.status, r.count)
			}
		}
	}
	return found
}

func unconfirmed(tallies []*tally) (found Answered) {
	for _, t := range tallies {
		if !t.Impostor || !isSearch(t.Class) || t.own != nil && t.own.Verified > 0 {
			continue
		}
		for status, n := range t.Statuses {
			if isUnserved(status) {
				found.add(t.Agent, status, n)
			}
		}
	}
	return found
}
