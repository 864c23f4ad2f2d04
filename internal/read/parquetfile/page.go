package parquetfile

import (
	"bufio"
	"errors"
	"hash/crc32"
	"io"
	"math/bits"

	"github.com/klauspost/compress/s2"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

var errCount = errors.New("its pages do not hold what the footer says")

// A cursor reads the values of one column of a row group, holding a page at a time. Use it under panics.Catch.
type cursor struct {
	leaf       *parquet.Column
	meta       *format.ColumnMetaData
	chunk      *io.SectionReader
	buffered   *bufio.Reader
	kind       parquet.Kind
	dictionary [][]byte
	// inLaterPages and inPage count the values that are left, nulls included.
	inLaterPages, inPage int64

	stored, unpacked, dictionaryPage []byte
	repetitions, definitions         runs
	encoding                         format.Encoding
	data                             unread
	// decode and indexes are nil until a value is needed, since a page of nulls may hold nothing to decode.
	decode  func() []byte
	indexes *runs
	// batch is small, since a page that is written ends only between batches.
	batch [64]level
}

// A level says where a value stands in its row, and whether it is null.
type level struct{ repetition, definition uint8 }

func (g *Group) cursor(column int) *cursor {
	meta := &g.meta.Columns[column].MetaData
	start := meta.DataPageOffset
	if meta.DictionaryPageOffset != 0 {
		start = meta.DictionaryPageOffset
	}
	chunk := io.NewSectionReader(g.file, start, meta.TotalCompressedSize)
	return &cursor{
		leaf: g.leaves[column], meta: meta, chunk: chunk, buffered: bufio.NewReader(chunk),
		inLaterPages: meta.NumValues, kind: parquet.Kind(meta.Type),
	}
}

// close gives up the memory of all the values.
func (c *cursor) close() {
	giveBack(c.stored)
	giveBack(c.unpacked)
	giveBack(c.dictionaryPage)
}

// next returns the levels of some values of one page. Those that are not null must be taken before it is called
// again. After the last, it returns io.EOF.
func (c *cursor) next() ([]level, error) {
	for c.inPage == 0 {
		if c.inLaterPages == 0 {
			return nil, io.EOF
		}
		if err := c.readPage(); err == io.EOF {
			return nil, errCount
		} else if err != nil {
			return nil, err
		}
	}
	levels := c.batch[:min(c.inPage, int64(len(c.batch)))]
	c.inPage -= int64(len(levels))
	mostRepeated, defined := c.leaf.MaxRepetitionLevel(), c.leaf.MaxDefinitionLevel()
	for i := range levels {
		levels[i] = level{c.repetitions.level(mostRepeated), c.definitions.level(defined)}
	}
	return levels, nil
}

func (c *cursor) isNull(l level) bool { return int(l.definition) < c.leaf.MaxDefinitionLevel() }

// level reads nothing where 0 is the only level, since none are stored then.
func (r *runs) level(highest int) uint8 {
	if highest == 0 {
		return 0
	}
	level := r.next()
	if level > uint64(highest) {
		panic(errEncoding)
	}
	return uint8(level)
}

func usesDictionary(e format.Encoding) bool {
	//lint:ignore SA1019 Spark still writes it.
	return e == format.RLEDictionary || e == format.PlainDictionary
}

// value takes the next value that is not null.
func (c *cursor) value() []byte {
	if usesDictionary(c.encoding) {
		return c.dictionary[c.index()]
	}
	if c.decode == nil {
		c.decode = newDecoder(c.leaf.Type(), c.encoding, &c.data)
	}
	return c.decode()
}

// index takes the next value of a page that uses the dictionary, and returns its place there.
func (c *cursor) index() int {
	if c.indexes == nil {
		width := c.data.take(1)[0]
		c.indexes = &runs{data: c.data, width: uint64(width)}
	}
	index := c.indexes.next()
	if index >= uint64(len(c.dictionary)) {
		panic(errEncoding)
	}
	return int(index)
}

// span takes so many values of a PLAIN page at once, as they are stored. They must not be booleans.
func (c *cursor) span(count int) []byte {
	if c.kind != parquet.ByteArray {
		return c.data.take(uint64(count) * uint64(storedSize(c.leaf.Type(), c.kind)))
	}
	start := c.data
	for range count {
		c.data.takeSized()
	}
	return start[:len(start)-len(c.data)]
}

func (c *cursor) readPage() error {
	var header format.PageHeader
	if err := thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(c.buffered)).Decode(&header); err != nil {
		return err
	}
	stored, size := int(header.CompressedPageSize), int(header.UncompressedPageSize)
	if stored < 0 || int64(stored) > c.chunk.Size() || size < 0 || int64(size) > c.meta.TotalUncompressedSize {
		return errCount
	}
	c.stored = exchange(c.stored, stored)[:stored]
	if _, err := io.ReadFull(c.buffered, c.stored); err != nil {
		return err
	}
	if header.CRC != 0 && uint32(header.CRC) != crc32.ChecksumIEEE(c.stored) {
		return errors.New("a page fails its checksum")
	}
	switch {
	case header.Type == format.DictionaryPage && header.DictionaryPageHeader.Valid:
		return c.readDictionary(&header.DictionaryPageHeader.V, size)
	case header.Type == format.DataPage && header.DataPageHeader.Valid:
		return c.startVersion1(&header.DataPageHeader.V, size)
	case header.Type == format.DataPageV2 && header.DataPageHeaderV2.Valid:
		return c.startVersion2(&header.DataPageHeaderV2.V, size)
	}
	return errors.New("a page is of no known kind")
}

