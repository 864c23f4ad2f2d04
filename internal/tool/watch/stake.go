package watch

import (
	"cmp"
	"context"
	"fmt"

	"github.com/robots/robots/internal/read/unpack"
	"github.com/robots/robots/internal/read/urllist"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/verdict"
	"github.com/robots/robots/internal/verdict/harm"
	"github.com/robots/robots/internal/verdict/pagelist"
)

// A tally holds pages against robots.txt as they stream by, since all sites' pages would not fit in memory.
type tally struct {
	all     harm.Share
	engines []engineTally
	sampled bool
	// regained is set if an engine may fetch a page that it could not before.
	regained bool
}

type engineTally struct {
	label string
	now   verdict.Judge
	// before is nil unless the file has changed.
	before *verdict.Judge
	// lost has those of the blocked pages that were allowed before.
	blocked, lost harm.Share
}

func (s *survey) newTally() *tally {
	t := new(tally)
	for _, m := range s.engines {
		e := engineTally{label: m.Label, now: s.file.Judge(m)}
		if s.before != nil {
			e.before = new(s.before.Judge(m))
		}
		t.engines = append(t.engines, e)
	}
	return t
}

// add reports whether any engine may fetch the page.
func (t *tally) add(p harm.Page) (allowed bool) {
	t.all.Add(p)
	for i := range t.engines {
		e := &t.engines[i]
		if e.now.Allowed(p.Sent) {
			allowed = true
			t.regained = t.regained || e.before != nil && !e.before.Allowed(p.Sent)
			continue
		}
		e.blocked.Add(p)
		if e.before != nil && e.before.Allowed(p.Sent) {
			e.lost.Add(p)
		}
	}
	return allowed
}

// stake is that of the engine with the largest part.
func (t *tally) stake(part func(engineTally) harm.Share) Stake {
	var worst harm.Share
	stake := Stake{Pages: t.all.URLs, Sampled: t.sampled, Unit: t.all.Unit, Weight: t.all.Weight}
	for _, e := range t.engines {
		share := part(e)
		if share.URLs > 0 && (worst.URLs == 0 || share.Of(t.all) > worst.Of(t.all)) {
			worst, stake.Agent = share, e.label
		}
		stake.Much = stake.Much || harm.Count{Part: share, Whole: t.all}.Many()
	}
	stake.Blocked, stake.BlockedWeight, stake.Examples = worst.URLs, worst.Weight, worst.Examples
	return stake
}

// tallyExport has the site's export, if there is one, stand for its sitemaps.
// An export is held whole, so few are read at once.
func (s *survey) tallyExport(ctx context.Context) error {
	if s.site.export == "" {
		return nil
	}
	s.judging <- struct{}{}
	defer func() { <-s.judging }()
	pages, err := s.site.exported(ctx, s.isOwn)
	if err != nil {
		return err
	}
	t := s.newTally()
	for _, p := range pages {
		t.add(p)
	}
	if t.all.URLs == 0 {
		return fmt.Errorf("%s: the file has no page of this site: give the site's own export", s.site.exportPlace)
	}
	s.tally = t
	return nil
}

// exported returns the site's own pages in its export, or nil if it has none.
func (s Site) exported(ctx context.Context, isOwn func(weburl.URL) bool) (own harm.Pages, err error) {
	if s.export == "" {
		return nil, nil
	}
	pages, err := pagelist.Load(ctx, pagelist.Request{
		Name:    s.export,
		Options: urllist.Options{Weight: s.weight, ManyHosts: true, Unpack: unpack.ExceptZip},
		Bad:     func(urllist.Item) {}, // such as a row of totals
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.exportPlace, err)
	}
	own = pages[:0]
	for _, p := range pages {
		u, _ := weburl.Parse(p.URL)
		u.Origin = cmp.Or(u.Origin, s.Origin)
		if isOwn(u) {
			p.URL = u.String() // without any password
			own = append(own, p)
		}
	}
	return own, nil
}

func (t *tally) blocked() Stake { return t.stake(func(e engineTally) harm.Share { return e.blocked }) }

// weigh adds to the events of robots.txt what they mean for the site's pages.
func (t *tally) weigh(events []Event) {
	for i := range events {
		e := &events[i]
		switch e.Kind {
		case First:
			t.blocked().tell(e, "is blocked from")
		case Changed:
			e.Unblocks = e.Unblocks || e.onlyOpens && t.regained
			t.stake(func(e engineTally) harm.Share { return e.lost }).tell(e, "loses")
		}
	}
}

// tell has an event lead with the pages that are blocked, if any are.
func (s Stake) tell(e *Event, verb string) {
	if s.Blocked == 0 {
		return
	}
	e.Count, e.Examples, e.Urgent = s.Blocked, s.Examples, e.Urgent || s.Much
	e.Summary, e.Action, e.Unblocks = s.Agent+" "+verb+" "+s.share()+". "+e.Summary, blockAction, false
}
