package watch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/robots/robots/internal/crawl/archive"
	"github.com/robots/robots/internal/crawl/fetch"
	"github.com/robots/robots/internal/crawl/gate"
	"github.com/robots/robots/internal/crawl/store"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/panics"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/tool/history"
	"github.com/robots/robots/internal/verdict"
)

// A turn is a site's place in a pass.
type turn struct {
	origin weburl.Origin
	due    time.Time
	// retry is set for the second try after a failure.
	retry bool
	// waitingSince is when the site was first found to be another pass's.
	waitingSince time.Time
}

// A visit is one fetch of a site's robots.txt, and all that follows from it.
type visit struct {
	*run
	site Site
	memory
	record  store.Record
	fetched archive.Fetch
	// now is the file, and before what it was, if its text has changed.
	now    history.Snapshot
	before *verdict.Site
	events []Event
}

// errAgain says that a site has been given another turn.
var errAgain = errors.New("the site is to be tried again")

func fileOf(origin weburl.Origin) string { return origin.String() + dialect.RobotsTxt }

// take holds the site's claim from before it reads the archive until it has written, so that what it records is
// the newest, and what it reports is news.
func (r *run) take(ctx context.Context, t turn) error {
	if err := sleep(ctx, time.Until(t.due)); err != nil {
		return err
	}
	v, work := &visit{run: r, site: r.site(t.origin)}, "visit "+t.origin.String()
	claimed, err := r.claims.Try(work)
	if err != nil {
		return err
	}
	if claimed {
		defer r.claims.Release(work)
		// What one site serves must not keep the others from being watched.
		return panics.Catch(panics.AsBug, func() error { return v.look(ctx, t.retry) })
	}
	t.waitingSince = cmp.Or(t.waitingSince, time.Now())
	patience := r.patience()
	if v.site.ReadsPages {
		patience += longestReading
	}
	if time.Since(t.waitingSince) > patience {
		return fmt.Errorf("another pass has held it for %v: see if that is stuck", patience)
	}
	return r.postpone(t, claimPause)
}

// endsPass reports whether the context has ended, or an error is the archive's and no single site's.
func endsPass(ctx context.Context, err error) bool {
	_, ofArchive := errors.AsType[*archive.Error](err)
	return ctx.Err() != nil || ofArchive
}

// A memory is what the archive has of a site.
type memory struct {
	// stored is the state as it was read.
	stored string
	state  state
	// watched is set if there was a state, and it could be read.
	watched bool
	// last has only its time if its file is damaged, so that the site is asked for the whole of it.
	last   store.Record
	damage error
}

func (w *watcher) recall(origin weburl.Origin) (m memory, err error) {
	err = w.Archive.Read(func(tx *archive.Tx) error {
		m.stored = tx.Watched(origin.String())
		m.last = tx.Recall(origin.String(), time.Now())
		return nil
	})
	if _, damaged := errors.AsType[*archive.DamagedError](err); damaged {
		m.last, m.damage, err = store.Record{Tried: m.last.Tried}, err, nil
	}
	m.watched = json.Unmarshal([]byte(m.stored), &m.state) == nil
	if !m.watched {
		m.state = state{}
	}
	return m, err
}

// look fetches a site's file, and stores the fetch with what follows from it, unless it is to be tried again.
func (v *visit) look(ctx context.Context, isRetry bool) error {
	resp, err := v.fetch(ctx)
	if err != nil {
		return err
	}
	wait := max(v.retryWait(), fetch.RetryAfter(resp.Status, resp.Header))
	mayRetry := !isRetry && wait <= max(LongestRetry, v.Retry)
	known := v.state
	var fault error
	err = panics.Catch(panics.AsBug, func() (err error) {
		fault, err = v.judge(ctx, mayRetry)
		return err
	})
	switch {
	case errors.Is(err, errAgain):
		return v.postpone(turn{origin: v.site.Origin, retry: true}, wait)
	case endsPass(ctx, err):
		return cmp.Or(ctx.Err(), err) // a proof may have been cut short
	case err != nil:
		v.state, fault = known, err
		v.events = v.state.noteUnseen("Cannot tell what robots.txt says: "+err.Error()+".", err.Error(), 0)
	case v.site.ReadsPages:
		fault = errors.Join(fault, panics.Catch(panics.AsBug, func() error { return v.survey(ctx, resp) }))
	}
	if ctx.Err() != nil {
		return ctx.Err() // pages may have been cut short
	}
	if err := cmp.Or(v.settle(), fault); err != nil {
		return err
	}
	v.noteAnswer(resp)
	return nil
}

