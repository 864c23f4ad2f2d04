package parquetfile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// Values are decoded here, as the format's Encodings.md describes, because the library misreads the 33-bit deltas that
// DuckDB writes, and allocates whatever a damaged count asks for. A decoder gives one value a call, and holds only its
// page. It meets damage with a panic, which panics.Catch makes an error.

var (
	errShort    = errors.New("a page ends before its values do")
	errEncoding = errors.New("a page breaks the rules of its encoding")
)

// unread is what is left of a page.
type unread []byte

func (u *unread) take(n uint64) []byte {
	if n > uint64(len(*u)) {
		panic(errShort)
	}
	taken := (*u)[:n:n]
	*u = (*u)[n:]
	return taken
}

// takePadded is for packed bits, whose padding some writers leave off at the end of a page.
func (u *unread) takePadded(n uint64) packedBits {
	return packedBits{data: u.take(min(n, uint64(len(*u))))}
}

// takeSized takes a length of four bytes, and then that many.
func (u *unread) takeSized() []byte {
	return u.take(uint64(binary.LittleEndian.Uint32(u.take(4))))
}

func (u *unread) unsigned() uint64 {
	number, size := binary.Uvarint(*u)
	if size <= 0 {
		panic(errShort)
	}
	*u = (*u)[size:]
	return number
}

func (u *unread) signed() int64 {
	zigzag := u.unsigned()
	return int64(zigzag>>1) ^ -int64(zigzag&1)
}

// packedBits are numbers laid end to end, each with its lowest bit first.
type packedBits struct {
	data []byte
	at   uint64
}

func (p *packedBits) next(width uint64) (number uint64) {
	if rest := p.data[p.at/8:]; len(rest) >= 8 && width <= 56 {
		number = binary.LittleEndian.Uint64(rest) >> (p.at % 8)
		p.at += width
		return number & (1<<width - 1)
	}
	if p.at+width > 8*uint64(len(p.data)) {
		panic(errShort)
	}
	for got := uint64(0); got < width; {
		bit := p.at + got
		number |= uint64(p.data[bit/8]>>(bit%8)) << got
		got += 8 - bit%8
	}
	p.at += width
	return number & (1<<width - 1)
}

// runs decodes RLE, in which runs of one number alternate with packed ones.
type runs struct {
	data     unread
	width    uint64
	left     uint64
	isPacked bool
	packed   packedBits
	repeated uint64
}

func (r *runs) next() uint64 {
	for r.left == 0 {
		r.start()
	}
	r.left--
	if r.isPacked {
		return r.packed.next(r.width)
	}
	return r.repeated
}

func (r *runs) start() {
	header := r.data.unsigned()
	if r.width > 32 || header >= 1<<32 {
		panic(errEncoding)
	}
	r.left, r.isPacked = header>>1, header&1 == 1
	if r.isPacked {
		r.packed = r.data.takePadded(r.left * r.width)
		r.left *= 8
		return
	}
	size := (r.width + 7) / 8
	bytes := packedBits{data: r.data.take(size)}
	r.repeated = bytes.next(8 * size)
}

// deltas decodes DELTA_BINARY_PACKED. It sums in 64 bits, whose lower half is right for a column of 32
// whether or not the writer let its differences wrap around.
type deltas struct {
	data                      unread
	miniblocks, miniblockSize uint64
	// left counts the numbers not yet given, of which upcoming is the first.
	left     uint64
	upcoming int64
	// least and widths are those of the current block, and the rest is of its current miniblock.
	least         int64
	widths        unread
	width, inMini uint64
	packed        packedBits
}

func newDeltas(data unread) *deltas {
	blockSize, miniblocks := data.unsigned(), data.unsigned()
	if miniblocks == 0 || miniblocks > blockSize || blockSize >= 1<<32 || blockSize%(8*miniblocks) != 0 {
		panic(errEncoding)
	}
	d := &deltas{miniblocks: miniblocks, miniblockSize: blockSize / miniblocks}
	d.left = data.unsigned()
	d.upcoming = data.signed()
	d.data = data
	return d
}

func (d *deltas) next() int64 {
	if d.left == 0 {
		panic(errShort)
	}
	number := d.upcoming
	d.left--
	if d.left > 0 {
		if d.inMini == 0 {
			d.startMiniblock()
		}
		d.inMini--
		d.upcoming += d.least + int64(d.packed.next(d.width))
	}
	return number
}

