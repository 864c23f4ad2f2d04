package importing

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/robots/robots/internal/crawl/archive"
	"github.com/robots/robots/internal/crawl/fetch"
	"github.com/robots/robots/internal/crawl/gate"
	"github.com/robots/robots/internal/crawl/store"
	"github.com/robots/robots/internal/crawl/unseen"
	"github.com/robots/robots/internal/output/field"
	"github.com/robots/robots/internal/read/unpack"
	"github.com/robots/robots/internal/read/urllist"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/verdict/source"
)

const (
	DefaultParallel = 1024
	DefaultTimeout  = 10 * time.Second

	// longestOutage is how long a failure keeps a site from being asked again.
	longestOutage = 24 * time.Hour
	// mostUnasked is how many unasked sites are remembered. Past that, one that is listed twice is tried twice.
	mostUnasked = 10_000
)

// A Fetch says which sites to ask for their files.
type Fetch struct {
	// Lists are files, or source.Stdin. Column is their column of sites, or "" for the likeliest.
	Lists  []string
	Column string
	Spell  func(field.Name) string
	// MaxAge passes over the sites that were seen so long before the start, or since.
	MaxAge    time.Duration
	Parallel  int
	Timeout   time.Duration
	UserAgent string

	// dial stands in for the network in tests.
	dial func(ctx context.Context, network, address string) (net.Conn, error)
}

// A fetching is the downloads of one import.
type fetching struct {
	*job
	start   time.Time
	network *network
	group   errgroup.Group

	// taken has the origins of this run that the archive does not have yet.
	taken   sync.Map
	fetched atomic.Int64
}

func (j *job) fetchAll() error {
	if len(j.Fetch.Lists) == 0 {
		return nil
	}
	// What the sources said must be in the archive, to be passed over.
	if err := cmp.Or(j.settle(), j.archive.UseLittleMemory()); err != nil {
		return err
	}
	f := &fetching{job: j, start: time.Now().Truncate(time.Millisecond), network: newNetwork(j.Fetch)}
	f.group.SetLimit(min(cmp.Or(j.Fetch.Parallel, DefaultParallel), fetch.MostRequests()))
	var err error
	for _, name := range j.Fetch.Lists {
		if err = j.carryOn(name, f.readList(name)); err != nil {
			break
		}
	}
	err = cmp.Or(f.group.Wait(), err, j.ctx.Err())
	j.result.Fetched = int(f.fetched.Load())
	return err
}

func (f *fetching) readList(name string) error {
	list, err := source.Open(name, f.Stdin)
	if err != nil {
		return err
	}
	defer list.Close()
	content := interruptible(f.ctx, list)
	defer content.Close()
	options := urllist.Options{
		Column: f.Fetch.Column, ManyHosts: true, Sites: true, Unpack: unpack.ExceptZip, Spell: f.Fetch.Spell,
		Warn: func(warning string) { f.doubts = append(f.doubts, name+": "+warning) },
	}
	for row, err := range urllist.Read(content, options) {
		if err := cmp.Or(err, f.ctx.Err(), context.Cause(f.writer.failed)); err != nil {
			return err
		}
		origin := row.URL.Origin
		if row.Err != nil || origin.Host == "" {
			f.remarks.add(faultyRow, fmt.Sprintf("%s:%d: %.80q is %v", name, row.Line, row.Text, errNotSite))
			continue
		}
		switch due, err := f.take(origin); {
		case err != nil:
			return err
		case due:
			f.group.Go(func() error { return f.ask(origin) })
		default:
			f.remarks.add(freshRow, origin.String())
		}
	}
	return nil
}

// take reports whether a site is to be asked. A site stays in taken until it is stored, so none is asked twice.
func (f *fetching) take(origin weburl.Origin) (due bool, err error) {
	if _, taken := f.taken.Load(origin); taken {
		return false, nil
	}
	err = f.archive.Read(func(tx *archive.Tx) error {
		due = f.isDue(tx.Leading(origin.String(), time.Now()))
		return nil
	})
	if due {
		f.taken.Store(origin, true)
	}
	return due, err
}

func (f *fetching) isDue(seen archive.Timeline) bool {
	for _, o := range seen {
		age := f.Fetch.MaxAge
		if o.Failed() || unseen.Of(o.Status, o.Problem) != nil {
			age = min(age, longestOutage)
		}
		if !o.Last.Before(f.start.Add(-age)) {
			return false
		}
	}
	return true
}

func (f *fetching) ask(origin weburl.Origin) error {
	resp, ours := f.network.get(f.ctx, origin)
	if f.ctx.Err() != nil {
		return nil // which says nothing about the site
	}
	if ours != nil {
		if f.remarks.add(unaskedSite, fmt.Sprintf("%v (%s)", origin, shorten(ours.Error()))) > mostUnasked {
			f.taken.Delete(origin)
		}
		return nil
	}
	f.fetched.Add(1)
	if resp.Failed() {
		f.remarks.add(failedSite, origin.String())
	}
	record := gate.Update(store.Record{}, resp, time.Now().UTC().Truncate(time.Millisecond))
	return f.writer.add(len(record.Body), func() item {
		fetched := archive.NewFetch(origin.String(), record)
		write := func(tx *archive.Tx) bool {
			tx.Record(fetched)
			return true
		}
		return item{write: write, isAnswer: true, stored: func() { f.taken.Delete(origin) }}
	})
}
