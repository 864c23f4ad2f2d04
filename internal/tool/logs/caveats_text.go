package logs

import (
	"fmt"
	"slices"
	"time"

	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/verdict/crawlers"
)

type caveats []string

func (list *caveats) add(when bool, format string, args ...any) {
	if when {
		*list = append(*list, fmt.Sprintf(format, args...))
	}
}

func crawlerRequests(n int) string { return words.Count(n, "crawler request") }

// doubtLogs says what the logs and the dates leave open.
func (a *analysis) doubtLogs(list *caveats) {
	h, hosts := a.history, a.hosts.names(true)
	list.add(len(hosts) > 1 && a.hosts.only == "" && !a.hosts.alike,
		"the logs mix the hosts %s, and all are judged by one robots.txt: pick one with --host", words.List(hosts, 3))
	list.add(a.hosts.only != "" && a.hosts.byName[""] != nil,
		"some lines name no host, and are taken to be for %s", a.hosts.only)
	list.add(a.unjudged > 0 && a.judged > 0, "%s", a.tooEarly())
	list.add(a.rewritten && a.rewritable > 0 && a.rewritable < a.judged, "%s", a.notAsSent())
	if n := len(h); n > 1 && h[n-1].Since.IsZero() {
		list.add(true, "%s has no date, so from %s, when %s went live, only what both block is counted: "+
			"say when it went live, as %[1]s@DATE",
			h[n-1].Site.Name, h[n-2].Since.Format(time.DateOnly), h[n-2].Site.Name)
	}
}

func (a *analysis) notAsSent() string {
	return crawlerRequests(a.rewritable) +
		" went unjudged, since the log has URLs as the server may have rewritten them: " +
		"log $request or %r, or add --trust-urls if it rewrites none"
}

func (a *analysis) tooEarly() string {
	if first := a.history[0]; a.config.Archived {
		return fmt.Sprintf("%s went unjudged: the archive knows %s only from %s, "+
			"and for 24 hours after that crawlers might hold an earlier version",
			crawlerRequests(a.unjudged), first.Site.Name, words.Time(first.Since))
	}
	return fmt.Sprintf("%s went unjudged: until 24 hours after %s went live, "+
		"crawlers might hold a version that was not given", crawlerRequests(a.unjudged), a.history[0].Site.Name)
}

// doubtAddresses says where real crawlers may not have been told from impostors.
func (a *analysis) doubtAddresses(list *caveats) {
	const remedy = "behind a proxy or CDN, log the client's own address, or X-Forwarded-For and give --forwarded"
	list.add(a.verifier.unanswered > 0,
		"DNS gave no answer for %s, and that makes no one an impostor", crawlerRequests(a.verifier.unanswered))
	list.add(a.verifier.local > 0, "%s came from a private address or none, and could not be checked: %s",
		crawlerRequests(a.verifier.local), remedy)
	verified, impostors, proxied := false, 0, 0
	for _, t := range a.tallies {
		verified = verified || t.Verified > 0
		if t.Impostor {
			impostors++
		}
		if t.isImpostor() {
			proxied += t.proxied
		}
	}
	list.add(proxied > 0, "real crawlers may have been taken for impostors, as %s that failed the check had another "+
		"address in X-Forwarded-For: if the server is behind a proxy or CDN, add --forwarded",
		words.Count(proxied, "request"))
	list.add(!verified && impostors > 1 && proxied == 0,
		"real crawlers may have been taken for impostors, as no request passed its check: %s", remedy)
	for _, ranges := range a.config.Ranges {
		for _, owner := range ranges.owners {
			known := func(m crawlers.Crawler) bool { return owns(owner, m) }
			came := slices.ContainsFunc(a.tallies, func(t *tally) bool { return known(t.member) })
			list.add(!came && !slices.ContainsFunc(crawlers.Class(crawlers.All), known),
				"--ranges: %s is no crawler or operator of the catalogue or the logs", owner)
		}
		list.add(ranges.owners == nil && !verified,
			"--ranges: no crawler came from these addresses, so there is no telling whose they are: say, as NAME=FILE")
	}
}

// doubtCaps says which caps were reached.
func (a *analysis) doubtCaps(list *caveats, doubtful int) {
	const shorter = "give the logs a shorter span, or one --host, at a time"
	list.add(a.crawlers.pool.own != nil,
		"past the limit of %s uncatalogued bots, the rest are tallied as %s, and not timed",
		words.Number(mostStrangers), otherBots)
	list.add(a.hosts.overflowed && a.hosts.only == "",
		"past the limit of %s hosts, requests are not timed", words.Number(mostHosts))
	list.add(a.pace.overflowed, "there were too many requests to time all at once, "+
		"so a few that came too fast may be missed: give overlapping logs a shorter span at a time")
	list.add(doubtful > 0, "up to %s may have been excused wrongly, as there were too many to time to the second: %s",
		crawlerRequests(doubtful), shorter)
	lost := a.charges.lost + a.drafted.lost + a.answers.lost + a.pages.lost
	list.add(lost > 0, "%s went unjudged, as there are too many crawlers, hosts and rules to keep apart: %s",
		crawlerRequests(lost), shorter)
}

// unconfirmed names the search crawlers that never passed a check, and were turned away. A real one
// that is locked out looks so if the log has a CDN's addresses.
func unconfirmed(tallies []*tally) string {
	var names []string
	statuses := Statuses{}
	for _, t := range tallies {
		if !t.Impostor || !isSearch(t.Class) || t.own != nil && t.own.Verified > 0 {
			continue
		}
		for status, n := range t.Statuses {
			if isUnserved(status) {
				names, statuses[status] = append(names, t.Agent), statuses[status]+n
			}
		}
	}
	if names == nil {
		return ""
	}
	return fmt.Sprintf("the real %s may be kept out, as no request in that name passed its check, "+
		"and the server answered %s", words.List(crawlers.ByProminence(slices.Compact(names)), 3), statuses.codes())
}
