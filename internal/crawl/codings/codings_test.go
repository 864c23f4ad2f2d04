package codings

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"testing"

	"github.com/robots/robots/internal/crawl/fetch"
)

func TestGzipIsReadAsADownloadReadsIt(t *testing.T) {
	var text, packed bytes.Buffer
	var flushed []int // the length of the text at each length of the packed data
	for member := range 2 {
		w := gzip.NewWriter(&packed)
		for i := range 10 {
			line := fmt.Sprintln("<p>Item", i, "of part", member)
			w.Write([]byte(line))
			w.Flush()
			for len(flushed) < packed.Len() {
				flushed = append(flushed, text.Len())
			}
			text.WriteString(line)
		}
		w.Close()
	}
	header := http.Header{"Content-Encoding": {"gzip"}}
	for size := range packed.Len() + 1 {
		start := packed.Bytes()[:size]
		for _, limit := range []int{50, 1 << 20} {
			got, err := fetch.Decode(header, start, limit, Browser)
			want, wantErr := fetch.Decode(header, start, limit, nil)
			if (err == nil) != (wantErr == nil) || !bytes.Equal(got, want) {
				t.Fatalf("%d bytes, limit %d: got %q, %v, want %q, %v", size, limit, got, err, want, wantErr)
			}
		}
		got, err := fetch.DecodeStart(header, start, 1<<20, Browser)
		if err != nil || !bytes.HasPrefix(text.Bytes(), got) || len(got) < flushed[min(size, len(flushed)-1)] {
			t.Fatalf("a start of %d bytes: got %q, %v", size, got, err)
		}
	}
}
