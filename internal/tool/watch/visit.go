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
	"github.com/robots/robots/internal/crawl/unseen"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/panics"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/tool/history"
	"github.com/robots/robots/internal/verdict"
)

// A visit is one site's part in a pass.
type visit struct {
	origin weburl.Origin
	due    time.Time
	// retry is set for the second try after a failure.
	retry bool
	// waitingSince is when the site was first found to be another pass's.
	waitingSince time.Time
}

// A finding is what a pass must know of a visit, besides what went into the archive.
type finding struct {
	// again is set unless the site is done.
	again *visit
	// silent is set if the site gave no answer.
	silent bool
	unseen *unseen.Answer
	// fault kept the answer from being judged in full.
	fault   error
	warning string
}

func fileOf(origin weburl.Origin) string { return origin.String() + dialect.RobotsTxt }

// visit holds the site's claim from before it reads the archive until it has written, so that what it records is
// the newest, and what it reports is news.
func (r *run) visit(ctx context.Context, v visit) (found finding, err error) {
	if err := sleep(ctx, time.Until(v.due)); err != nil {
		return found, err
	}
	work := "visit " + v.origin.String()
	claimed, err := r.claims.Try(work)
	if err != nil {
		return found, err
	}
	if !claimed {
		v.due, v.waitingSince = time.Now().Add(claimPause), cmp.Or(v.waitingSince, time.Now())
		patience := r.patience()
		if r.site(v.origin).ReadsPages {
			patience += longestReading
		}
		if time.Since(v.waitingSince) > patience {
			return finding{fault: fmt.Errorf("another pass has held it for %v: see if that is stuck", patience)}, nil
		}
		return finding{again: &v}, nil
	}
	defer r.claims.Release(work)
	// What one site serves must not keep the others from being watched.
	err = panics.Catch(panics.AsBug, func() (err error) {
		found, err = r.look(ctx, v)
		return err
	})
	if err != nil && !endsPass(ctx, err) {
		return finding{fault: err}, nil
	}
	return found, err
}

// endsPass reports whether an error is no single site's.
func endsPass(ctx context.Context, err error) bool {
	_, ofArchive := errors.AsType[*archive.Error](err)
	return ctx.Err() != nil || ofArchive
}

// A memory is what the archive has of a site.
type memory struct {
	// stored is the state as it was read.
	stored string
	state  state
	// known is set if there was a state, and it could be read.
	known bool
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
	if history.IsDamage(err) {
		m.last, m.damage, err = store.Record{Tried: m.last.Tried}, err, nil
	}
	m.known = json.Unmarshal([]byte(m.stored), &m.state) == nil
	if !m.known {
		m.state = state{}
	}
	return m, err
}

// look fetches a site's file, and stores the fetch with what follows from it, unless it is to be tried again.
func (r *run) look(ctx context.Context, v visit) (found finding, err error) {
	r.recalling.Lock()
	m, err := r.recall(v.origin)
	r.recalling.Unlock()
	if err != nil {
		return found, err
	}
	site, have := r.site(v.origin), fetch.Validators{ETag: m.last.ETag, LastModified: m.last.LastModified}
	resp := r.clientOf(site).Get(ctx, fileOf(v.origin), have)
	if ctx.Err() != nil {
		return found, ctx.Err() // which says nothing about the site
	}
	// The archive has one answer for each millisecond.
	time.Sleep(time.Until(m.last.Tried.Add(time.Millisecond)))
	record := gate.Update(m.last, resp, time.Now().UTC().Truncate(time.Millisecond))
	fetched := archive.NewFetch(v.origin.String(), record)
	found = finding{silent: resp.Status == 0, unseen: record.Unseen()}
	if site.Staging && isLocked(record) {
		found.unseen = nil
	}
	if m.damage != nil {
		if found.warning, err = r.repair(v.origin, fetched); err != nil {
			return found, err
		}
	}

	wait := max(cmp.Or(r.Retry, DefaultRetry), fetch.RetryAfter(resp.Status, resp.Header))
	mayRetry := !v.retry && wait <= max(LongestRetry, r.Retry)
	var j judgement
	err = panics.Catch(panics.AsBug, func() (err error) {
		j, err = r.judge(ctx, v.origin, m, record, fetched.Answer(), mayRetry)
		return err
	})
	switch {
	case ctx.Err() != nil:
		return found, ctx.Err() // a proof may have been cut short
	case err != nil && endsPass(ctx, err):
		return found, err
	case err != nil:
		j = judgement{state: m.state, fault: err}
		j.events = j.state.noteUnseen("Cannot tell what robots.txt says: "+err.Error()+".", err.Error(), 0)
	case j.retry:
		found.again = &visit{origin: v.origin, due: time.Now().Add(wait), retry: true}
		return found, nil
	case site.ReadsPages:
		err = panics.Catch(panics.AsBug, func() error { return r.survey(ctx, site, resp, record, &j) })
		j.fault = errors.Join(j.fault, err)
		if ctx.Err() != nil {
			return found, ctx.Err() // pages may have been cut short
		}
	}
	found.fault = j.fault
	return found, r.settle(v.origin, m, fetched, j, record.Tried)
}

