// Package screen works out what the sites of an archive have refused, and puts that in an index: all at once
// in a file, or as a data set comes to need it.
package screen

import (
	"time"

	"github.com/robots/robots/internal/crawl/archive"
	"github.com/robots/robots/internal/crawl/store"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/index"
)

// A Question is asked of every URL: has its site refused it to these crawlers, or for these purposes?
type Question struct {
	Crawlers []crawlers.Crawler
	Purposes []dialect.Purpose
	// At is zero for the archive's latest answers.
	At time.Time
	// Exact asks what the crawlers would do at each origin alone. The answers are then those of a verdict.Batch.
	Exact bool
}

// A Screen is an index.Source that reads of an archive only the sites that it is asked about, each once.
// It is safe to share, and must be closed.
type Screen struct {
	*index.Partial
	archive  *archive.Archive
	compiler compiler
	// pasts is nil unless each query is judged at its own time.
	pasts *store.Cache[sitePast]
}

// New returns a screen. With ownTimes it judges each query at its own time, and not at that of the question.
func New(a *archive.Archive, q Question, ownTimes bool) *Screen {
	s := &Screen{Partial: index.NewPartial(), archive: a}
	s.compiler = compiler{Question: q, addRules: s.AddRules, forgets: !ownTimes}
	if ownTimes {
		s.pasts = &store.Cache[sitePast]{Limit: 128 << 20}
	}
	return s
}

// IsExact is part of index.Source.
func (s *Screen) IsExact() bool { return s.compiler.Exact }

// A sitePast is the histories that bear on an origin.
type sitePast []History

func (p sitePast) Size() (size int) {
	const history = 128
	for _, h := range p {
		size += history + h.Timeline.Size()
	}
	return size
}

// Find sets the standing of each query. Those that are new cost one look at the archive.
func (s *Screen) Find(queries []index.Query) error {
	if s.pasts != nil {
		return s.read(func(r *reader) error { return s.findAtOwnTimes(r, queries) })
	}
	absent, err := s.Partial.Find(queries)
	if err != nil || absent == nil {
		return err
	}
	return s.read(func(r *reader) error {
		found := map[weburl.Origin]*index.Query{}
		for _, q := range absent {
			if earlier := found[q.URL.Origin]; earlier != nil {
				q.Standing = earlier.Standing
				continue
			}
			q.Standing, found[q.URL.Origin] = r.standingAt(r.pastOf(q.URL.Origin), r.At), q
			if err := r.failure(); err != nil {
				return err
			}
			if err := s.Add(q); err != nil {
				return err
			}
		}
		return nil
	})
}

func (s *Screen) findAtOwnTimes(r *reader, queries []index.Query) error {
	for i := range queries {
		q := &queries[i]
		past, known := s.pasts.Get(q.URL.Origin)
		if !known {
			origin := q.URL.Origin.Clone()
			past = r.pastOf(origin)
			if err := r.failure(); err != nil {
				return err
			}
			s.pasts.Set(origin, past)
		}
		q.Standing = r.standingAt(past, q.At)
	}
	return r.failure()
}

func (s *Screen) read(use func(*reader) error) error { return s.compiler.read(s.archive, use) }
