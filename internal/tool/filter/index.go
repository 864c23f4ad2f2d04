package filter

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/robots/robots/internal/output/field"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/index"
	"github.com/robots/robots/internal/verdict/screen"
	"github.com/robots/robots/internal/verdict/source"
)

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
	q := x.Question
	if name := r.contradiction(q); name != "" {
		return Result{}, field.Errorf("the index %s was built for another %v: leave that out to ask the index's "+
			"own question, or give %v to build it again", r.Index, name, field.Name("archive"))
	}
	r.Crawlers = crawlers.Selection{Names: q.Agents, Dialects: q.Dialects}
	r.Purposes, r.At, r.Exact = q.Purposes, q.At, q.Exact
	members, err := r.Crawlers.Resolve()
	if err != nil {
		return Result{}, err
	}
	return r.run(ctx, &rulebook{source: x, crawlers: members, labels: crawlers.Labels(members), state: x.Archive})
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
func (r Request) freshIndex(ctx context.Context, b *rulebook, q screen.Question) (*index.Index, error) {
	asked := index.Question{
		Agents: r.Crawlers.Names, Crawlers: b.labels, Dialects: r.Crawlers.Dialects,
		Purposes: r.Purposes, At: r.At, Exact: r.Exact,
	}
	x, err := index.Open(r.Index, r.Invocation.Version)
	_, unusable := errors.AsType[*index.UnusableError](err)
	if err == nil {
		if x.Question.Equal(asked) && b.hasAnswersOf(ctx, x.Archive) {
			return x, nil
		}
		x.Close()
	} else if !unusable && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if err := r.buildIndex(ctx, b, q, asked); err != nil {
		return nil, err
	}
	if x, err = index.Open(r.Index, r.Invocation.Version); err != nil {
		return nil, err
	}
	if !x.Question.Equal(asked) || x.Archive.SHA256 != b.state.SHA256 {
		x.Close()
		return nil, fmt.Errorf("another run has just built %s for another question or archive: "+
			"give each its own index", r.Index)
	}
	return x, nil
}

// hasAnswersOf reports whether the archive is as it was when an index was built.
// If it cannot be read, building the index again will say why.
func (b *rulebook) hasAnswersOf(ctx context.Context, built index.ArchiveState) bool {
	// Small archives often have one size, and some ways of copying give all files one time.
	const quicklyRead = 8 << 20
	size := b.state.Stamp[0]
	switch {
	case built.Changed:
		return false
	case size > quicklyRead && b.state.Stamp == built.Stamp:
		return true
	}
	return b.readContent(ctx) == nil && b.state.SHA256 == built.SHA256
}

func (r Request) buildIndex(ctx context.Context, b *rulebook, q screen.Question, asked index.Question) error {
	file, err := index.Create(r.Index)
	if err != nil {
		return err
	}
	defer file.Discard()
	if err := b.readContent(ctx); err != nil {
		return err
	}
	progress, done := r.Indexing()
	err = screen.Build(ctx, b.archive, q, file, progress)
	done()
	if err != nil {
		return err
	}
	if err := b.noteChange(ctx); err != nil {
		return err
	}
	return file.Finish(index.Header{Question: asked, Archive: b.state, Version: r.Invocation.Version})
}

// onlyIndexes reports whether a run that finds no records was meant just to build the index.
func (r Request) onlyIndexes() bool {
	return r.Index != "" && r.Archive != "" && slices.Equal(r.Inputs, []string{source.Stdin})
}