// repair mends a damaged copy if the site still serves the same file, and says how that went.
func (r *run) repair(origin weburl.Origin, fetched archive.Fetch) (warning string, err error) {
	err = r.Archive.Write(func(tx *archive.Tx) error {
		tx.Repair(fetched)
		return nil
	})
	if err != nil {
		return "", err
	}
	m, err := r.recall(origin)
	if m.damage != nil {
		return m.damage.Error(), err
	}
	return fmt.Sprintf("the archived copy of the robots.txt of %v was damaged, and has been repaired", origin), err
}

// A judgement is what follows from a fetch.
type judgement struct {
	// retry is set, and nothing else, for a failure that is to be tried again before it is told.
	retry  bool
	state  state
	events []Event
	fault  error
	// now is the file, and before what it was, if its text has changed.
	now    history.Snapshot
	before *verdict.Site
}

func (r *run) judge(ctx context.Context, origin weburl.Origin, m memory,
	record store.Record, answer archive.Answer, mayRetry bool) (judgement, error) {
	r.judging <- struct{}{}
	defer func() { <-r.judging }()
	good, err := r.baseline(origin, m)
	if err != nil {
		return judgement{}, err
	}
	seen := archive.Observation{Answer: answer, First: record.Tried, Last: record.Tried}
	now := history.NewSnapshot(fileOf(origin), seen, record, record.Body)
	j, site := judgement{state: m.state, now: now}, r.site(origin)
	if site.Staging && isLocked(record) {
		j.state.Unseen = false
		return j, nil
	}
	if good != nil && j.state.Good.IsZero() {
		j.state.Good = good.First
	}
	if troubled(good, now) {
		if mayRetry && j.state.isNews(now) {
			return judgement{retry: true}, nil
		}
		j.events = j.state.fail(ctx, now)
		return j, nil
	}
	j.events, err = j.state.advance(ctx, good, now, r.Crawlers)
	if good != nil && !good.damaged && good.Text.Doc.Text != now.Text.Doc.Text {
		j.before = new(good.Site())
	}
	if err != nil || site.Intent == nil {
		return j, err
	}
	// An intent that cannot be tested must not keep a change from being told.
	tested, broken, fault := testIntent(ctx, site.Intent, now, r.Crawlers)
	if fault == nil && j.state.hold(broken) {
		j.events = append(j.events, tested)
	}
	j.fault = fault
	return j, nil
}

// baseline returns nil if the site has never been seen.
func (r *run) baseline(origin weburl.Origin, m memory) (*baseline, error) {
	until := m.state.Good
	if until.IsZero() && (!m.known || m.state.Unseen) {
		until = time.Now() // what others put in the archive is a start to count changes from
	}
	seen, err := history.LastSeen(r.Archive, origin, until)
	switch {
	case history.IsDamage(err):
		return &baseline{*seen, true}, nil
	case err != nil || seen == nil:
		return nil, err
	}
	return &baseline{*seen, false}, nil
}

// settle stores a fetch, the events that follow from it and the new state: all, or none.
func (r *run) settle(origin weburl.Origin, m memory, fetched archive.Fetch, j judgement, at time.Time) error {
	site := r.site(origin)
	j.state.Hooked = j.state.Hooked || site.webhook != nil
	state, err := json.Marshal(j.state)
	if err != nil {
		return err
	}
	name := origin.String()
	var events []string
	for _, e := range j.events {
		e.Origin, e.Name, e.Time, e.Action = name, site.Name, at, cmp.Or(e.Action, usualActions[e.Kind])
		if site.Staging && (e.Kind == First || e.Kind == Changed || e.Kind == Failing) {
			e.Urgent, e.Unblocks, e.Action = false, false, stagingAction
		}
		if e.Unblocks {
			e.Summary, e.Action = unblockSummary+e.Summary, unblockAction
		}
		events = append(events, e.encode())
	}
	return r.Archive.Write(func(tx *archive.Tx) error {
		tx.Record(fetched)
		if tx.Watched(name) != m.stored {
			return nil // a watch that takes no claims has reported meanwhile, and the next pass counts from that
		}
		if string(state) != m.stored {
			tx.SetWatched(name, string(state))
		}
		for _, encoded := range events {
			tx.AddEvent(archive.Event{Origin: name, Time: at, Unprinted: true, Undelivered: j.state.Hooked}, encoded)
		}
		return nil
	})
}
