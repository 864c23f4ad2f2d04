// Package importing adds WARC files, saved files, tables, other archives and what sites serve now to an archive.
package importing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/robots/robots/internal/crawl/archive"
	"github.com/robots/robots/internal/output/field"
	"github.com/robots/robots/internal/read/unpack"
	"github.com/robots/robots/internal/read/warc"
	"github.com/robots/robots/internal/verdict/source"
)

// A Request says what to import, and into which archive.
type Request struct {
	Archive string
	// Sources are files and folders, and source.Stdin for Stdin.
	Sources []string
	Stdin   io.Reader
	// Table, if it names a URL field, says that the sources are tables.
	Table Table
	// Fetch names lists of sites to ask, after the sources are read.
	Fetch Fetch
	// At and Scheme are for files named by host, and tables. Left out, they are guessed.
	At     time.Time
	Scheme string
	// KeepAll keeps every response of a WARC, for the sake of redirects that another import will read.
	KeepAll bool
	// Fail is told of each source that could not be read to its end, and Progress of answers as they are stored.
	// Calls to Fail do not overlap.
	Fail     func(error)
	Progress func(n int)
}

// A job is one import. Only the goroutine that reads the sources changes its fields, but for the remarks.
type job struct {
	Request
	ctx     context.Context
	archive *archive.Archive
	self    fs.FileInfo
	result  Result
	remarks remarks
	// doubts are the guesses that readers made about a layout.
	doubts []string

	reader warc.Reader
	writer *writer
	passed passed
}

// Run imports every source that it can. With an error, which may be the context's, the result counts what was kept.
func Run(ctx context.Context, request Request) (_ Result, err error) {
	if err := request.check(); err != nil {
		return Result{}, err
	}
	j := &job{Request: request, ctx: ctx}
	j.remarks.counts, j.remarks.examples = map[*remark]int{}, map[*remark][]string{}
	if j.archive, err = archive.Create(request.Archive); err != nil {
		return Result{}, err
	}
	defer func() { err = errors.Join(err, j.archive.Close()) }()
	if j.self, err = os.Stat(request.Archive); err != nil {
		return Result{}, err
	}
	defer j.passed.close()
	j.writer = newWriter(j.archive, j.Progress)
	err = j.readAll()
	// A failure to store matters more than one to read, which it may have caused.
	err = cmp.Or(j.settle(), err, j.sum())
	return j.result, err
}

// settle stores all that has been read, and resolves the redirects that it can.
func (j *job) settle() error {
	if err := j.writer.flush(); err != nil {
		return err
	}
	return j.archive.Settle()
}

func (j *job) readAll() error {
	for _, name := range j.Sources {
		if err := j.carryOn(name, j.readSource(name)); err != nil {
			return err
		}
	}
	if err := j.readTargets(); err != nil {
		return err
	}
	return j.fetchAll()
}

func (r Request) check() error {
	t := r.Table
	switch {
	case len(r.Sources)+len(r.Fetch.Lists) == 0:
		return field.Errorf("there is nothing to import: name a source, or a list of sites with %v", field.Name("fetch"))
	case t != Table{} && (t.URLField == "" || t.BodyField == ""):
		return field.Errorf("a table needs both %v and %v", field.Name("url-field"), field.Name("body-field"))
	case t.TimeField != "" && !r.At.IsZero():
		return field.Errorf("%v and %v both give the time: leave one out", field.Name("at"), field.Name("time-field"))
	case len(r.Sources) == 0 && (t != Table{} || !r.At.IsZero() || r.Scheme != ""):
		return field.Errorf("%v asks each site now, as its list spells it: leave out the options for saved files",
			field.Name("fetch"))
	}
	return nil
}

// carryOn reports a source's own fault, and returns what must end the import.
func (j *job) carryOn(name string, err error) error {
	failure, ofArchive := errors.AsType[*archive.Error](err)
	switch {
	case j.ctx.Err() != nil:
		return j.ctx.Err()
	case err == nil || ofArchive && failure.Path == j.Archive || errors.Is(err, errScratch):
		return err
	case name == source.Stdin:
		name = "standard input"
	}
	if inPath, ok := err.(*fs.PathError); ok {
		err = inPath.Err
	}
	if !ofArchive {
		err = fmt.Errorf("%s: %w", name, err)
	}
	j.result.Errors++
	j.Fail(err)
	return nil
}

var errUnknownKind = errors.New("nothing was imported, since it is not a WARC file, an archive, " +
	"a folder, or a file named by its host, as in shop.example.txt. " +
	"A table of files takes --url-field and --body-field, and a list of sites --fetch")

// errZip is for one kind of unknown file, which may well hold what was meant.
var errZip = errors.New("nothing was imported, since it is a zip file: unpack it, and import the folder")

func (j *job) readSource(name string) error {
	info, err := os.Stat(name)
	switch {
	case name == source.Stdin:
	case err != nil:
		return err
	case info.IsDir():
		return j.readTree(name)
	case info.Mode().IsRegular():
		return j.readFile(name, info)
	}
	return j.readPipe(name)
}

// readFile goes by content before name, but for a .txt: whatever a site served must not speak for other sites.
func (j *job) readFile(name string, info fs.FileInfo) error {
	f, err := os.Open(name)
	if err != nil {
		return err
	}
	defer f.Close()
	if j.Table.URLField != "" {
		return j.readTable(name, f, info.ModTime())
	}
	start := make([]byte, startSize)
	n, err := f.ReadAt(start, 0)
	start = start[:n]
	if err != nil && err != io.EOF {
		return err
	}
	origin, named := originOf(name, j.Scheme, start)
	if !named || !hasSuffix(name, ".txt") {
		if archive.Recognize(start) {
			f.Close()
			return j.merge(name)
		}
		if err := j.reader.Open(f); err == nil {
			return j.readWARC(warcFile{name: name})
		} else if !named && namedAsWARC.MatchString(name) {
			return err
		} else if !named && errors.Is(err, unpack.ErrZip) {
			return errZip
		}
	}
	if !named {
		return errUnknownKind
	}
	return j.readSaved(origin, f, info)
}

func (j *job) merge(name string) error {
	from, err := archive.Open(name)
	if err != nil {
		return err
	}
	defer from.Close()
	// Two writers would leave no gap for other processes.
	if err := j.writer.flush(); err != nil {
		return err
	}
	j.result.Archives++
	return j.archive.Merge(j.ctx, from, j.writer.count)
}
