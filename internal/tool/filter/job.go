package filter

import (
	"cmp"
	"context"
	"errors"
	"os"

	"github.com/robots/robots/internal/output/field"
	"github.com/robots/robots/internal/read/parquetfile"
	"github.com/robots/robots/internal/read/records"
)

// A job filters inputs into one set of outputs: those of the run, or of one shard.
// It is used from one goroutine, and uses every core.
type job struct {
	Request
	*rulebook
	out    *openOutputs
	totals *totals
	// sideBySide is how many shards are filtered at once, or 0 if the job is no shard's.
	sideBySide int

	// first is the layout of the first input, which the others must share.
	first     records.Format
	firstName string
	// unended is set if the last record that was written has no line break.
	unended bool
	// An output of Parquet has either the rows of the inputs, or annotations.
	rows           *parquetfile.Writer
	annotationFile *annotationFile
	warnedMetadata bool

	faultCount int
	// These are for the manifest.
	inputs, shardOutputs []File
}

func (r Request) newJob(rules *rulebook) *job {
	out := &openOutputs{Outputs: r.Outputs, digested: r.wantsManifest()}
	j := &job{Request: r, rulebook: rules, out: out, totals: newTotals(len(rules.crawlers)), shardOutputs: []File{}}
	if r.Annotate && isNamedParquet(r.Outputs.Kept) {
		j.annotationFile = &annotationFile{out: out}
	}
	return j
}

// writesRecords is false if the records need only be judged.
func (j *job) writesRecords() bool { return !j.Annotate && j.Outputs.Kept != os.DevNull }

// gather takes in the batches, in the order of the input.
func (j *job) gather(b *batch) error {
	if err := j.checkFields(b); err != nil {
		return err
	}
	for _, fault := range b.faults {
		j.fault(fault)
	}
	missing := j.out.missing.pack(j.totals.add(b.subtotal))
	err := cmp.Or(j.writeKept(b), j.out.rejected.write(b.rejected), j.out.missing.write(missing))
	if b.memory != nil && cap(b.memory) <= 4*records.BlockSize {
		blocks.Put(new(b.memory))
	}
	j.Progress(int(b.Tally.records()))
	return err
}

func (j *job) writeKept(b *batch) error {
	kept := j.out.kept
	switch {
	case b.rowGroup != nil:
		return j.rows.Write(b.rowGroup, kept.write)
	case j.annotationFile != nil:
		return j.annotationFile.write(b.annotations)
	case len(b.kept) == 0:
		return nil
	case j.Annotate && j.out.onStdout == "output":
		// A program may be waiting for these rows.
		return cmp.Or(kept.write(b.kept), j.out.Stdout.Flush())
	}
	var lineBreak []byte
	if j.unended {
		lineBreak = kept.pack([]byte("\n"))
	}
	j.unended = b.unended
	return cmp.Or(kept.write(lineBreak), kept.write(b.kept))
}

// mostFaults is how many unreadable records are named.
const mostFaults = 1000

func (j *job) fault(err error) {
	j.faultCount++
	if j.faultCount <= mostFaults {
		j.Fault(err)
	} else if j.faultCount == mostFaults+1 {
		j.Fault(field.Errorf("more records cannot be read: %v lists them all", field.Name("rejected")))
	}
}

// finish ends the outputs, once all the inputs are read.
func (j *job) finish() (err error) {
	t := j.totals.tally
	switch {
	case t.records() > 0 && t[unreadableRecords].Records == t.records():
		return errors.New("no record could be read")
	case j.annotationFile != nil:
		err = j.annotationFile.close()
	case j.rows != nil:
		err = j.writeFooter()
	}
	return cmp.Or(err, j.out.kept.finish(), j.out.rejected.finish(), j.out.missing.finish())
}

// commit adds the manifest to the result, writes the summary, and gives the files their names.
func (j *job) commit(ctx context.Context, result Result) (Result, error) {
	if j.wantsManifest() {
		if err := j.noteChange(ctx); err != nil {
			return Result{}, err
		}
		result.Manifest = j.manifest(result.Shards)
	}
	return result, j.out.commit(result)
}
