package filter

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/robots/robots/internal/output/field"
	"github.com/robots/robots/internal/read/parquetfile"
	"github.com/robots/robots/internal/read/records"
	"github.com/robots/robots/internal/read/unpack"
)

// read filters one input. After an error, the outputs are not whole.
func (j *job) read(ctx context.Context, name string, input io.Reader) error {
	if file := parquetfile.Find(input); file != nil {
		return j.readParquet(ctx, name, file)
	}
	unpacked, err := unpack.NewReader(input)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	defer unpacked.Close()
	newReader := records.NewReader
	if j.answersLive(name) {
		newReader = records.NewLiveReader
	}
	r, err := newReader(unpacked, j.Fields)
	if err != nil {
		return j.explain(name, err)
	}
	if err := j.begin(name, r.Format); err != nil {
		return err
	}
	return j.inOrder(ctx, func() (func(*batch) error, error) {
		spare := blocks.Get().(*[]byte)
		block, err := r.Next(*spare)
		if err != nil && err != io.EOF {
			err = fmt.Errorf("%s: %w", name, err)
		}
		return func(b *batch) error { return j.filterBlock(name, block, b) }, err
	}, j.gather)
}

// explain adds the input to an error from opening it, and the flag that would help.
func (j *job) explain(name string, err error) error {
	if unnamed, is := errors.AsType[records.NoColumn](err); is {
		return field.Errorf("%s: %w; %v names another", name, err, j.fieldOf(unnamed.Name))
	}
	if unfit, is := errors.AsType[parquetfile.Unfit](err); is {
		return field.Errorf("%s: %w; %v names another", name, err, fieldNames[unfit.Field])
	}
	return fmt.Errorf("%s: %w", name, err)
}

var blocks = sync.Pool{New: func() any { return new([]byte) }}

// begin writes the first input's header, and refuses a later input whose records would not fit under it.
func (j *job) begin(name string, f records.Format) error {
	if f.Doubt != "" {
		j.Warn(name + ": " + f.Doubt)
	}
	switch {
	case f.Kind == "" && isNamedParquet(name):
		return fmt.Errorf("%s: it is cut short: it is empty, and even Parquet without rows has a footer",
			name)
	case f.Kind == "":
		j.Warn(name + " holds no records")
		if j.footer == nil {
			return j.beginAnnotations(name, nil)
		}
	case !j.writesRecords():
		return j.beginAnnotations(name, nil)
	case j.first.Kind == "":
		j.first, j.firstName, j.unended = f, name, isUnended(f.Header)
		if isNamedParquet(j.out.kept.name) && f.Kind != records.Parquet {
			return fmt.Errorf("%s would not be Parquet, since records come out as they go in, and %s is %s: "+
				"give the output another name", j.out.kept.name, name, f.Kind)
		}
		return j.out.kept.write(j.out.kept.pack(f.Header))
	case f.Kind != j.first.Kind:
		return fmt.Errorf("%s is %s and %s is %s, which cannot share one output: filter them apart",
			j.firstName, j.first.Kind, name, f.Kind)
	case !f.FitsUnder(j.first):
		return fmt.Errorf("%s has another schema than %s, so they cannot share one output: filter them apart",
			name, j.firstName)
	}
	return nil
}

func isNamedParquet(name string) bool { return strings.EqualFold(filepath.Ext(name), ".parquet") }

func isUnended(text []byte) bool { return len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) }

// filterBlock moves the kept records to the front of the block's own memory.
func (j *job) filterBlock(name string, block records.Block, b *batch) error {
	w := j.newWorker(name, block.Kind, b)
	defer w.release()
	kept := block.Data[:0]
	keep := func(i int) { kept = append(kept, w.records[i].Raw...) }
	if !j.writesRecords() {
		keep = func(int) {}
	}
	for len(block.Data) > 0 {
		w.records = block.Take(w.records[:0])
		if err := w.judge(keep); err != nil {
			return err
		}
		w.annotate()
	}
	b.memory, b.unended = kept, isUnended(kept)
	if !j.Annotate {
		b.kept = kept
	}
	b.kept, b.rejected = j.out.kept.pack(b.kept), j.out.rejected.pack(b.rejected)
	return nil
}

// gather takes in the batches, in the order of the input.
func (j *job) gather(b *batch) error {
	var lineBreak []byte
	if len(b.kept) > 0 {
		if j.unended {
			lineBreak = j.out.kept.pack([]byte("\n"))
		}
		j.unended = b.unended
	}
	if err := j.misnamed(b); err != nil {
		return err
	}
	for _, fault := range b.faults {
		j.fault(fault)
	}
	missing := j.totals.add(b.subtotal)
	err := cmp.Or(
		j.out.kept.write(lineBreak),
		j.out.kept.write(b.kept),
		j.out.rejected.write(b.rejected),
		j.out.missing.write(j.out.missing.pack(missing)),
		j.gatherAnnotations(b),
	)
	if b.memory != nil && cap(b.memory) <= 4*records.BlockSize {
		blocks.Put(new(b.memory))
	}
	j.Progress(int(b.Tally.records()))
	return err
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

// misnamed returns an error if the data opens with many records that all lack a field: the rest would too.
func (j *job) misnamed(b *batch) error {
	const many = 20
	if j.totals.tally.records() > 0 || len(b.faults) < many || int64(len(b.faults)) < b.Tally.records() {
		return nil
	}
	var lacking records.NoField
	for _, fault := range b.faults {
		if !errors.As(fault, &lacking) {
			return nil
		}
	}
	return field.Errorf("%w, and nor have the next %d records; %v names another", b.faults[0],
		len(b.faults)-1, j.fieldOf(lacking.Name))
}

var fieldNames = [...]field.Name{
	records.URL: "url_field", records.Time: "time_field", records.ID: "id_field", records.Weight: "weight_field",
}

func (j *job) fieldOf(column string) field.Name {
	names := []string{j.Fields.URL, j.Fields.Time, j.Fields.ID, j.Fields.Weight}
	return fieldNames[max(slices.Index(names, column), 0)]
}
