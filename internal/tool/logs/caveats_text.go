package logs

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/verdict/crawlers"
)

type sentences []string

func (list *sentences) add(when bool, format string, args ...any) {
	if when {
		*list = append(*list, fmt.Sprintf(format, args...))
	}
}

func requests(n int) string { return words.Count(n, "crawler request") }

// Caveats words the doubts.
func (r *Result) Caveats() []string {
	const (
		proxy   = "behind a proxy or CDN, log the client's own address, or X-Forwarded-For and give --forwarded"
		shorter = "give the logs a shorter span, or one --host, at a time"
	)
	var list sentences
	d := r.Doubts
	list.add(d.Unserved.any(), "%s: a crawler that gets that answer may fetch everything, and is not blamed for it. "+
		"Have /robots.txt answer 200 to all", d.unserved())
	list.add(d.MixedHosts != nil, "the logs mix the hosts %s, and all are judged by one robots.txt: "+
		"pick one with --host", words.List(d.MixedHosts, 3))
	list.add(d.AssumedHost != "", "some lines name no host, and are taken to be for %s", d.AssumedHost)
	if !r.NothingJudged {
		list = append(list, d.unjudged()...)
	}
	list.add(!d.LastDate.IsZero(), "%s has no date, so from %s only what both it and the version before block "+
		"is counted: say when it went live, as %[1]s@DATE", r.File, d.LastDate.Format(time.DateOnly))

	list.add(d.Unconfirmed.any(), "%s: make sure that the log has clients' own addresses and no proxy's, "+
		"and that any --ranges are current", d.unconfirmed())
	list.add(d.NoDNS > 0, "DNS gave no answer for %s, and that makes no one an impostor", requests(d.NoDNS))
	list.add(d.Local > 0, "%s came from a private address or none, and could not be checked: "+proxy, requests(d.Local))
	list.add(d.Proxied > 0, "real crawlers may have been taken for impostors, as %s that failed the check had another "+
		"address in X-Forwarded-For: if the server is behind a proxy or CDN, add --forwarded", requests(d.Proxied))
	list.add(d.NonePassed, "real crawlers may have been taken for impostors, as no request passed its check: "+proxy)
	for _, owner := range d.UnknownOwners {
		list.add(true, "--ranges: %s is no crawler or operator of the catalogue or the logs", owner)
	}
	list.add(d.Unowned,
		"--ranges: no crawler came from these addresses, so there is no telling whose they are: say, as NAME=FILE")

	list.add(d.TooManyBots, "past the limit of %s uncatalogued bots, the rest are tallied as %s, and not timed",
		words.Number(mostStrangers), otherBots)
	list.add(d.TooManyHosts, "past the limit of %s hosts, requests are not timed", words.Number(mostHosts))
	list.add(d.TooManyToTime,
		"a few requests that came too fast may be missed, as there were too many to time: "+shorter)
	list.add(d.MaybeExcused > 0, "up to %s may have been excused wrongly, as there were too many to time: "+shorter,
		requests(d.MaybeExcused))
	list.add(d.Lost > 0, "%s went unjudged, as there are too many crawlers, hosts and rules to keep apart: "+shorter,
		requests(d.Lost))
	return list
}

// Unjudged says why nothing could be judged, or is nil if something was.
func (r *Result) Unjudged() error {
	if !r.NothingJudged {
		return nil
	}
	return errors.New(nothingJudged + strings.Join(r.Doubts.unjudged(), "; "))
}

const nothingJudged = "nothing could be judged: "

func (d Doubts) unjudged() (list sentences) {
	list.add(d.TooEarly > 0, "%s went unjudged: the file is known only from %s, and until 24 hours after that "+
		"crawlers might hold an earlier version", requests(d.TooEarly), words.Time(d.Earliest))
	list.add(d.Rewritten > 0, "%s went unjudged, since the log has URLs as the server may have rewritten them: "+
		"log $request or %%r, or add --trust-urls if it rewrites none", requests(d.Rewritten))
	return list
}

func (d Doubts) unserved() string {
	return fmt.Sprintf("robots.txt was not served to %s (%s)", d.Unserved.who(), d.Unserved.Statuses.codes())
}

func (d Doubts) unconfirmed() string {
	return fmt.Sprintf("the real %s may be kept out, as no request in that name passed its check, "+
		"and the server answered %s", d.Unconfirmed.who(), d.Unconfirmed.Statuses.codes())
}

func (a Answered) who() string { return words.List(crawlers.ByProminence(a.Crawlers), 3) }
