package logs

import (
	"fmt"
	"slices"
	"time"

	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/verdict/crawlers"
)

const nothingJudged = "nothing could be judged: "

type sentences []string

func (list *sentences) add(holds bool, format string, args ...any) {
	if holds {
		*list = append(*list, fmt.Sprintf(format, args...))
	}
}

func requests(n int) string { return words.Count(n, "crawler request") }

// whyUnjudged tells of the requests that could not be held against the file.
func (a *analysis) whyUnjudged() (list sentences) {
	list.add(a.tooEarly > 0, "%s went unjudged: the file is known only from %s, and until 24 hours after that "+
		"crawlers might hold an earlier version", requests(a.tooEarly), words.Time(a.history[0].Since))
	list.add(a.rewritten && a.rewritable > 0, "%s went unjudged, since the log has URLs as the server may have "+
		"rewritten them: log $request or %%r, or add --trust-urls if it rewrites none", requests(a.rewritable))
	return list
}

// fileCaveats say where crawlers may have had another file than the one that they are judged by.
func (a *analysis) fileCaveats(r *Result) (list sentences) {
	list.add(r.Unserved.any(), "%s: a crawler that gets that answer may fetch everything, and is not blamed for it. "+
		"Have /robots.txt answer 200 to all", r.unserved())
	list.add(r.SeveralHosts && a.config.Host == "", "the logs mix the hosts %s, and all are judged by one "+
		"robots.txt: pick one with --host", words.List(a.hosts.names(true), 3))
	list.add(a.hosts.only != "" && a.hosts.byName[""] != nil,
		"some lines name no host, and are taken to be for %s", a.hosts.only)
	if r.Unjudged == nil {
		list = append(list, a.whyUnjudged()...)
	}
	if n := len(a.history); n > 1 && a.history[n-1].Since.IsZero() {
		list.add(true, "%s has no date, so from %s only what both it and the version before block is counted: "+
			"say when it went live, as %[1]s@DATE", r.File, a.history[n-2].Since.Format(time.DateOnly))
	}
	return list
}

// addressCaveats say where real crawlers may not have been told from impostors.
func (a *analysis) addressCaveats(r *Result) (list sentences) {
	const proxy = "behind a proxy or CDN, log the client's own address, or X-Forwarded-For and give --forwarded"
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
	noDNS, local := a.verifier.unanswered, a.verifier.local
	list.add(r.Unconfirmed.any(), "%s: make sure that the log has clients' own addresses and no proxy's, "+
		"and that any --ranges are current", r.unconfirmed())
	list.add(noDNS > 0, "DNS gave no answer for %s, and that makes no one an impostor", requests(noDNS))
	list.add(local > 0, "%s came from a private address or none, and could not be checked: "+proxy, requests(local))
	list.add(proxied > 0, "real crawlers may have been taken for impostors, as %s that failed the check had another "+
		"address in X-Forwarded-For: if the server is behind a proxy or CDN, add --forwarded", requests(proxied))
	list.add(!verified && impostors > 1 && proxied == 0,
		"real crawlers may have been taken for impostors, as no request passed its check: "+proxy)
	for _, ranges := range a.config.Lists {
		for _, owner := range ranges.owners {
			known := func(m crawlers.Crawler) bool { return owns(owner, m) }
			came := slices.ContainsFunc(a.tallies, func(t *tally) bool { return known(t.member) })
			list.add(!came && !slices.ContainsFunc(crawlers.Class(crawlers.All), known),
				"--ranges: %s is no crawler or operator of the catalogue or the logs", owner)
		}
	}
	list.add(!verified && slices.ContainsFunc(a.config.Lists, func(list Ranges) bool { return list.owners == nil }),
		"--ranges: no crawler came from these addresses, so there is no telling whose they are: say, as NAME=FILE")
	return list
}

// capCaveats say which caps on memory may have changed a verdict.
func (a *analysis) capCaveats() (list sentences) {
	const shorter = "give the logs a shorter span, or one --host, at a time"
	lost := a.charges.lost + a.drafted.lost + a.answers.lost + a.pages.lost
	list.add(a.crawlers.pool.own != nil, "past the limit of %s uncatalogued bots, the rest are tallied as %s, "+
		"and not timed", words.Number(mostStrangers), otherBots)
	list.add(a.hosts.overflowed && a.hosts.only == "",
		"past the limit of %s hosts, requests are not timed", words.Number(mostHosts))
	list.add(a.pace.overflowed,
		"a few requests that came too fast may be missed, as there were too many to time: "+shorter)
	list.add(a.maybeExcused > 0, "up to %s may have been excused wrongly, as there were too many to time: "+shorter,
		requests(a.maybeExcused))
	list.add(lost > 0, "%s went unjudged, as there are too many crawlers, hosts and rules to keep apart: "+shorter,
		requests(lost))
	return list
}