func (d *deltas) startMiniblock() {
	if len(d.widths) == 0 {
		d.least = d.data.signed()
		d.widths = d.data.take(d.miniblocks)
	}
	d.width, d.inMini = uint64(d.widths.take(1)[0]), d.miniblockSize
	if d.width > 64 {
		panic(errEncoding)
	}
	d.packed = d.data.takePadded(d.miniblockSize / 8 * d.width)
}

// following returns what comes after the numbers, none of which may have been read.
func (d *deltas) following() unread {
	ahead := *d
	for passed := uint64(1); passed < d.left; passed += d.miniblockSize {
		ahead.startMiniblock()
	}
	return ahead.data
}

// deltaLengths decodes DELTA_LENGTH_BYTE_ARRAY: all the lengths, and then all the bytes.
func deltaLengths(data unread) func() []byte {
	lengths := newDeltas(data)
	data = lengths.following()
	return func() []byte { return data.take(uint64(uint32(lengths.next()))) }
}

// deltaStrings decodes DELTA_BYTE_ARRAY: how much each value shares with the one before, and then the rest of each.
func deltaStrings(data unread) func() []byte {
	shared := newDeltas(data)
	suffix := deltaLengths(shared.following())
	var last unread
	return func() []byte {
		last = slices.Concat(last.take(uint64(uint32(shared.next()))), suffix())
		return last
	}
}

// splitStreams decodes BYTE_STREAM_SPLIT: the first byte of every value, then the second of every value, and so on.
func splitStreams(data []byte, size int) func() []byte {
	if size == 0 || len(data)%size != 0 {
		panic(errEncoding)
	}
	count, joined := len(data)/size, make(unread, len(data))
	for stream := range size {
		for i, b := range data[stream*count:][:count] {
			joined[i*size+stream] = b
		}
	}
	return func() []byte { return joined.take(uint64(size)) }
}

// storedSize is the size in bytes of a value that is neither a boolean nor of a length of its own.
func storedSize(t parquet.Type, kind parquet.Kind) int {
	switch kind {
	case parquet.Int32, parquet.Float:
		return 4
	case parquet.Int64, parquet.Double:
		return 8
	case parquet.Int96:
		return 12
	case parquet.FixedLenByteArray:
		return t.Length()
	}
	return 0
}

// newDecoder returns a function that gives the bytes of the next value that is not null, as PLAIN has them.
// A boolean takes a byte. Those of an encoding other than PLAIN last only until the next call.
func newDecoder(t parquet.Type, encoding format.Encoding, data *unread) func() []byte {
	kind := parquet.Kind(*t.PhysicalType())
	size := storedSize(t, kind)
	scratch := make([]byte, 8)
	number := func(n uint64, size int) []byte { return binary.LittleEndian.AppendUint64(scratch[:0], n)[:size] }
	switch {
	case encoding == format.Plain && kind == parquet.Boolean:
		bits := packedBits{data: *data}
		return func() []byte { return []byte{byte(bits.next(1))} }
	case encoding == format.RLE && kind == parquet.Boolean:
		bits := runs{data: data.takeSized(), width: 1}
		return func() []byte { return number(min(bits.next(), 1), 1) }
	case encoding == format.DeltaBinaryPacked && (kind == parquet.Int32 || kind == parquet.Int64):
		numbers := newDeltas(*data)
		return func() []byte { return number(uint64(numbers.next()), size) }
	case encoding == format.Plain && kind == parquet.ByteArray:
		return data.takeSized
	case encoding == format.Plain:
		return func() []byte { return data.take(uint64(size)) }
	case encoding == format.DeltaLengthByteArray && kind == parquet.ByteArray:
		return deltaLengths(*data)
	case encoding == format.DeltaByteArray && kind == parquet.ByteArray:
		return deltaStrings(*data)
	case encoding == format.DeltaByteArray && kind == parquet.FixedLenByteArray:
		next := deltaStrings(*data)
		return func() []byte {
			value := next()
			if len(value) != size {
				panic(errEncoding)
			}
			return value
		}
	case encoding == format.ByteStreamSplit:
		return splitStreams(*data, size)
	}
	panic(fmt.Errorf("a page has encoding %d (%s), which is not known for %s", encoding, encoding, kind))
}
