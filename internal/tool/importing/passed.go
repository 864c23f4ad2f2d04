package importing

import (
	"bufio"
	"cmp"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"time"

	"github.com/robots/robots/internal/crawl/archive"
	"github.com/robots/robots/internal/read/warc"
)

var errScratch = errors.New("the import stopped, since a temporary file cannot be used (TMPDIR says where they go)")

func scratchError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", errScratch, err)
}

// passed lists, on disk, the responses that were passed over. Any may turn out to be the target of a redirect.
type passed struct {
	files   []warcFile
	scratch []*os.File

	list    *os.File
	buffer  *bufio.Writer
	encoder *gob.Encoder
	// taken has a place for each entry, and is set once its response has been read again.
	taken []bool
}

type warcFile struct {
	name string
	// copied is set for a pipe.
	copied *pipeCopy
}

type entry struct {
	Number, File int
	Place        warc.Place
	URL, Digest  string
	At           int64
	// Truncated is as it was judged on the first reading, which saw who wrote the file.
	Truncated bool
}

// newScratch makes a file that loses its name at once where the system allows, so that a killed import leaves none.
func (p *passed) newScratch() (*os.File, error) {
	f, err := os.CreateTemp("", "robots-import-")
	if err == nil {
		os.Remove(f.Name())
		p.scratch = append(p.scratch, f)
	}
	return f, scratchError(err)
}

func (p *passed) close() {
	for _, f := range p.scratch {
		f.Close()
		os.Remove(f.Name())
	}
}

// add lists a record of the last of the files.
func (p *passed) add(r warc.Record) (err error) {
	if p.list == nil {
		if p.list, err = p.newScratch(); err != nil {
			return err
		}
		p.buffer = bufio.NewWriter(p.list)
		p.encoder = gob.NewEncoder(p.buffer)
	}
	e := entry{
		Number: len(p.taken), File: len(p.files) - 1, Place: r.Place,
		URL: captureURL(r.Target), At: r.Date.UnixMilli(), Truncated: r.Truncated,
	}
	if r.Type == "response" {
		e.Digest = r.PayloadDigest.Canonical()
	}
	p.taken = append(p.taken, false)
	return scratchError(p.encoder.Encode(e))
}

// eachBatch gives use all the entries, in order.
func (p *passed) eachBatch(use func([]entry) error) error {
	if err := p.buffer.Flush(); err != nil {
		return scratchError(err)
	}
	decoder := gob.NewDecoder(io.NewSectionReader(p.list, 0, math.MaxInt64))
	for left := len(p.taken); left > 0; left -= archive.Batch {
		batch := make([]entry, min(left, archive.Batch))
		for i := range batch {
			if err := decoder.Decode(&batch[i]); err != nil {
				return scratchError(err)
			}
		}
		if err := use(batch); err != nil {
			return err
		}
	}
	return nil
}

// readTargets returns to the responses that redirects and revisits lead to, and so on for those that they lead to.
func (j *job) readTargets() error {
	for taken := true; taken && j.passed.list != nil; {
		if err := j.settle(); err != nil {
			return err
		}
		needed := false
		err := j.archive.Read(func(tx *archive.Tx) error { needed = tx.NeedsAny(); return nil })
		if err != nil || !needed {
			return err
		}
		round := round{job: j, file: -1}
		err = j.passed.eachBatch(round.takeNeeded)
		round.opened.Close()
		if err != nil {
			return err
		}
		taken = round.taken
	}
	return nil
}

// A round is one pass over the list of responses.
type round struct {
	*job
	taken bool
	// file is the one that the reader is on, and broken says that it can be read no further.
	file   int
	broken bool
	opened *os.File
}

func (r *round) takeNeeded(batch []entry) error {
	err := r.archive.Read(func(tx *archive.Tx) error {
		batch = slices.DeleteFunc(batch, func(e entry) bool {
			capture := archive.Capture{URL: e.URL, At: time.UnixMilli(e.At), Digest: e.Digest}
			return r.passed.taken[e.Number] || !tx.Needs(capture)
		})
		return nil
	})
	for i := 0; err == nil && i < len(batch); i++ {
		e := batch[i]
		r.taken, r.passed.taken[e.Number] = true, true
		err = r.carryOn(r.passed.files[e.File].name, r.takeAgain(e))
	}
	return cmp.Or(r.ctx.Err(), err)
}

func (r *round) takeAgain(e entry) (err error) {
	f := r.passed.files[e.File]
	if e.File != r.file {
		r.file, r.broken = e.File, false
		err = r.open(f)
	}
	if err == nil && !r.broken {
		err = r.takeAt(f.name, e)
	}
	r.broken = r.broken || err != nil
	if _, ok := errors.AsType[*warc.Error](err); ok {
		_, found := r.reader.SkipMember()
		r.broken = !found
		return nil // the first reading has told of it, or of a pipe that was not kept whole
	}
	return err
}

func (r *round) open(f warcFile) (err error) {
	r.opened.Close()
	if f.copied != nil {
		return r.reader.Open(io.NewSectionReader(f.copied.file, 0, f.copied.size))
	}
	if r.opened, err = os.Open(f.name); err != nil {
		return err
	}
	return r.reader.Open(r.opened)
}

func (r *round) takeAt(name string, e entry) error {
	if err := r.reader.Return(e.Place); err != nil {
		return err
	}
	record, err := r.reader.Next()
	switch {
	case err == io.EOF && r.passed.files[e.File].copied != nil:
		return nil
	case err == io.EOF || err == nil && captureURL(record.Target) != e.URL:
		return errors.New("redirects may be left waiting, since the file changed while it was read: import it again")
	case err != nil:
		return err
	}
	block, err := r.reader.Block(maxBlock)
	if err != nil {
		return err
	}
	record.Truncated = e.Truncated
	return r.take(name, record, block)
}
