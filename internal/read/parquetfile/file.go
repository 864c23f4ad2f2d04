// Package parquetfile reads named fields from a Parquet file, and copies chosen rows of it, a page at a time.
package parquetfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/robots/robots/internal/engine/panics"
	"github.com/robots/robots/internal/read/records"
)

// Find returns nil unless input is a file on disk that starts as Parquet does.
func Find(input io.Reader) *io.SectionReader {
	file, ok := input.(interface {
		io.ReaderAt
		Stat() (fs.FileInfo, error)
	})
	if !ok {
		return nil
	}
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() || !hasMagic(file, 0) {
		return nil
	}
	return io.NewSectionReader(file, 0, info.Size())
}

func hasMagic(file io.ReaderAt, offset int64) bool {
	var found [len(records.ParquetMagic)]byte
	n, _ := file.ReadAt(found[:], offset)
	return string(found[:n]) == records.ParquetMagic
}

// A File is an open file, and what is wanted of it.
type File struct {
	file   *io.SectionReader
	footer *metadata
	root   *parquet.Column
	leaves []*parquet.Column
	arrow  []arrowLeaf
	wanted []wantedColumn
}

// Open reads the footer, and finds the columns of the fields.
func Open(file *io.SectionReader, fields records.Fields) (*File, error) {
	if !hasMagic(file, max(file.Size()-4, 4)) {
		return nil, errors.New("it is cut short: it starts as Parquet, and lacks the footer that locates the rows")
	}
	in := &File{file: file}
	if err := panics.Catch(panics.AsIs, in.open); err != nil {
		return nil, fmt.Errorf("its Parquet footer is damaged or encrypted: %w", err)
	}
	if err := in.checkCodecs(); err != nil {
		return nil, err
	}
	in.arrow = arrowLeaves(in.footer.lookUp("ARROW:schema"), len(in.leaves))
	return in, in.locate(fields)
}

func (in *File) open() (err error) {
	if in.footer, err = readMetadata(in.file); err != nil {
		return err
	}
	if in.root, err = in.footer.root(); err != nil {
		return err
	}
	walk(in.root, func(c *parquet.Column) {
		if c.Leaf() {
			in.leaves = append(in.leaves, c)
		}
	})
	var rows int64
	for _, group := range in.footer.RowGroups {
		rows += group.NumRows
		if group.NumRows < 0 || len(group.Columns) != len(in.leaves) {
			return errors.New("a row group differs from the schema")
		}
		for i, chunk := range group.Columns {
			meta, leaf := &chunk.MetaData, in.leaves[i]
			if !slices.Equal(meta.PathInSchema, leaf.Path()) || meta.Type != *leaf.Type().PhysicalType() {
				return fmt.Errorf("column %q differs from the schema", nameOf(leaf))
			}
			if meta.TotalCompressedSize < 0 || meta.TotalCompressedSize > in.file.Size() {
				return fmt.Errorf("column %q does not fit in the file", nameOf(leaf))
			}
		}
	}
	if rows != in.footer.NumRows {
		return fmt.Errorf("it counts %d rows, and its row groups count %d", in.footer.NumRows, rows)
	}
	return nil
}

// walk visits what is below c, in the order of the schema.
func walk(c *parquet.Column, visit func(*parquet.Column)) {
	for _, child := range c.Columns() {
		visit(child)
		walk(child, visit)
	}
}

var knownCodecs = []format.CompressionCodec{
	format.Uncompressed, format.Snappy, format.Gzip, format.Brotli, format.Zstd, format.Lz4Raw,
}

func (in *File) checkCodecs() error {
	const remedy = "write the file again with snappy or zstd"
	for _, group := range in.footer.RowGroups {
		for i, chunk := range group.Columns {
			if codec := chunk.MetaData.Codec; !slices.Contains(knownCodecs, codec) {
				name := nameOf(in.leaves[i])
				return fmt.Errorf("column %q cannot be read, since it is compressed as %s: %s", name, codec, remedy)
			}
		}
	}
	return nil
}

// Format describes each field, leaving out what two writers may spell differently.
func (in *File) Format() records.Format {
	var fields []string
	walk(in.root, func(c *parquet.Column) {
		kind := c.Type().String()
		if c.Leaf() {
			kind += fmt.Sprint(*c.Type().PhysicalType(), c.Type().Length(), in.arrow[c.Index()].meaning)
		}
		fields = append(fields, fmt.Sprintf("%q %t %t %s", c.Path(), c.Optional(), c.Repeated(), kind))
	})
	return records.Format{Kind: records.Parquet, Header: []byte(records.ParquetMagic), Columns: fields}
}
