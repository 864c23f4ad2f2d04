package watch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/robots/robots/internal/crawl/archive"
	"github.com/robots/robots/internal/crawl/fetch"
	"github.com/robots/robots/internal/output/field"
	"github.com/robots/robots/internal/output/render"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/source"
)

const (
	DefaultRetry    = 3 * time.Second
	DefaultParallel = 32
	// LongestRetry is the longest Retry-After that a pass waits for. Past it, the site's word is taken.
	LongestRetry = time.Minute

	// mostJudged is how many sites' files are compared at once. The prover's budget lets each take some 150 MB.
	mostJudged = 2
	// claimPause is the wait before asking again for what another pass has claimed.
	claimPause = 20 * time.Millisecond
)

// A watcher makes passes over sites. Only Archive and Sites are needed.
type watcher struct {
	Options
	Archive *archive.Archive
	Sites   []weburl.Origin
	// Settings has the sites that come from a sites file.
	Settings map[weburl.Origin]Site
	// Unwatched has a line for each row of the list that is no site.
	Unwatched []string
	// ShowFrom, if set, has Tell show only the events from then on, and keep them for whoever prints next.
	// A page is made now and then, and must not take the news from a cron job's mail.
	ShowFrom time.Time
	// passBegan tells the sites that the latest pass reached from those that it did not.
	passBegan time.Time
	// Progress counts the sites that are done.
	Progress *render.Progress
}

func (w *watcher) warn(message string) {
	if w.Warn != nil {
		w.Warn(message)
	}
}

func (w *watcher) fail(err error) {
	if w.Fail != nil {
		w.Fail(err)
	}
}

func (w *watcher) retryWait() time.Duration { return cmp.Or(w.Retry, DefaultRetry) }

func (w *watcher) timeout() time.Duration { return cmp.Or(w.Fetch.Timeout, fetch.DefaultTimeout) }

// patience is how long to wait for what another pass has claimed: its request, and then the work on the answer.
func (w *watcher) patience() time.Duration { return w.timeout() + 15*time.Second }

// A run is one pass under way.
type run struct {
	*watcher
	client fetch.Client
	claims *archive.Claims
	// judging has a token for each site whose files are being compared.
	judging chan struct{}
	// recalling keeps the archive from opening a connection, and its files, for each processor.
	recalling sync.Mutex

	// mu guards the rest, and the watcher's callbacks.
	mu     sync.Mutex
	again  []turn
	silent int
	unseen []*source.UnseenError
}

// Pass fetches each site's file, and stores what it finds with the events that follow. Tell gives those out.
// A site's own trouble goes to Fail. An error is the archive's or the context's, and ends the pass.
func (w *watcher) Pass(ctx context.Context) error {
	if err := w.Crawlers.Check(); err != nil {
		return err
	}
	claims, err := w.Archive.Claims()
	if err != nil {
		return err
	}
	defer claims.Close()
	r := &run{watcher: w, client: w.Fetch, claims: claims, judging: make(chan struct{}, mostJudged)}
	r.client.Transport = roundTrip(func(req *http.Request) (*http.Response, error) {
		req = req.Clone(req.Context())
		req.Close = true // a connection kept for each of many hosts would use up the limit on open files
		return cmp.Or(w.Fetch.Transport, http.DefaultTransport).RoundTrip(req)
	})
	for _, origin := range w.Sites {
		r.again = append(r.again, turn{origin: origin})
	}
	for len(r.again) > 0 {
		if err := r.round(ctx); err != nil {
			return err
		}
	}
	r.sum()
	return w.noteUnwatched()
}

// round takes the turns that are left, some of which may ask for another.
func (r *run) round(ctx context.Context) error {
	turns := r.again
	r.again = nil
	slices.SortStableFunc(turns, func(a, b turn) int { return a.due.Compare(b.due) })
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(min(cmp.Or(r.Parallel, DefaultParallel), fetch.MostRequests()))
	// A host is not asked over http and https at once.
	for _, ofHost := range crawlers.FoldBy(turns, func(t turn) string { return t.origin.Host }) {
		group.Go(func() error {
			for _, t := range ofHost {
				err := r.take(ctx, t)
				if err != nil && endsPass(ctx, err) {
					return cmp.Or(ctx.Err(), err)
				}
				if !errors.Is(err, errAgain) {
					r.finish(t.origin, err)
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// postpone puts a turn in the next round, and returns errAgain.
func (r *run) postpone(t turn, wait time.Duration) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	t.due = time.Now().Add(wait)
	r.again = append(r.again, t)
	return errAgain
}

func (r *run) finish(origin weburl.Origin, fault error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if fault != nil {
		r.fail(fmt.Errorf("cannot tell of %v: %w", origin, fault))
	}
	r.Progress.Add(1)
}

// noteAnswer keeps what sum tells of.
func (v *visit) noteAnswer(resp fetch.Response) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if answer := v.record.Unseen(); answer != nil && !v.isLocked() {
		v.unseen = append(v.unseen, &source.UnseenError{Name: fileOf(v.site.Origin), Answer: answer})
	} else if resp.Status == 0 {
		v.silent++
	}
}

// sum says what the pass could not find out. It does so on every pass, since silence would mean that nothing changed.
func (r *run) sum() {
	const mostNamed = 5
	slices.SortFunc(r.unseen, func(a, b *source.UnseenError) int { return cmp.Compare(a.Name, b.Name) })
	for _, err := range r.unseen[:min(len(r.unseen), mostNamed)] {
		r.fail(err)
	}
	if more := len(r.unseen) - mostNamed; more > 0 {
		r.fail(field.Errorf("cannot tell of %s either: %v html lists them",
			words.Count(more, "more site"), field.Name("format")))
	}
	if n := len(r.Sites); n >= 3 && r.silent == n {
		r.warn(fmt.Sprintf("none of the %d sites answered, so the fault may lie in this machine's network", n))
	}
}

func sleep(ctx context.Context, d time.Duration) error {
	if d <= 0 {
		return ctx.Err()
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
