package watch

import (
	"cmp"
	"context"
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

// patience is how long to wait for what another pass has claimed: its request, and then the work on the answer.
func (w *watcher) patience() time.Duration {
	return cmp.Or(w.Fetch.Timeout, fetch.DefaultTimeout) + 15*time.Second
}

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
	again  []visit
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
		r.again = append(r.again, visit{origin: origin})
	}
	for len(r.again) > 0 {
		if err := r.round(ctx); err != nil {
			return err
		}
	}
	r.sum()
	return w.noteUnwatched()
}

// round makes the visits that are left, some of which may ask for another.
func (r *run) round(ctx context.Context) error {
	visits := r.again
	r.again = nil
	slices.SortStableFunc(visits, func(a, b visit) int { return a.due.Compare(b.due) })
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(min(cmp.Or(r.Parallel, DefaultParallel), fetch.MostRequests()))
	for _, ofHost := range byHost(visits) {
		group.Go(func() error {
			for _, v := range ofHost {
				found, err := r.visit(ctx, v)
				if err != nil {
					return err
				}
				r.note(v.origin, found)
			}
			return nil
		})
	}
	return group.Wait()
}

// byHost keeps a host from being asked over http and https at once.
func byHost(visits []visit) (groups [][]visit) {
	places := map[string]int{}
	for _, v := range visits {
		place, known := places[v.origin.Host]
		if !known {
			place, groups = len(groups), append(groups, nil)
			places[v.origin.Host] = place
		}
		groups[place] = append(groups[place], v)
	}
	return groups
}

func (r *run) note(origin weburl.Origin, found finding) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if found.warning != "" {
		r.warn(found.warning)
	}
	if found.again != nil {
		r.again = append(r.again, *found.again)
		return
	}
	switch {
	case found.fault != nil:
		r.fail(fmt.Errorf("cannot tell of %v: %w", origin, found.fault))
	case found.unseen != nil:
		r.unseen = append(r.unseen, &source.UnseenError{Name: fileOf(origin), Answer: found.unseen})
	case found.silent:
		r.silent++
	}
	r.Progress.Add(1)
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
