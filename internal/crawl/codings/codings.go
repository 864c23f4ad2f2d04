// Package codings has the decoders that a crawler's library should not have to link.
package codings

import (
	"bytes"
	"encoding/binary"
	"io"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/robots/robots/internal/crawl/fetch"
)

// Browser has those that a browser asks for and a download does not, and a quicker gzip.
var Browser = fetch.Decoders{"br": unbrotli, "zstd": unzstd, "gzip": gunzip}

var gzipReaders = sync.Pool{New: func() any { return new(gzip.Reader) }}

// gunzip makes no new reader and grows no buffer, which would cost as much as the unpacking.
func gunzip(packed []byte, limit int) ([]byte, error) {
	r := gzipReaders.Get().(*gzip.Reader)
	defer gzipReaders.Put(r)
	if err := r.Reset(bytes.NewReader(packed)); err != nil {
		return nil, err
	}
	// The data ends with the size of the text, unless it is cut short or lies.
	const mostLikelyRatio = 20
	stated := int64(binary.LittleEndian.Uint32(packed[len(packed)-4:]))
	size := min(stated, mostLikelyRatio*int64(len(packed)), int64(limit))
	text := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	_, err := text.ReadFrom(io.LimitReader(r, int64(limit)))
	return text.Bytes(), err
}

func unbrotli(packed []byte, limit int) ([]byte, error) {
	return io.ReadAll(io.LimitReader(brotli.NewReader(bytes.NewReader(packed)), int64(limit)))
}

func unzstd(packed []byte, limit int) ([]byte, error) {
	const largestWindow = 8 << 20 // in HTTP, by RFC 9659
	r, err := zstd.NewReader(bytes.NewReader(packed),
		zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(largestWindow))
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(io.LimitReader(r, int64(limit)))
}
