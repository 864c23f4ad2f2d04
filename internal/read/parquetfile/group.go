package parquetfile

import (
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go/format"

	"github.com/robots/robots/internal/engine/panics"
	"github.com/robots/robots/internal/read/records"
)

// A Group is a row group, which has so many rows before it.
type Group struct {
	*File
	meta   *format.RowGroup
	before int64

	// taken counts the rows that Take has given, and readers has one for each wanted column.
	taken   int64
	readers []fieldReader
}

type fieldReader struct {
	*cursor
	wantedColumn
	unread []level
}

// Groups returns the row groups that have rows.
func (in *File) Groups() (groups []*Group) {
	var before int64
	for i := range in.footer.RowGroups {
		meta := &in.footer.RowGroups[i]
		if meta.NumRows > 0 {
			groups = append(groups, &Group{File: in, meta: meta, before: before})
		}
		before += meta.NumRows
	}
	return groups
}

// Left counts the rows that Take has not yet given.
func (g *Group) Left() int64 { return g.meta.NumRows - g.taken }

// Take returns the next rows, but no more than most. It reads only the columns of the fields.
func (g *Group) Take(most int) ([]records.Record, error) {
	if g.taken == 0 {
		for _, column := range g.wanted {
			g.readers = append(g.readers, fieldReader{cursor: g.cursor(column.Index), wantedColumn: column})
		}
	}
	rows := make([]records.Record, min(int64(most), g.Left()))
	for i := range rows {
		g.taken++
		rows[i].Line = g.before + g.taken
	}
	for i := range g.readers {
		reader := &g.readers[i]
		if err := g.guard(reader.Index, func() error { return reader.read(rows, g.Left() == 0) }); err != nil {
			return nil, err
		}
	}
	if g.Left() == 0 {
		for _, reader := range g.readers {
			reader.close()
		}
		g.readers = nil
	}
	return rows, nil
}

func (f *fieldReader) read(rows []records.Record, areLast bool) (err error) {
	for i := range rows {
		if len(f.unread) == 0 {
			f.unread, err = f.next()
			if err == io.EOF {
				return errCount
			} else if err != nil {
				return err
			}
		}
		if !f.isNull(f.unread[0]) {
			f.fill(&rows[i], f.kind, f.value())
		} else if f.Field == records.Body {
			rows[i].NullBody = true
		}
		f.unread = f.unread[1:]
	}
	if areLast && (len(f.unread) > 0 || f.inPage > 0 || f.inLaterPages > 0) {
		return errCount
	}
	return nil
}

// guard does some work on a column, and says where it failed.
func (g *Group) guard(column int, work func() error) error {
	if err := panics.Catch(panics.AsIs, work); err != nil {
		return fmt.Errorf("column %q is damaged within rows %d to %d: %w",
			nameOf(g.leaves[column]), g.before+1, g.before+g.meta.NumRows, err)
	}
	return nil
}
