package filter

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/robots/robots/internal/output/field"
	"github.com/robots/robots/internal/read/parquetfile"
	"github.com/robots/robots/internal/read/records"
	"github.com/robots/robots/internal/read/unpack"
	"github.com/robots/robots/internal/verdict/source"
)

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
	// Parquet is read out of order, and in part, so its digest takes a reading of its own.
	d, rest := newDigest(path), input
	if file := parquetfile.Find(input); file != nil {
		rest = file
	} else if j.wantsManifest() {
		input = io.TeeReader(input, d)
	}
	if err := j.read(ctx, name, input); err != nil {
		return cmp.Or(ctx.Err(), fmt.Errorf("%s: %w", name, err))
	}
	if !j.wantsManifest() {
		return nil
	}
	err := d.readFrom(ctx, rest)
	j.inputs = append(j.inputs, d.file())
	return err
}

var blocks = sync.Pool{New: func() any { return new([]byte) }}

// read filters one input. After an error, which leaves it to the caller to name the input, the outputs are not whole.
func (j *job) read(ctx context.Context, name string, input io.Reader) error {
	if file := parquetfile.Find(input); file != nil {
		return j.readParquet(ctx, name, file)
	}
	unpacked, err := unpack.NewReader(input)
	if err != nil {
		return err
	}
	defer unpacked.Close()
	newReader := records.NewReader
	if j.answersLive(name) {
		newReader = records.NewLiveReader
	}
	r, err := newReader(unpacked, j.Fields)
	if err != nil {
		return j.withFlag(err)
	}
	if err := j.beginText(name, r.Format); err != nil {
		return err
	}
	return j.inOrder(ctx, func() (work, error) {
		block, err := r.Next(*blocks.Get().(*[]byte))
		return func(b *batch) error { return j.judgeBlock(name, block, b) }, err
	})
}

// answersLive reports whether the writer of an input may be waiting for the rows of what it has written.
func (j *job) answersLive(name string) bool {
	info, err := os.Stat(name)
	isFile := j.sideBySide > 0 || err == nil && info.Mode().IsRegular()
	return j.Annotate && !isFile && j.out.kept.compress == nil && j.annotationFile == nil
}

func (j *job) beginText(name string, f records.Format) error {
	if f.Doubt != "" {
		j.Warn(name + ": " + f.Doubt)
	}
	switch {
	case f.Kind == "" && isNamedParquet(name):
		return errors.New("it is cut short: it is empty, and even Parquet without rows has a footer")
	case f.Kind == "" && j.onlyIndexes():
		return nil
	case f.Kind == "":
		j.Warn(name + " holds no records")
		return nil
	case !j.writesRecords():
		return j.annotationFile.admit(nil)
	case isNamedParquet(j.out.kept.name) && j.rows == nil:
		return fmt.Errorf("it is %s, and records come out as they go in, so %s would not be Parquet: "+
			"give the output another name", f.Kind, j.out.kept.name)
	}
	return j.begin(name, f)
}

// begin writes the first input's header, and refuses a later input whose records would not fit under it.
func (j *job) begin(name string, f records.Format) error {
	switch {
	case j.first.Kind == "":
		j.first, j.firstName, j.unended = f, name, isUnended(f.Header)
		return j.out.kept.write(j.out.kept.pack(f.Header))
	case f.Kind != j.first.Kind:
		return fmt.Errorf("%s is %s and this is %s, which cannot share one output: filter them apart",
			j.firstName, j.first.Kind, f.Kind)
	case !f.FitsUnder(j.first):
		return fmt.Errorf("it has another schema than %s, so they cannot share one output: filter them apart",
			j.firstName)
	}
	return nil
}

func isNamedParquet(name string) bool { return strings.EqualFold(filepath.Ext(name), ".parquet") }

func isUnended(text []byte) bool { return len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) }

// judgeBlock moves the kept records to the front of the block's own memory.
func (j *job) judgeBlock(name string, block records.Block, b *batch) error {
	b.memory = block.Data[:0]
	if j.writesRecords() {
		b.kept = b.memory
	}
	return j.judge(name, block.Kind, b, block.Take, func(r *records.Record) { b.kept = append(b.kept, r.Raw...) })
}

// checkFields looks at the first batch. If many records there all lack a field, the rest would too.
func (j *job) checkFields(b *batch) error {
	const many = 20
	if j.totals.tally.records() > 0 || b.Tally.records() == 0 {
		return nil
	}
	hasField := func(fault error) bool { return !errors.As(fault, new(records.NoField)) }
	if n := len(b.faults); n >= many && int64(n) == b.Tally.records() && !slices.ContainsFunc(b.faults, hasField) {
		return j.withFlag(fmt.Errorf("none of its first %d records can be read: %w", n, errors.Unwrap(b.faults[0])))
	}
	if j.Annotate && !b.hasIDs && j.Fields.ID != "" && j.Fields.ID != records.UsualID {
		j.Warn(fmt.Sprintf("the first records have no field %q, so their id is null", j.Fields.ID))
	}
	return nil
}

// withFlag adds to an error about a field the flag that names that field.
func (j *job) withFlag(err error) error {
	flags := []field.Name{"url_field", "time_field", "id_field", "weight_field"}
	names := []string{j.Fields.URL, j.Fields.Time, j.Fields.ID, j.Fields.Weight}
	var which int
	if lacking, is := errors.AsType[records.NoColumn](err); is {
		which = slices.Index(names, lacking.Name)
	} else if lacking, is := errors.AsType[records.NoField](err); is {
		which = slices.Index(names, lacking.Name)
	} else if unfit, is := errors.AsType[parquetfile.Unfit](err); is {
		which = int(unfit.Field)
	} else {
		return err
	}
	return field.Errorf("%w; %v names another", err, flags[max(which, 0)])
}
