// Package filter keeps the records of a data set that crawlers may have, by what an archive says of their URLs.
package filter

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"time"

	"github.com/robots/robots/internal/crawl/archive"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/output/field"
	"github.com/robots/robots/internal/read/parquetfile"
	"github.com/robots/robots/internal/read/records"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/index"
	"github.com/robots/robots/internal/verdict/source"
)

// A Request says which records to judge, for whom, and where they go.
type Request struct {
	// Inputs name files, or source.Stdin for Stdin. With Outputs.Folder, they name folders too.
	Inputs []string
	Stdin  io.Reader
	Fields records.Fields

	// Archive names the archive. It is read as of At, unless Fields gives each record a time of its own.
	// The zero time stands for its latest answers.
	Archive string
	At      time.Time
	// Index names the file of an index, if there is to be one. Without an Archive, the question is that of the index.
	Index string
	// A record is kept if all the Crawlers may have it, and its site does not refuse any of the Purposes.
	Crawlers crawlers.Selection
	Purposes []dialect.Purpose
	// Exact judges each origin alone, as the crawlers would, and not by what its site has refused.
	Exact bool
	// KeepUnknown keeps the records of origins that the archive lacks, or whose file was not seen.
	KeepUnknown bool

	// Annotate writes a row for every record, in place of those that are kept.
	Annotate bool
	Outputs  Outputs
	// Fault is told of records that cannot be read, Warn of guesses, and Progress of records done. All are needed.
	Fault    func(error)
	Warn     func(string)
	Progress func(records int)
	// Indexing is called if an index is built, and returns what is told of the origins that are done, and of the end.
	Indexing func() (progress func(origins int), done func())
	// Invocation goes into the manifest.
	Invocation Invocation

	// sideBySide is how many shards are filtered at once, or 0 if the inputs are no shards.
	sideBySide int
}

// A job filters inputs into one set of outputs. It is used from one goroutine, and uses every core.
type job struct {
	Request
	*rulebook
	out *openOutputs

	// first is the layout of the first input, which the others must share.
	first     records.Format
	firstName string
	// unended is set if the last record that was written has no line break.
	unended bool
	// footer is nil unless the output is Parquet.
	footer     *footer
	totals     *totals
	faultCount int
	// inputs is filled only for a manifest.
	inputs []File
}

func (r Request) newJob(b *rulebook, out *openOutputs) *job {
	return &job{Request: r, rulebook: b, out: out, totals: newTotals(len(b.crawlers))}
}

// Run filters the inputs in order. After an error no output file has changed, but for the shards that were finished.
func Run(ctx context.Context, r Request) (Result, error) {
	if err := r.check(); err != nil {
		return Result{}, err
	}
	if r.Archive == "" {
		return r.runByIndex(ctx)
	}
	members, err := r.Crawlers.Resolve()
	if err != nil {
		return Result{}, err
	}
	open, isNew := archive.Open, r.startsArchive()
	if isNew {
		open = archive.Create
	}
	stored, err := open(r.Archive)
	if err != nil {
		return Result{}, err
	}
	defer stored.Close()
	result, err := r.runByArchive(ctx, stored, members)
	result.MadeArchive = isNew
	return result, err
}

func (r Request) check() error {
	if r.Fields.URL == "" {
		return field.Errorf("%v needs a name", field.Name("url_field"))
	}
	if r.Index != "" && r.Fields.Time != "" {
		return field.Errorf("an index holds the rules of one time, so it cannot serve %v: leave out %v, and give %v",
			field.Name("time_field"), field.Name("index"), field.Name("archive"))
	}
	// A name that is mistyped should not cost the hours that the others take.
	for _, name := range r.Inputs {
		info, err := os.Stat(name)
		switch {
		case name == source.Stdin:
		case err != nil:
			return err
		case info.IsDir() && r.Outputs.Folder == "":
			return field.Errorf("%s is a folder: say with %v where its shards should go", name, field.Name("out_dir"))
		}
	}
	return nil
}

func (r Request) onlyLists() bool { return r.Outputs.Missing != "" && r.Outputs.Kept == os.DevNull }

func (r Request) run(ctx context.Context, by index.Source, members []crawlers.Crawler, of *snapshot) (Result, error) {
	b := &rulebook{by, members, crawlers.Labels(members), of}
	if r.wantsManifest() || r.Outputs.Folder != "" {
		if err := of.readContent(ctx); err != nil {
			return Result{}, err
		}
	}
	if r.Outputs.Folder != "" {
		return r.filterFolder(ctx, b)
	}
	return r.filter(ctx, b)
}

// filter reads all the inputs into one set of outputs.
func (r Request) filter(ctx context.Context, b *rulebook) (Result, error) {
	out := &openOutputs{Outputs: r.Outputs, digested: r.wantsManifest()}
	defer out.discard()
	err := out.open()
	if err != nil {
		return Result{}, err
	}
	j := r.newJob(b, out)
	if err := j.readAll(ctx); err != nil {
		return Result{}, out.explain(err)
	}
	result := j.result()
	if err := result.NothingJudged(r); err != nil && !r.onlyLists() {
		return Result{}, err
	}
	if r.wantsManifest() {
		if result.Manifest, err = b.manifest(ctx, r); err != nil {
			return Result{}, out.explain(err)
		}
		result.Manifest.Inputs, result.Manifest.Outputs = j.inputs, out.files()
	}
	if err := out.commit(result); err != nil {
		return Result{}, err
	}
	return result, nil
}

// readInput reads an input that the request names, and notes its digest if there is to be a manifest.
func (j *job) readInput(ctx context.Context, path string) error {
	name, input := "standard input", j.Stdin
	if path != source.Stdin {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		name, input = path, file
	}
	if !j.wantsManifest() {
		return j.read(ctx, name, input)
	}
	d := newDigest(path)
	// Parquet is read out of order, and in part.
	rest := input
	if file := parquetfile.Find(input); file != nil {
		rest = file
	} else {
		input = io.TeeReader(input, d)
	}
	if err := j.read(ctx, name, input); err != nil {
		return err
	}
	err := d.readFrom(ctx, rest)
	j.inputs = append(j.inputs, d.file())
	return err
}

func (j *job) readAll(ctx context.Context) error {
	for _, name := range j.Inputs {
		if err := j.readInput(ctx, name); err != nil {
			return err
		}
	}
	return j.finish()
}

// finish ends the outputs, once all the inputs are read.
func (j *job) finish() error {
	if t := j.totals.tally; t.records() > 0 && t[unreadableRecords].Records == t.records() {
		return errors.New("no record could be read")
	}
	return cmp.Or(j.footer.writeTo(j.out.kept), j.out.kept.finish(), j.out.rejected.finish(), j.out.missing.finish())
}
