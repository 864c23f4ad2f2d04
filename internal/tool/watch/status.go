package watch

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/robots/robots/internal/crawl/archive"
	"github.com/robots/robots/internal/engine/panics"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/tool/history"
)

const (
	// Each kind of event has room of its own, so that a server that keeps failing cannot crowd out a change.
	mostEdits   = 10
	mostOfAKind = 4
	// lateDays is how long a change needs a look. It outlasts a holiday of someone who looks once a week.
	lateDays = 14
)

// A SiteStatus is how one site stands. Its pages are sent to clients, so it holds no secret and no local path.
type SiteStatus struct {
	Origin  weburl.Origin
	Title   string
	Staging bool
	// Checked is when robots.txt was last asked for, and NoFile says what came if that was not a file.
	Checked time.Time
	NoFile  string
	// Rules is nil unless it is known what crawlers go by, and Pages if only robots.txt is watched.
	Rules *Rules
	Pages *Pages
	// Concerns has the worst first.
	Concerns []Concern
	// Past has the latest events, newest first. Cut is set if there are more.
	// Began is the time of the oldest that was read.
	Past  []Event
	Cut   bool
	Began time.Time
}

// A Concern is one reason why a site is not green: an event that still holds, since its Time if that is known.
type Concern struct {
	Event
	// Label is a few words.
	Label string
	// Guessed is set if it rests only on the look of a path. Many sites mean such a block, so it is shown and is
	// not counted among what needs a look now.
	Guessed bool
}

// statuses has the worst site first. It goes on past one that there is no telling of.
func (w *watcher) statuses(ctx context.Context, at time.Time) (sites []SiteStatus, err error) {
	err = w.Archive.Write(func(tx *archive.Tx) error {
		tx.IndexEvents()
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, origin := range w.Sites {
		site := w.site(origin)
		s := SiteStatus{Origin: origin, Staging: site.Staging}
		s.Title = cmp.Or(site.Name, strings.TrimPrefix(origin.String(), "https://"))
		err := panics.Catch(panics.AsBug, func() error { return w.fillStatus(ctx, &s, site, at) })
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err != nil {
			w.fail(fmt.Errorf("the page cannot tell of %v: %w", origin, err))
			s.add(cannotTell, unfinished)
		}
		s.addStanding(at)
		sites = append(sites, s)
	}
	slices.SortStableFunc(sites, func(a, b SiteStatus) int { return b.rank() - a.rank() })
	return sites, nil
}

// fillStatus reads the site from the archive, and adds the concerns of its last answer for robots.txt.
func (w *watcher) fillStatus(ctx context.Context, s *SiteStatus, site Site, at time.Time) error {
	m, err := w.recall(s.Origin)
	if err != nil {
		return err
	}
	s.Checked = m.last.Tried
	if site.ReadsPages {
		s.Pages = cmp.Or(m.state.Pages, &Pages{Unread: "The pages have not been read yet."})
	}
	var leading archive.Timeline
	err = w.Archive.Read(func(tx *archive.Tx) error {
		leading = tx.Leading(s.Origin.String(), at)
		s.readPast(tx)
		return nil
	})
	if err != nil {
		return err
	}
	// What an earlier pass saw must not stand for a visit that came to nothing.
	if len(leading) == 0 || s.Checked.Before(w.passBegan) {
		s.add(cannotTell, unfinished)
		return nil
	}
	now, err := history.Load(w.Archive, s.Origin, leading)
	// An outage or a refusal is known without the file before it.
	if err != nil && (now.Damage == nil || now.Kind != history.Outage) {
		return err
	}
	if m.state.Unseen && now.Unseen == nil {
		s.add(cannotTell, unfinished)
		return nil
	}
	if now.Kind != history.File {
		s.addNoFile(ctx, now, m.state)
	}
	if now.Kind == history.Outage {
		return nil
	}
	s.Rules = rulesOf(ctx, now, s.Pages)
	if site.Intent == nil {
		return nil
	}
	// The event that told of the intent may be of an older file.
	tested, _, err := site.testIntent(ctx, now, w.Crawlers)
	if tested.Kind == IntentBroken {
		tested.Action = s.Rules.withPlace(usualActions[IntentBroken])
		s.add(kindLabels[IntentBroken], tested)
	}
	return err
}

// readPast goes by the stored events, and compares no file again.
func (s *SiteStatus) readPast(tx *archive.Tx) {
	seen := map[Kind]int{}
	for stored := range tx.Latest(s.Origin.String()) {
		if seen[Changed] == mostEdits {
			s.Cut = true
			return
		}
		e := readEvent(tx, stored)
		s.Began = e.Time
		seen[e.Kind]++
		if e.Kind != Changed && seen[e.Kind] > mostOfAKind {
			s.Cut = true
		} else if e.Kind != First {
			s.Past = append(s.Past, e)
		}
	}
}

// latest returns the events of one kind, newest first.
func (s SiteStatus) latest(kind Kind) []Event {
	return slices.DeleteFunc(slices.Clone(s.Past), func(e Event) bool { return e.Kind != kind })
}
