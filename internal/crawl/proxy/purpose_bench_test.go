package proxy

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"testing"

	"github.com/robots/robots/internal/crawl/codings"
	"github.com/robots/robots/internal/crawl/fetch"
	"github.com/robots/robots/internal/crawl/gate"
	"github.com/robots/robots/internal/engine/dialect"
)

// A packedSite answers every URL with one page in gzip.
type packedSite []byte

func (page packedSite) RoundTrip(*http.Request) (*http.Response, error) {
	header := http.Header{"Content-Type": {"text/html; charset=utf-8"}, "Content-Encoding": {"gzip"}}
	return &http.Response{StatusCode: 200, Header: header, Body: io.NopCloser(bytes.NewReader(page))}, nil
}

// The page is of 50 KB, as in bench/purpose.sh.
func BenchmarkReadingAPackedPageForAPurpose(b *testing.B) {
	var page bytes.Buffer
	w, random := gzip.NewWriter(&page), rand.New(rand.NewPCG(1, 2))
	io.WriteString(w, `<!doctype html><html><head><meta name="robots" content="index, follow"></head><body>`)
	for i := range 550 {
		fmt.Fprintf(w, `<div class="item"><a href="/products/%d">Shoe %d</a><p>In stock, from %d pence.</p></div>`+"\n",
			random.IntN(1<<15), i, random.IntN(1<<15))
	}
	w.Close()
	g := gate.New(gate.Config{
		Fetch: fetch.Client{Transport: packedSite(page.Bytes())}, Purpose: dialect.Training, Decoders: codings.Browser,
	})
	req, _ := http.NewRequest(http.MethodGet, "http://shop.example/", nil)
	b.ReportAllocs()
	for b.Loop() {
		resp, err := g.RoundTrip(req)
		if err != nil {
			b.Fatal(err)
		}
		io.Copy(io.Discard, resp.Body)
		resp.Body.Close()
	}
}
