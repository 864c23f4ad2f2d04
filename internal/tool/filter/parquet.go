package filter

import (
	"context"
	"errors"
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
		return j.withFlag(err)
	}
	if err := j.beginParquet(name, in); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	groups, current := in.Groups(), new(choice)
	return j.inOrder(ctx, func() (work, error) {
		if len(groups) == 0 {
			return nil, io.EOF
		}
		c := current
		c.group = groups[0]
		rows, err := c.group.Take(batchRows)
		if err != nil {
			return nil, err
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
				b.rowGroup = j.rows.StartCopy(ctx, c.group, slices.Concat(c.keep...))
			}
			return err
		}, nil
	})
}

func (j *job) judgeRows(name string, rows []records.Record, keep []bool, b *batch, done func()) error {
	defer done()
	left := rows
	take := func(round []records.Record) []records.Record {
		round = append(round, left[:min(len(left), cap(round))]...)
		left = left[len(round):]
		return round
	}
	return j.judge(name, records.Parquet, b, take, func(r *records.Record) { keep[r.Line-rows[0].Line] = true })
}

func (j *job) beginParquet(name string, in *parquetfile.File) error {
	switch {
	case !j.writesRecords():
		return j.annotationFile.admit(in.IDType())
	case j.out.KeptOnTerminal():
		return errors.New("it is Parquet, which a terminal cannot show: name a file with -o")
	case j.out.kept.compress != nil:
		return fmt.Errorf("%s cannot be written, since Parquet is compressed within: name it .parquet", j.out.kept.name)
	}
	if err := j.begin(name, in.Format()); err != nil {
		return err
	}
	if j.rows == nil {
		j.rows = parquetfile.NewWriter(in)
	}
	if !j.rows.Admit(in) && !j.warnedMetadata {
		j.warnedMetadata = true
		j.Warn(fmt.Sprintf("the output has the key-value metadata of %s, though that of %s differs", j.firstName, name))
	}
	return nil
}

func (j *job) writeFooter() error {
	footer, err := j.rows.Footer()
	if err != nil {
		return err
	}
	return j.out.kept.write(footer)
}