func (v *visit) fetch(ctx context.Context) (resp fetch.Response, err error) {
	origin := v.site.Origin
	v.recalling.Lock()
	v.memory, err = v.recall(origin)
	v.recalling.Unlock()
	if err != nil {
		return resp, err
	}
	have := fetch.Validators{ETag: v.last.ETag, LastModified: v.last.LastModified}
	resp = v.signedClient().Get(ctx, fileOf(origin), have)
	if ctx.Err() != nil {
		return resp, ctx.Err() // which says nothing about the site
	}
	// The archive has one answer for each millisecond.
	time.Sleep(time.Until(v.last.Tried.Add(time.Millisecond)))
	v.record = gate.Update(v.last, resp, time.Now().UTC().Truncate(time.Millisecond))
	v.fetched = archive.NewFetch(origin.String(), v.record)
	if v.damage != nil {
		err = v.repair()
	}
	return resp, err
}

// repair mends a damaged copy if the site still serves the same file, and says how that went.
func (v *visit) repair() error {
	err := v.Archive.Write(func(tx *archive.Tx) error {
		tx.Repair(v.fetched)
		return nil
	})
	if err != nil {
		return err
	}
	m, err := v.recall(v.site.Origin)
	v.mu.Lock()
	defer v.mu.Unlock()
	if m.damage != nil {
		v.warn(m.damage.Error())
	} else if err == nil {
		v.warn("the archived robots.txt of " + v.site.Origin.String() + " was damaged, and has been repaired")
	}
	return err
}

// judge finds the events of robots.txt, or gives errAgain for a failure that is to be tried again before it is told.
// An intent that cannot be tested must not keep a change from being told, so its error is returned apart.
func (v *visit) judge(ctx context.Context, mayRetry bool) (ofIntent, err error) {
	v.judging <- struct{}{}
	defer func() { <-v.judging }()
	until := v.state.Good
	if until.IsZero() && (!v.watched || v.state.Unseen) {
		until = time.Now() // what others put in the archive is a start to count changes from
	}
	good, err := history.LastSeen(v.Archive, v.site.Origin, until)
	if err != nil {
		return nil, err
	}
	seen := archive.Observation{Answer: v.fetched.Answer(), First: v.record.Tried, Last: v.record.Tried}
	v.now = history.NewSnapshot(fileOf(v.site.Origin), seen, v.record, v.record.Body)
	if v.isLocked() {
		v.state.Unseen = false
		return nil, nil
	}
	if good != nil && v.state.Good.IsZero() {
		v.state.Good = good.First
	}
	if troubled(good, v.now) {
		v.events = v.state.fail(ctx, v.now)
		if mayRetry && v.events != nil && v.events[0].Kind == Failing {
			return nil, errAgain
		}
		return nil, nil
	}
	v.events, err = v.state.advance(ctx, good, v.now, v.Crawlers)
	if good != nil && good.Damage == nil && good.Text.Doc.Text != v.now.Text.Doc.Text {
		v.before = new(good.Site())
	}
	if err != nil || v.site.Intent == nil {
		return nil, err
	}
	tested, broken, ofIntent := v.site.testIntent(ctx, v.now, v.Crawlers)
	if ofIntent == nil && v.state.hold(broken) {
		v.events = append(v.events, tested)
	}
	return ofIntent, nil
}

// settle stores the fetch, the events that follow from it and the new state: all, or none.
func (v *visit) settle() error {
	v.state.Hooked = v.state.Hooked || v.site.webhook != nil
	state, err := json.Marshal(v.state)
	if err != nil {
		return err
	}
	name, at := v.site.Origin.String(), v.record.Tried
	var events []string
	for _, e := range v.events {
		e.Origin, e.Name, e.Time, e.Action = name, v.site.Name, at, cmp.Or(e.Action, usualActions[e.Kind])
		if v.site.Staging && (e.Kind == First || e.Kind == Changed || e.Kind == Failing) {
			e.Urgent, e.Unblocks, e.Action = false, false, stagingAction
		}
		if e.Unblocks {
			e.Summary, e.Action = unblockSummary+e.Summary, unblockAction
		}
		events = append(events, e.encode())
	}
	return v.Archive.Write(func(tx *archive.Tx) error {
		tx.Record(v.fetched)
		if tx.Watched(name) != v.stored {
			return nil // a watch that takes no claims has reported meanwhile, and the next pass counts from that
		}
		if string(state) != v.stored {
			tx.SetWatched(name, string(state))
		}
		for _, encoded := range events {
			tx.AddEvent(archive.Event{Origin: name, Time: at, Unprinted: true, Undelivered: v.state.Hooked}, encoded)
		}
		return nil
	})
}
