package filter

import (
	"context"

	"github.com/robots/robots/internal/crawl/archive"
	"github.com/robots/robots/internal/verdict/index"
)

// A snapshot holds the archive's state at the start of a run.
type snapshot struct {
	path string
	// archive is nil if the run judges by an index, which the archive's changes do not reach.
	archive *archive.Archive
	stamp   archive.Stamp
	// content is zero until it is needed, since it costs a reading of the whole archive.
	content archive.Content
	changed bool
}

func newSnapshot(a *archive.Archive) (*snapshot, error) {
	stamp, err := a.Stamp()
	return &snapshot{path: a.Path(), archive: a, stamp: stamp}, err
}

func snapshotOf(x *index.Index, path string) *snapshot {
	content := archive.Content{SHA256: x.Archive.SHA256, Observations: x.Archive.Observations}
	return &snapshot{path: path, content: content, changed: x.Archive.Changed}
}

func (s *snapshot) readContent(ctx context.Context) (err error) {
	if s.content.SHA256 == "" {
		s.content, err = s.archive.Content(ctx)
	}
	return err
}

// hasChanged reports whether the archive has got other content since that was read.
func (s *snapshot) hasChanged(ctx context.Context) (bool, error) {
	if s.archive == nil {
		return s.changed, nil
	}
	stamp, err := s.archive.Stamp()
	if err != nil || stamp == s.stamp {
		return false, err
	}
	now, err := s.archive.Content(ctx)
	return now != s.content, err
}

// isIn reports whether the archive has the answers that an index was built from.
func (s *snapshot) isIn(ctx context.Context, built index.ArchiveState) (bool, error) {
	// Small archives often have one size, and some ways of copying give all files one time.
	const quicklyRead = 8 << 20
	if built.Changed {
		return false, nil
	}
	if s.stamp.Size > quicklyRead && numbersOf(s.stamp) == built.Stamp {
		return true, nil
	}
	err := s.readContent(ctx)
	return err == nil && s.content.SHA256 == built.SHA256, err
}

func numbersOf(s archive.Stamp) [4]int64 {
	return [4]int64{s.Size, s.Modified, s.LogSize, s.LogModified}
}