func (c *cursor) readDictionary(header *format.DictionaryPageHeader, size int) error {
	data, err := c.unpack(c.stored, size)
	if err != nil {
		return err
	}
	isPlain := header.Encoding == format.Plain || usesDictionary(header.Encoding)
	if !isPlain || c.dictionary != nil || int64(header.NumValues) > 8*int64(len(data)) {
		return errEncoding
	}
	// The entries point into this page, so later pages need other memory.
	if c.meta.Codec == format.Uncompressed {
		c.dictionaryPage, c.stored = c.stored, nil
	} else {
		c.dictionaryPage, c.unpacked = c.unpacked, nil
	}
	decode := newDecoder(c.leaf.Type(), format.Plain, &data)
	c.dictionary = make([][]byte, 0, min(max(int(header.NumValues), 0), len(data)/4))
	for range header.NumValues {
		c.dictionary = append(c.dictionary, decode())
	}
	return nil
}

// startVersion1 starts a page whose levels are compressed with its values, each behind its length.
func (c *cursor) startVersion1(header *format.DataPageHeader, size int) error {
	data, err := c.unpack(c.stored, size)
	if err != nil || header.NumValues == 0 {
		return err
	}
	levels := func(highest int, encoding format.Encoding) []byte {
		if highest == 0 {
			return nil
		}
		if encoding != format.RLE {
			panic(errEncoding)
		}
		return data.takeSized()
	}
	repetitions := levels(c.leaf.MaxRepetitionLevel(), header.RepetitionLevelEncoding)
	definitions := levels(c.leaf.MaxDefinitionLevel(), header.DefinitionLevelEncoding)
	return c.start(header.NumValues, repetitions, definitions, header.Encoding, data)
}

// startVersion2 starts a page whose levels come first, and are never compressed.
func (c *cursor) startVersion2(header *format.DataPageHeaderV2, size int) (err error) {
	data := unread(c.stored)
	repetitions := data.take(uint64(header.RepetitionLevelsByteLength))
	definitions := data.take(uint64(header.DefinitionLevelsByteLength))
	if !header.IsCompressed.Valid || header.IsCompressed.V {
		data, err = c.unpack(data, size-len(repetitions)-len(definitions))
	}
	if err != nil {
		return err
	}
	return c.start(header.NumValues, repetitions, definitions, header.Encoding, data)
}

func (c *cursor) start(count int32, repetitions, definitions []byte, encoding format.Encoding, data unread) error {
	if count < 0 || int64(count) > c.inLaterPages {
		return errCount
	}
	c.inPage = int64(count)
	c.inLaterPages -= c.inPage
	c.repetitions = runs{data: repetitions, width: uint64(bits.Len(uint(c.leaf.MaxRepetitionLevel())))}
	c.definitions = runs{data: definitions, width: uint64(bits.Len(uint(c.leaf.MaxDefinitionLevel())))}
	c.encoding, c.data, c.decode, c.indexes = encoding, data, nil, nil
	return nil
}

// unpack undoes the compression of what should come to so many bytes.
func (c *cursor) unpack(packed []byte, size int) (data unread, err error) {
	if c.meta.Codec == format.Uncompressed || len(packed) == 0 {
		return packed, nil
	}
	if c.meta.Codec == format.Snappy {
		// The decoder would allocate whatever length the data opens with.
		if claimed, _ := s2.DecodedLen(packed); claimed != size {
			return nil, errCount
		}
	}
	c.unpacked = exchange(c.unpacked, size)
	if c.meta.Codec == format.Lz4Raw {
		// The library takes any fault of LZ4 for want of room, and doubles its buffer for ever.
		n, err := lz4.UncompressBlock(packed, c.unpacked[:max(size, 0)])
		return c.unpacked[:n], err
	}
	c.unpacked, err = parquet.LookupCompressionCodec(c.meta.Codec).Decode(c.unpacked, packed)
	return c.unpacked, err
}
