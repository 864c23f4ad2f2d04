package show

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/robots/robots/internal/crawl/archive"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/past"
)

// A SurveyRequest asks about every origin that an archive had by some time.
type SurveyRequest struct {
	Files    past.Files
	Crawlers crawlers.Selection
	// Each gets the rows of each origin, in order of their names, and must not keep them.
	// An error from it ends the survey.
	Each func([]Row) error
	// Damaged is told of each origin that cannot be read, and is passed over.
	Damaged func(error)
}

// Survey is Run for a whole archive.
func Survey(ctx context.Context, r SurveyRequest) (*Census, error) {
	const batch, mostUnasked = 256, 25
	members, err := r.Crawlers.Or(crawlers.All).Resolve()
	if err != nil {
		return nil, err
	}
	census := &Census{files: r.Files, members: members, shares: make([]share, len(members)), mostLines: len(members)}
	if r.Crawlers.Names == nil {
		census.mostLines = mostUnasked
	}
	asked := newPanel(members)
	for after := ""; ; {
		var origins []string
		err := r.Files.Archive.Read(func(tx *archive.Tx) error {
			origins = tx.Origins(after, batch)
			return ctx.Err()
		})
		if err != nil {
			return nil, err
		}
		if len(origins) == 0 {
			break
		}
		if err := r.count(origins, asked, census); err != nil {
			return nil, err
		}
		after = origins[len(origins)-1]
	}
	if census.origins == 0 {
		return nil, fmt.Errorf("%s has no robots.txt from before %s", r.Files.Archive.Path(), words.Time(r.Files.When))
	}
	return census, nil
}

// count reads some origins side by side, and adds them to the census in order.
func (r SurveyRequest) count(origins []string, asked *panel, census *Census) error {
	found, errs := make([]reading, len(origins)), make([]error, len(origins))
	var workers sync.WaitGroup
	var taken atomic.Int64
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := taken.Add(1) - 1; i < int64(len(origins)); i = taken.Add(1) - 1 {
				found[i], errs[i] = readingAt(r.Files, origins[i], asked)
			}
		})
	}
	workers.Wait()
	var rows []Row
	for i := range found {
		err := errs[i]
		if _, damaged := errors.AsType[*archive.DamagedError](err); damaged {
			r.Damaged(err)
			continue
		}
		if found[i].rows != nil {
			rows = asked.appendRows(rows[:0], found[i])
			census.add(rows)
			err = r.Each(rows)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func readingAt(files past.Files, origin string, asked *panel) (reading, error) {
	u, err := weburl.ParseAbsolute(origin)
	if err != nil {
		return reading{}, fmt.Errorf("the archive's origin %q: %w", origin, err)
	}
	site, err := files.Load(u.Origin)
	if err != nil || site.Unarchived() != nil {
		return reading{}, err
	}
	return asked.read(origin, site), nil
}
