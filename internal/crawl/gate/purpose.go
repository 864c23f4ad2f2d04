package gate

import (
	"context"
	"errors"
	"time"

	"github.com/robots/robots/internal/crawl/fetch"
	"github.com/robots/robots/internal/crawl/store"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/read/tdmrep"
	"github.com/robots/robots/internal/read/weburl"
)

// reservations are what a gate keeps of a tdmrep.json.
type reservations struct {
	file  tdmrep.File
	fault error
	size  int
}

func readReservations(e *Entry, body []byte) {
	const self, rule = 64, 192
	file, fault := tdmrep.Parse(body)
	e.reserved = &reservations{file: file, fault: fault, size: self}
	if len(file) > 0 {
		e.reserved.size += len(file)*rule + 4*len(body)
	}
}

// ReservationProblem says why a tdmrep.json may reserve more than is known, or returns "". fault is that of parsing it.
//
// A plain 401 or 403 is no problem: TDMRep says that a site which gives no access to the file does not
// take part, and many hosts answer so for any file that is missing.
func ReservationProblem(r *store.Record, fault error) string {
	switch outcome := r.Outcome(dialect.RFC9309, time.Now()); {
	case r.Outage != nil && (outcome == dialect.Defer || outcome == dialect.Hidden):
		return r.Outage.Problem
	case fault == tdmrep.ErrTooLarge:
		return fault.Error()
	}
	return ""
}

func (e *Entry) reservationProblem() string { return ReservationProblem(&e.Record, e.reserved.fault) }

// SiteUsage adds what the site's tdmrep.json says of using u to what its robots.txt does.
// The error is that of ctx, or an ErrUnreachable Refusal.
func (g *Gate) SiteUsage(
	ctx context.Context, u weburl.URL, purpose dialect.Purpose, robots dialect.Usage,
) (dialect.Usage, error) {
	if purpose != dialect.Training || robots.Stance == dialect.Refused {
		return robots, nil
	}
	entry, err := g.reservations.Get(ctx, u.Origin)
	if err != nil {
		return dialect.Usage{}, err
	}
	if problem := entry.reservationProblem(); problem != "" {
		r := Refusal{Kind: ErrUnreachable, Source: tdmrep.Path, Problem: problem, RetryAt: entry.Expires}
		if entry.Outage != nil {
			r.Status = entry.Outage.Status
		}
		return dialect.Usage{}, r
	}
	return robots.And(entry.reserved.file.Usage(u.Target)), nil
}

// minds reports whether the gate's purpose bears on a request. A site's own rules and maps are not put to it.
func (g *Gate) minds(ctx context.Context, target string) bool {
	return g.config.Purpose != "" && target != dialect.RobotsTxt && target != tdmrep.Path && !fetch.IsForSitemap(ctx)
}

// judgeUse returns an error unless the site's files leave the gate's purpose open for a URL that may be fetched.
func (g *Gate) judgeUse(ctx context.Context, url string, u weburl.URL, entry *Entry, d dialect.Decision) error {
	if !g.minds(ctx, u.Target) {
		return nil
	}
	purpose := g.config.Purpose
	usage, err := g.SiteUsage(ctx, u, purpose, g.policyOf(entry).Terms().Usage(d, u.Sent(), purpose))
	if r, unreachable := errors.AsType[Refusal](err); unreachable {
		return g.withhold(url, r)
	}
	if usage.Stance != dialect.Refused {
		return err
	}
	if usage.Line > 0 {
		usage.Source = "robots.txt, " + usage.Source
	}
	return g.withhold(url, Refusal{Kind: ErrRefused, Source: usage.Source})
}

// withhold tells the observer that a page is not handed over, and returns the caller's error.
func (g *Gate) withhold(url string, r Refusal) error {
	r.URL, r.Purpose = url, g.config.Purpose
	err := g.config.Refuse(r)
	event := Event{Kind: Refused, URL: url, Purpose: r.Purpose, Source: r.Source, Err: err}
	if r.Kind != ErrRefused {
		event.Kind, event.Source, event.Problem = Unread, "", r.Error()
	}
	g.tell(event)
	return err
}
