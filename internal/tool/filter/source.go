package filter

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/robots/robots/internal/crawl/archive"
	"github.com/robots/robots/internal/output/field"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/index"
	"github.com/robots/robots/internal/verdict/screen"
)

// A rulebook is what a run judges by.
type rulebook struct {
	source   index.Source
	crawlers []crawlers.Crawler
	labels   []string
	snapshot *snapshot
}

func (r Request) indexQuestion(members []crawlers.Crawler) index.Question {
	return index.Question{
		Agents: r.Crawlers.Names, Crawlers: crawlers.Labels(members), Dialects: r.Crawlers.Dialects,
		Purposes: r.Purposes, At: r.At, Exact: r.Exact,
	}
}

// asking returns the request with the question of an index.
func (r Request) asking(q index.Question) Request {
	r.Crawlers = crawlers.Selection{Names: q.Agents, Dialects: q.Dialects}
	r.Purposes, r.At, r.Exact = q.Purposes, q.At, q.Exact
	return r
}

// runByArchive judges by the archive, through an index if one is named.
func (r Request) runByArchive(ctx context.Context, a *archive.Archive, members []crawlers.Crawler) (Result, error) {
	snap, err := newSnapshot(a)
	if err != nil {
		return Result{}, err
	}
	question := screen.Question{Crawlers: members, Purposes: r.Purposes, At: r.At, Exact: r.Exact}
	if r.Index == "" {
		s := screen.New(a, question, r.Fields.Time != "")
		defer s.Close()
		return r.run(ctx, s, members, snap)
	}
	x, err := r.freshIndex(ctx, snap, question)
	if err != nil {
		return Result{}, err
	}
	defer x.Close()
	return r.run(ctx, x, members, snapshotOf(x, r.Archive))
}

// runByIndex judges by an index alone. Any part of the question that is given must be that of the index.
func (r Request) runByIndex(ctx context.Context) (Result, error) {
	x, err := index.Open(r.Index, r.Invocation.Version)
	if errors.Is(err, fs.ErrNotExist) {
		return Result{}, field.Errorf("there is no index at %s: give %v and %v to build it",
			r.Index, field.Name("archive"), field.Name("agent"))
	} else if err != nil {
		return Result{}, err
	}
	defer x.Close()
	if name := r.contradiction(x.Question); name != "" {
		return Result{}, field.Errorf("the index %s was built for another %v: leave that out to ask the index's "+
			"own question, or give %v to build it again", r.Index, name, field.Name("archive"))
	}
	r = r.asking(x.Question)
	members, err := r.Crawlers.Resolve()
	if err != nil {
		return Result{}, err
	}
	return r.run(ctx, x, members, snapshotOf(x, x.Archive.Path))
}

// contradiction names an option that is given, and is not as in the question. Whoever names the crawlers
// asks a whole question, so that a command means the same with and without its archive.
func (r Request) contradiction(q index.Question) field.Name {
	whole := r.Crawlers.Names != nil
	switch {
	case whole && !slices.Equal(r.Crawlers.Names, q.Agents):
		return "agent"
	case (whole || r.Crawlers.Dialects != nil) && !slices.Equal(r.Crawlers.Dialects, q.Dialects):
		return "dialect"
	case (whole || r.Purposes != nil) && !slices.Equal(r.Purposes, q.Purposes):
		return "purpose"
	case (whole || !r.At.IsZero()) && !r.At.Equal(q.At):
		return "at"
	case (whole || r.Exact) && r.Exact != q.Exact:
		return "exact"
	}
	return ""
}

// freshIndex opens the index, and builds it first unless it answers the question for the archive as that now is.
func (r Request) freshIndex(ctx context.Context, snap *snapshot, q screen.Question) (*index.Index, error) {
	asked := r.indexQuestion(q.Crawlers)
	x, err := index.Open(r.Index, r.Invocation.Version)
	_, unusable := errors.AsType[*index.UnusableError](err)
	if err != nil && !unusable && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if err == nil {
		fresh := x.Question.Equal(asked)
		if fresh {
			fresh, err = snap.isIn(ctx, x.Archive)
		}
		if fresh {
			return x, nil
		}
		x.Close()
		if err != nil {
			return nil, err
		}
	}
	if err := r.buildIndex(ctx, snap, q); err != nil {
		return nil, err
	}
	if x, err = index.Open(r.Index, r.Invocation.Version); err != nil {
		return nil, err
	}
	if !x.Question.Equal(asked) || x.Archive.SHA256 != snap.content.SHA256 {
		x.Close()
		return nil, fmt.Errorf("another run has just built %s for another question or archive: "+
			"give each its own index", r.Index)
	}
	return x, nil
}

func (r Request) buildIndex(ctx context.Context, snap *snapshot, q screen.Question) error {
	file, err := index.Create(r.Index)
	if err != nil {
		return err
	}
	defer file.Discard()
	if err := snap.readContent(ctx); err != nil {
		return err
	}
	progress, done := r.Indexing()
	err = screen.Build(ctx, snap.archive, q, file, progress)
	done()
	if err != nil {
		return err
	}
	state := index.ArchiveState{
		Path: r.Archive, SHA256: snap.content.SHA256, Observations: snap.content.Observations,
		Stamp: numbersOf(snap.stamp),
	}
	if state.Changed, err = snap.hasChanged(ctx); err != nil {
		return err
	}
	header := index.Header{Question: r.indexQuestion(q.Crawlers), Archive: state, Version: r.Invocation.Version}
	return file.Finish(header)
}

// startsArchive is true of a run that only lists origins, and has no archive yet.
// For any other run, an archive that does not exist is a mistyped name.
func (r Request) startsArchive() bool {
	_, err := os.Stat(r.Archive)
	return errors.Is(err, fs.ErrNotExist) && r.onlyLists()
}
