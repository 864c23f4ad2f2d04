// Package filter keeps the records of a data set that crawlers may have, by what an archive says of their URLs.
package filter

import (
	"context"
	"io"
	"os"
	"time"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/output/field"
	"github.com/robots/robots/internal/read/records"
	"github.com/robots/robots/internal/verdict/crawlers"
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
}

// Run filters the inputs in order. After an error no output file has changed, but for the shards that were finished.
func Run(ctx context.Context, r Request) (Result, error) {
	if err := r.check(); err != nil {
		return Result{}, err
	}
	if r.Archive == "" {
		return r.runByIndex(ctx)
	}
	return r.runByArchive(ctx)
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

func (r Request) run(ctx context.Context, rules *rulebook) (Result, error) {
	if r.wantsManifest() || r.Outputs.Folder != "" {
		if err := rules.readContent(ctx); err != nil {
			return Result{}, err
		}
	}
	j := r.newJob(rules)
	if r.Outputs.Folder != "" {
		return j.filterFolder(ctx)
	}
	defer j.out.discard()
	if err := j.out.open(); err != nil {
		return Result{}, err
	}
	for _, path := range r.Inputs {
		if err := j.readInput(ctx, path); err != nil {
			return Result{}, j.out.explain(err)
		}
	}
	if err := j.finish(); err != nil {
		return Result{}, j.out.explain(err)
	}
	result := j.result()
	if err := result.nothingJudged(r); err != nil && !r.onlyLists() {
		return Result{}, err
	}
	return j.commit(ctx, result)
}
