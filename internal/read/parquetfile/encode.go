package parquetfile

import (
	"encoding/binary"
	"hash/crc32"
	"runtime"

	"github.com/klauspost/compress/s2"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress/zstd"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/robots/robots/internal/engine/panics"
)

// A page is compressed while the next is being filled. Once done is closed, head and body are ready to be written.
type page struct {
	column     int
	header     format.PageHeader
	head, body []byte
	err        error
	done       chan struct{}
}

// packing has a place for each core, since a compressor at work takes much memory.
var packing = make(chan struct{}, runtime.GOMAXPROCS(0))

// quickZstd packs at level 1, as pyarrow does by default.
var quickZstd = zstd.Codec{Level: zstd.SpeedFastest}

// newPage takes over the memory of content.
func newPage(column int, header format.PageHeader, codec format.CompressionCodec, content []byte) *page {
	p := &page{column: column, header: header, done: make(chan struct{})}
	packing <- struct{}{}
	go func() {
		defer close(p.done)
		defer func() { <-packing }()
		p.err = panics.Catch(panics.AsIs, func() error { return p.pack(codec, content) })
	}()
	return p
}

func (p *page) pack(codec format.CompressionCodec, content []byte) (err error) {
	defer giveBack(content)
	switch codec {
	case format.Snappy:
		// The library's encoder searches harder, and would take most of the run's time.
		room := borrow(s2.MaxEncodedLen(len(content)))
		p.body = s2.EncodeSnappy(room[:cap(room)], content)
	case format.Zstd:
		p.body, err = quickZstd.Encode(borrow(len(content)), content)
	default:
		p.body, err = parquet.LookupCompressionCodec(codec).Encode(borrow(len(content)), content)
	}
	if err != nil {
		return err
	}
	p.header.UncompressedPageSize, p.header.CompressedPageSize = int32(len(content)), int32(len(p.body))
	p.header.CRC = int32(crc32.ChecksumIEEE(p.body))
	p.head, err = thrift.Marshal(new(thrift.CompactProtocol), &p.header)
	return err
}

// appendRuns encodes numbers as RLE: eight or more alike as a run, and the others packed in eights.
func appendRuns[T uint8 | uint32](data []byte, numbers []T, width int) []byte {
	alike := func(at, most int) int {
		n := 1
		for n < most && at+n < len(numbers) && numbers[at+n] == numbers[at] {
			n++
		}
		return n
	}
	for len(numbers) > 0 {
		n := alike(0, len(numbers))
		if n >= 8 || n == len(numbers) {
			data = binary.AppendUvarint(data, uint64(n)<<1)
			end := len(data) + (width+7)/8
			data = binary.LittleEndian.AppendUint32(data, uint32(numbers[0]))[:end]
		} else {
			n = 8
			for n < len(numbers) && alike(n, 8) < 8 {
				n += 8
			}
			data = binary.AppendUvarint(data, uint64(n/8)<<1|1)
			n = min(n, len(numbers))
			data = appendPacked(data, numbers[:n], width)
		}
		numbers = numbers[n:]
	}
	return data
}

// appendPacked pads the numbers to a multiple of eight.
func appendPacked[T uint8 | uint32](data []byte, numbers []T, width int) []byte {
	end := len(data) + (len(numbers)+7)/8*width
	var pending uint64
	var count int
	for _, number := range numbers {
		pending |= uint64(number) << count
		for count += width; count >= 8; count -= 8 {
			data = append(data, byte(pending))
			pending >>= 8
		}
	}
	for len(data) < end {
		data = append(data, byte(pending))
		pending = 0
	}
	return data
}
