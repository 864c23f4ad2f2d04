package watch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/robots/robots/internal/crawl/archive"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/verdict/crawlers"
)

// An owed event is still to be told to someone.
type owed struct {
	stored archive.Event
	Event
}

// Tell gives out the events of the watcher's sites that are still owed, those of earlier passes too: to print,
// and then to the webhook. Each is told under a claim, and settled only afterwards. So none is lost, and only
// a crash has one told twice.
func (w *watcher) Tell(ctx context.Context, print func([]Event) error) error {
	claims, err := w.Archive.Claims()
	if err != nil {
		return err
	}
	defer claims.Close()
	if w.ShowFrom.IsZero() {
		// What an interrupted pass found is still printed.
		err = w.holding(context.WithoutCancel(ctx), claims, "print", func() error { return w.print(print) })
	} else {
		err = w.print(print)
	}
	return errors.Join(err, w.deliver(ctx, claims))
}

// holding does some work once no other pass is at it.
func (w *watcher) holding(ctx context.Context, claims *archive.Claims, name string, work func() error) error {
	for start := time.Now(); time.Since(start) <= w.patience(); {
		claimed, err := claims.Try(name)
		if claimed {
			defer claims.Release(name)
			return work()
		}
		if err := cmp.Or(err, sleep(ctx, claimPause)); err != nil {
			return err
		}
	}
	return fmt.Errorf("events are kept for the next pass, since another has been at it for over %v", w.patience())
}

func (w *watcher) print(print func([]Event) error) error {
	all, err := w.owed(func(e archive.Event) bool { return e.Unprinted && !e.Time.Before(w.ShowFrom) })
	if err != nil {
		return err
	}
	var events []Event
	if w.Unwatched != nil {
		events = append(events, unwatchedEvent(w.Unwatched, time.Now()))
	}
	for _, e := range all {
		events = append(events, e.Event)
	}
	if err := print(events); err != nil || all == nil || !w.ShowFrom.IsZero() {
		return err
	}
	return w.Archive.Write(func(tx *archive.Tx) error {
		for _, e := range all {
			tx.Printed(e.stored.ID)
		}
		return nil
	})
}

// owed returns the sites with the worst news first, and each site's events in order.
func (w *watcher) owed(wanted func(archive.Event) bool) (all []owed, err error) {
	// Another list may share the archive, and its news is for other ears.
	gravity := map[string]int{w.unwatchedKey(): 0}
	for _, origin := range w.Sites {
		gravity[origin.String()] = 0
	}
	listed := func(origin string) bool {
		_, found := gravity[origin]
		return found
	}
	err = w.Archive.Read(func(tx *archive.Tx) error {
		for _, stored := range tx.Owed(listed) {
			if wanted(stored) {
				all = append(all, owed{stored, readEvent(tx, stored)})
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for i := range all {
		e := &all[i]
		if err := w.shrink(e); err != nil {
			return nil, err
		}
		gravity[e.stored.Origin] = max(gravity[e.stored.Origin], e.gravity())
	}
	slices.SortStableFunc(all, func(a, b owed) int {
		return cmp.Or(gravity[b.stored.Origin]-gravity[a.stored.Origin], cmp.Compare(a.Origin, b.Origin))
	})
	return all, nil
}

// shrink cuts an earlier release's event down to size. One that is too large to be settled is cut in the archive too.
func (w *watcher) shrink(e *owed) error {
	if e.stored.Size <= MaxEvent {
		return nil
	}
	encoded := e.encode()
	if e.stored.Size <= archive.LargestSettled {
		return nil
	}
	return w.Archive.Write(func(tx *archive.Tx) error {
		tx.RewriteEvent(e.stored.ID, encoded)
		return nil
	})
}

// deliver posts each site's events to its webhook. One that fails holds up no other.
func (w *watcher) deliver(ctx context.Context, claims *archive.Claims) error {
	hooks := map[string]*Webhook{w.unwatchedKey(): w.Webhook}
	for _, origin := range w.Sites {
		hooks[origin.String()] = w.site(origin).webhook
	}
	events, err := w.owed(func(e archive.Event) bool { return e.Undelivered && hooks[e.Origin] != nil })
	for _, queue := range crawlers.FoldBy(events, func(e owed) *Webhook { return hooks[e.stored.Origin] }) {
		err = errors.Join(err, w.deliverTo(ctx, claims, hooks[queue[0].stored.Origin], queue))
	}
	return err
}

func (w *watcher) deliverTo(ctx context.Context, claims *archive.Claims, hook *Webhook, events []owed) error {
	var failure error
	left := len(events)
	for _, e := range events {
		err := w.holding(ctx, claims, "deliver "+e.stored.Origin, func() error { return w.post(ctx, hook, e) })
		failure = cmp.Or(failure, err)
		if errors.Is(err, errRefused) {
			continue // it may be this one alone that the receiver cannot take
		}
		if err != nil {
			break
		}
		left--
	}
	if failure == nil {
		return nil
	}
	name := "the webhook"
	if hook != w.Webhook {
		name += " of " + events[0].Origin
	}
	return fmt.Errorf("%s has not had %s, which the next pass sends again: %w",
		name, words.Count(left, "event"), failure)
}

// post sends an event, unless another pass has done so since it was read.
func (w *watcher) post(ctx context.Context, hook *Webhook, e owed) error {
	undelivered := false
	err := w.Archive.Read(func(tx *archive.Tx) error {
		undelivered = tx.Undelivered(e.stored.ID)
		return nil
	})
	if err != nil || !undelivered {
		return err
	}
	if err := hook.send(ctx, e.Event); err != nil {
		return err
	}
	return w.Archive.Write(func(tx *archive.Tx) error {
		tx.Delivered(e.stored.ID)
		return nil
	})
}
