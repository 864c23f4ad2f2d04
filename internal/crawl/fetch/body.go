package fetch

import (
	"bytes"
	"cmp"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/robots/robots/internal/crawl/unseen"
)

// maxCodings bounds the work that one answer can ask for.
const maxCodings = 4

// Decoders undo content codings, by name. Each returns up to limit bytes.
type Decoders map[string]func(packed []byte, limit int) ([]byte, error)

var decoders = Decoders{
	"gzip": gunzip, "x-gzip": gunzip, "deflate": inflate, "x-deflate": inflate,
}

// unsupported has real codings that are never asked for. They go by name, since
// some leave a short file looking like text, with its first line spoilt.
var unsupported = []string{
	"br", "zstd", "compress", "x-compress", "dcb", "dcz", "sdch", "aes128gcm", "exi", "pack200-gzip",
	"brotli", "bzip2", "x-bzip2", "xz", "lzma", "lz4", "snappy", "base64",
}

func (more Decoders) find(coding string) func([]byte, int) ([]byte, error) {
	if undo := more[coding]; undo != nil {
		return undo
	}
	return decoders[coding]
}

// codingsOf returns the codings that a header names, in order, and apart from them the words that are none.
func codingsOf(header http.Header, more Decoders) (codings, unknown []string) {
	named := strings.ToLower(strings.Join(header.Values("Content-Encoding"), ","))
	for _, name := range strings.FieldsFunc(named, func(r rune) bool { return strings.ContainsRune(`,; "`+"\t", r) }) {
		switch {
		case more.find(name) != nil || slices.Contains(unsupported, name):
			codings = append(codings, name)
		case name != "identity":
			unknown = append(unknown, name)
		}
	}
	return codings, unknown
}

// room is how much to read of data inside so many codings. Packing can enlarge.
func room(limit, codings int) int { return limit * (min(codings, maxCodings) + 1) }

// readBody returns up to limit bytes of the file, with its content codings undone.
func readBody(resp *http.Response, limit int) ([]byte, error) {
	codings, _ := codingsOf(resp.Header, nil)
	payload, err := readUpTo(resp.Body, room(limit, len(codings)))
	if err != nil {
		return nil, err
	}
	return Decode(resp.Header, payload, limit, nil)
}

// Decode reads a payload as a download would have read it. Whoever got it may have asked
// for more codings, whose decoders a crawler should not have to link.
func Decode(header http.Header, payload []byte, limit int, more Decoders) ([]byte, error) {
	return decode(header, payload, limit, more, true)
}

// DecodeStart is Decode for a payload of which more is to come.
func DecodeStart(header http.Header, payload []byte, limit int, more Decoders) ([]byte, error) {
	return decode(header, payload, limit, more, false)
}

func decode(header http.Header, body []byte, limit int, more Decoders, whole bool) (_ []byte, err error) {
	codings, unknown := codingsOf(header, more)
	if len(codings) > maxCodings {
		return nil, undecodable(strings.Join(codings, ","), fmt.Errorf("the limit is %d codings", maxCodings))
	}
	body = body[:min(len(body), room(limit, len(codings)))]
	for i, name := range slices.Backward(codings) {
		if len(body) == 0 {
			break
		}
		undo := more.find(name)
		if undo == nil {
			return nil, undecodable(name, errNotAskedFor)
		}
		body, err = undo(body, room(limit, i))
		if err != nil && (whole || !errors.Is(err, io.ErrUnexpectedEOF)) {
			return nil, undecodable(name, fmt.Errorf("the data is damaged or not of that kind (%w)", err))
		}
	}
	// Servers put UTF-8, none or binary in this header and send plain text, which browsers accept.
	if len(unknown) > 0 && !strings.HasPrefix(http.DetectContentType(body), "text/") {
		return nil, undecodable(strings.Join(unknown, ","), errNotAskedFor)
	}
	return body, nil
}

var errNotAskedFor = errors.New("the server should send gzip or plain text, as it was asked")

func undecodable(coding string, cause error) error {
	return fmt.Errorf("%w %.60q, and %w", unseen.ErrUndecodable, coding, cause)
}

func readUpTo(r io.Reader, limit int) ([]byte, error) {
	return io.ReadAll(io.LimitReader(r, int64(limit)))
}

func gunzip(packed []byte, limit int) ([]byte, error) {
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	return readUpTo(r, limit)
}

// inflate takes zlib, which is what HTTP means by deflate, or the bare stream that some servers send.
func inflate(packed []byte, limit int) ([]byte, error) {
	wrapped, err := zlib.NewReader(bytes.NewReader(packed))
	if err == nil {
		return readUpTo(wrapped, limit)
	}
	rest := bytes.NewReader(packed)
	body, err := readUpTo(flate.NewReader(rest), limit)
	// A bare stream has no checksum, and the start of a plain file can pass for one.
	if err == nil && len(body) < limit && rest.Len() > 0 {
		return nil, errors.New("bytes follow its end")
	}
	return body, err
}

// Decodable returns an Accept-Encoding value without the codings that Decode could not undo.
func Decodable(accepted string, more Decoders) string {
	kept := slices.DeleteFunc(strings.Split(accepted, ","), func(item string) bool {
		name, _, _ := strings.Cut(strings.ToLower(item), ";")
		name = strings.TrimSpace(name)
		return name != "identity" && more.find(name) == nil
	})
	return cmp.Or(strings.TrimSpace(strings.Join(kept, ",")), "identity")
}
