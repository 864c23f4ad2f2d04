package filter

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"github.com/robots/robots/internal/crawl/archive"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/index"
	"github.com/robots/robots/internal/verdict/screen"
)

// A rulebook is what a run judges by.
type rulebook struct {
	source   index.Source
	crawlers []crawlers.Crawler
	labels   []string
	// archive is nil if the source is an index, which the archive's changes do not reach.
	archive *archive.Archive
	// state is the archive's at the start. It has no digest until one is needed, which costs a reading of it all.
	state index.ArchiveState
}

// runByArchive judges by the archive, through an index if one is named.
func (r Request) runByArchive(ctx context.Context) (result Result, err error) {
	members, err := r.Crawlers.Resolve()
	if err != nil {
		return Result{}, err
	}
	// Unless the run only lists origins, an archive that does not exist is a mistyped name.
	_, err = os.Stat(r.Archive)
	open, isNew := archive.Open, errors.Is(err, fs.ErrNotExist) && r.onlyLists()
	if isNew {
		open = archive.Create
	}
	b := &rulebook{crawlers: members, labels: crawlers.Labels(members), state: index.ArchiveState{Path: r.Archive}}
	if b.archive, err = open(r.Archive); err != nil {
		return Result{}, err
	}
	defer b.archive.Close()
	if b.state.Stamp, err = stampOf(b.archive); err != nil {
		return Result{}, err
	}
	question := screen.Question{Crawlers: members, Purposes: r.Purposes, At: r.At, Exact: r.Exact}
	if r.Index == "" {
		s := screen.New(b.archive, question, r.Fields.Time != "")
		defer s.Close()
		b.source = s
	} else {
		x, err := r.freshIndex(ctx, b, question)
		if err != nil {
			return Result{}, err
		}
		defer x.Close()
		b.source, b.archive, b.state = x, nil, x.Archive
		b.state.Path = r.Archive
	}
	result, err = r.run(ctx, b)
	result.MadeArchive = isNew
	return result, err
}

func stampOf(a *archive.Archive) ([4]int64, error) {
	s, err := a.Stamp()
	return [4]int64{s.Size, s.Modified, s.LogSize, s.LogModified}, err
}

func (b *rulebook) readContent(ctx context.Context) error {
	if b.state.SHA256 != "" {
		return nil
	}
	content, err := b.archive.Content(ctx)
	if err == nil {
		b.state.SHA256, b.state.Observations = content.SHA256, content.Observations
	}
	return err
}

func (b *rulebook) archiveContent() archive.Content {
	return archive.Content{SHA256: b.state.SHA256, Observations: b.state.Observations}
}

// noteChange sets state.Changed if the archive has got other content since that was read.
func (b *rulebook) noteChange(ctx context.Context) error {
	if b.archive == nil {
		return nil
	}
	stamp, err := stampOf(b.archive)
	if err != nil || stamp == b.state.Stamp {
		return err
	}
	now, err := b.archive.Content(ctx)
	b.state.Changed = now.SHA256 != b.state.SHA256
	return err
}
