package filter

import (
	"context"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/robots/robots/internal/read/parquetfile"
	"github.com/robots/robots/internal/read/records"
)

// batchRows is the most rows in one batch, so that memory does not depend on the size of a row group.
const batchRows = 16 * roundSize

// A choice says which rows of a group are kept, once all its batches have been judged.
type choice struct {
	group *parquetfile.Group
	// keep has a part for each batch.
	keep    [][]bool
	judging sync.WaitGroup
}

// readParquet judges the rows of a group by their fields alone, and then makes one row group of those that it keeps.
func (j *job) readParquet(ctx context.Context, name string, file *io.SectionReader) error {
	in, err := parquetfile.Open(file, j.Fields)
	if err != nil {
		return j.explain(name, err)
	}
	if err := j.beginParquet(name, in); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	groups, current := in.Groups(), new(choice)
	return j.inOrder(ctx, func() (func(*batch) error, error) {
		if len(groups) == 0 {
			return nil, io.EOF
		}
		c := current
		c.group = groups[0]
		rows, err := c.group.Take(batchRows)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		keep, isLast := make([]bool, len(rows)), c.group.Left() == 0
		if j.writesRecords() {
			c.keep = append(c.keep, keep)
		}
		if isLast {
			groups, current = groups[1:], new(choice)
		}
		c.judging.Add(1)
		return func(b *batch) error {
			err := j.judgeRows(name, rows, keep, b, c.judging.Done)
			if err == nil && isLast && j.writesRecords() {
				c.judging.Wait()
				b.rowGroup = j.footer.rows.StartCopy(ctx, c.group, slices.Concat(c.keep...))
			}
			return err
		}, nil
	}, func(b *batch) error {
		if err := j.gather(b); err != nil || b.rowGroup == nil {
			return err
		}
		if err := j.footer.rows.Write(b.rowGroup, j.out.kept.write); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		return nil
	})
}

func (j *job) judgeRows(name string, rows []records.Record, keep []bool, b *batch, done func()) error {
	defer done()
	w := j.newWorker(name, records.Parquet, b)
	defer w.release()
	for round := range slices.Chunk(rows, roundSize) {
		w.records = append(w.records[:0], round...)
		if err := w.judge(func(i int) { keep[i] = true }); err != nil {
			return err
		}
		w.annotate()
		keep = keep[len(round):]
	}
	b.kept, b.rejected = j.out.kept.pack(b.kept), j.out.rejected.pack(b.rejected)
	return nil
}

func (j *job) beginParquet(name string, in *parquetfile.File) error {
	switch {
	case !j.writesRecords():
		return j.beginAnnotations(name, in.IDType())
	case j.out.KeptOnTerminal():
		return fmt.Errorf("%s is Parquet, which a terminal cannot show: name a file with -o", name)
	case j.out.kept.compress != nil:
		return fmt.Errorf("%s cannot be written, since Parquet is compressed within: name it .parquet", j.out.kept.name)
	}
	if err := j.begin(name, in.Format()); err != nil {
		return err
	}
	// The magic is no line that lacks its break.
	j.unended = false
	if j.footer == nil {
		j.footer = &footer{rows: parquetfile.NewWriter(in)}
	}
	if !j.footer.rows.Admit(in) && !j.footer.warned {
		j.footer.warned = true
		j.Warn(fmt.Sprintf("the output has the key-value metadata of %s, though that of %s differs", j.firstName, name))
	}
	return nil
}

// A footer ends an output of Parquet, which has either rows or annotations.
type footer struct {
	rows        *parquetfile.Writer
	annotations *annotationFile
	warned      bool
}

// writeTo does nothing for a nil footer, which is that of text.
func (f *footer) writeTo(o *output) error {
	if f == nil {
		return nil
	}
	if f.annotations != nil {
		return f.annotations.close()
	}
	data, err := f.rows.Footer()
	if err != nil {
		return err
	}
	return o.write(data)
}
