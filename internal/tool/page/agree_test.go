package page_test

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/crawl/fetch"
	"github.com/robots/robots/internal/crawl/gate"
	"github.com/robots/robots/internal/crawl/proxy"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/read/htmlpage"
	"github.com/robots/robots/internal/read/tdmrep"
	"github.com/robots/robots/internal/tool/page"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/live"
	"github.com/robots/robots/polite"
)

// A signal is a site of one page. The page is handed over unless it has a source, or is unknown.
type signal struct {
	name, robots, tdm, header, body string
	tdmStatus                       int
	purpose                         dialect.Purpose
	// asks is a header of the request.
	asks string

	source string
	// early is set if the page must not even be requested.
	early bool
	// unknown is the proxy's status for a page whose signals cannot be read.
	unknown int
}

const (
	noAI     = `<html><head><meta name="robots" content="noai"></head><body>text`
	reserved = `[{"location": "/", "tdm-reservation": 1}]`
)

var signals = []signal{
	{name: "silence"},
	{name: "Content-Signal line", robots: "Content-Signal: ai-train=no", source: "line 2: Content-Signal", early: true},
	{name: "Content-Usage line", robots: "Content-Usage: train-ai=n", source: "line 2: Content-Usage", early: true},
	{name: "line for another path", robots: "Content-Usage: /other train-ai=n"},
	{name: "line for another purpose", robots: "Content-Signal: ai-train=no", purpose: dialect.Search},
	{name: "token", robots: "Allow: /\nUser-agent: __usage_ai-training\nDisallow: /", source: "line 4", early: true},
	{name: "tdmrep", tdm: reserved, source: "tdmrep.json", early: true},
	{name: "tdmrep over a line", robots: "Content-Signal: ai-train=yes", tdm: reserved, source: "tdmrep.json", early: true},
	{name: "tdmrep's first rule", tdm: `[{"location": "/p", "tdm-reservation": 0},` + reserved[1:]},
	{name: "tdmrep for search", tdm: reserved, purpose: dialect.Search},
	{name: "tdmrep that is no list", tdm: `{"location": "/", "tdm-reservation": 1}`},
	{name: "tdmrep that is a page", tdm: "<html>"},
	{name: "tdmrep forbidden", tdmStatus: 403},
	{name: "tdmrep behind a password", tdmStatus: 401},
	{name: "tdmrep failing", tdmStatus: 500, unknown: 503, early: true},
	{name: "tdmrep too large", tdm: "[" + strings.Repeat(" ", 600<<10) + reserved[1:], unknown: 503, early: true},
	{name: "Content-Signal header", header: "Content-Signal: ai-train=no", source: "header Content-Signal"},
	{name: "Content-Usage header", header: "Content-Usage: train-ai=n", source: "header Content-Usage"},
	{name: "tdm header", header: "tdm-reservation: 1", source: "header tdm-reservation"},
	{name: "header over a line", robots: "Content-Signal: ai-train=yes", header: "X-Robots-Tag: noai", source: "X-Robots-Tag"},
	{name: "header for another", header: "X-Robots-Tag: otherbot: noai"},
	{name: "tag", body: noAI, source: "robots tag at line 1"},
	{name: "tag for us", body: "<p>\n<META content='a>b, noai' NAME=ShopBot>", source: "shopbot tag at line 2"},
	{name: "tag behind a script", body: `<script>x='<meta a="'</script>` + noAI, source: "robots tag"},
	{name: "tag with an entity", body: `<meta name="r&#111;bots" content=noai>`, source: "robots tag"},
	{name: "tag in a comment", body: "<!--" + noAI + "-->"},
	{name: "tag far down", body: "<body>" + strings.Repeat("text ", 100_000) + noAI, source: "robots tag"},
	{name: "tag in plain text", header: "Content-Type: text/plain", body: noAI},
	{name: "tdm tag", body: `<meta name="tdm-reservation" content="1">`, source: "tdm-reservation tag"},
	{name: "tdm tag over its header", header: "tdm-reservation: 1", body: `<meta name="tdm-reservation" content="0">`},
	{name: "noindex for search", body: `<meta name=robots content=noindex>`, purpose: dialect.Search, source: "noindex"},
	{name: "noindex for training", body: `<meta name=robots content=noindex>`},
	{name: "ai-input", header: "Content-Signal: ai-input=no", purpose: dialect.Input, source: "ai-input=no"},
	{name: "gzip", asks: "Accept-Encoding: gzip", body: noAI, source: "robots tag"},
	{name: "br", asks: "Accept-Encoding: br", body: noAI, source: "robots tag"},
	{name: "zstd", asks: "Accept-Encoding: zstd", body: noAI, source: "robots tag"},
	{name: "gzip in silence", asks: "Accept-Encoding: gzip"},
	{name: "unknown coding", header: "Content-Encoding: compress", body: "\x1f\x9d\x00\x01", unknown: 502},
	{name: "range", asks: "Range: bytes=50-", body: noAI, source: "robots tag"},
	{name: "range in silence", asks: "Range: bytes=5-"},
	{name: "endless head", body: "<head>" + strings.Repeat(" ", htmlpage.MaxSize), unknown: 502},
}

// sent returns the page as it is served to a client that accepts a coding.
func (s signal) sent(coding string) []byte {
	var packed bytes.Buffer
	var w io.WriteCloser
	body := cmp.Or(s.body, "<html><body>text")
	switch coding {
	case "gzip":
		w = gzip.NewWriter(&packed)
	case "br":
		w = brotli.NewWriter(&packed)
	case "zstd":
		w, _ = zstd.NewWriter(&packed)
	default:
		return []byte(body)
	}
	io.WriteString(w, body)
	w.Close()
	return packed.Bytes()
}

func (s signal) serve(requests *atomic.Int32) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == dialect.RobotsTxt:
			io.WriteString(w, "User-agent: *\n"+s.robots)
		case r.URL.Path == tdmrep.Path && s.tdm != "":
			io.WriteString(w, s.tdm)
		case r.URL.Path == tdmrep.Path:
			w.WriteHeader(cmp.Or(s.tdmStatus, http.StatusNotFound))
		default:
			requests.Add(1)
			w.Header().Set("Content-Type", "text/html")
			setField(w.Header(), s.header)
			coding := r.Header.Get("Accept-Encoding")
			if s.asks != "Accept-Encoding: "+coding {
				coding = ""
			} else {
				w.Header().Set("Content-Encoding", coding)
			}
			http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(s.sent(coding)))
		}
	}
}

func setField(header http.Header, line string) {
	if name, value, ok := strings.Cut(line, ": "); ok {
		header.Set(name, value)
	}
}

func (s signal) get(t *testing.T, transport http.RoundTripper, address string) (*http.Response, error) {
	req, _ := http.NewRequest(http.MethodGet, address, nil)
	setField(req.Header, s.asks)
	resp, err := transport.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if resp.StatusCode == http.StatusOK && !bytes.Equal(body, s.sent(resp.Header.Get("Content-Encoding"))) {
		t.Errorf("the body was changed to %.80q", body)
	}
	return resp, err
}

func TestTheGateTheProxyAndPageAgree(t *testing.T) {
	for _, s := range signals {
		t.Run(s.name, func(t *testing.T) {
			s.purpose = cmp.Or(s.purpose, dialect.Training)
			var requests atomic.Int32
			site := httptest.NewServer(s.serve(&requests))
			defer site.Close()
			s.askGate(t, site.URL+"/p")
			s.askProxy(t, site.URL+"/p")
			if s.early != (requests.Load() == 0) {
				t.Errorf("the page was requested %d times", requests.Load())
			}
			s.askPage(t, site.URL+"/p")
		})
	}
}

func (s signal) askGate(t *testing.T, address string) {
	var told []polite.Event
	g, _ := polite.New("ShopBot/1.0", polite.WithPrivateAddresses(), polite.WithMinDelay(0),
		polite.WithPurpose(robots.Purpose(s.purpose)), polite.WithObserver(func(e polite.Event) {
			if e.Kind == polite.EventRefused || e.Kind == polite.EventUnread {
				told = append(told, e)
			}
		}))
	_, err := s.get(t, g, address)
	want := map[int]error{502: polite.ErrUnread, 503: polite.ErrUnreachable}[s.unknown]
	if s.source != "" {
		want = polite.ErrRefused
	}
	if !errors.Is(err, want) || (want == nil) != (len(told) == 0) {
		t.Fatalf("the Gate: got %v and events %v, want %v", err, told, want)
	}
	if refusal, ok := errors.AsType[*polite.RefusedError](err); ok {
		e := told[0]
		if !strings.Contains(refusal.Source, s.source) || e.Source != refusal.Source || e.URL != address || e.Time.IsZero() {
			t.Errorf("the Gate: got %v and event %+v", refusal, e)
		}
	}
}

type lockedLog struct {
	sync.Mutex
	text strings.Builder
}

func (l *lockedLog) Write(p []byte) (int, error) {
	l.Lock()
	defer l.Unlock()
	return l.text.Write(p)
}

func (s signal) askProxy(t *testing.T, address string) {
	var log lockedLog
	p, _ := proxy.New(proxy.Options{
		Gate:         gate.Config{Fetch: fetch.Client{UserAgent: "ShopBot/1.0"}, Purpose: s.purpose},
		AllowPrivate: true, Log: slog.New(slog.NewTextHandler(&log, nil)),
	})
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	var serving sync.WaitGroup
	serving.Go(func() { p.Serve(ctx, l) })
	via := http.ProxyURL(&url.URL{Scheme: "http", Host: l.Addr().String()})
	resp, err := s.get(t, &http.Transport{Proxy: via, DisableKeepAlives: true}, address)
	stop()
	serving.Wait()
	want := cmp.Or(s.unknown, http.StatusOK)
	if s.source != "" {
		want = http.StatusForbidden
	}
	if err != nil || resp.StatusCode != want || !strings.Contains(resp.Header.Get("Proxy-Status"), s.source) {
		t.Fatalf("the proxy: got %v, %v, want %d", resp, err, want)
	}
	log.Lock()
	defer log.Unlock()
	logged := log.text.String()
	if strings.Contains(logged, `"use refused" url=`+address) != (s.source != "") || !strings.Contains(logged, s.source) {
		t.Errorf("the proxy logged %s", logged)
	}
}

func (s signal) askPage(t *testing.T, address string) {
	client := fetch.Client{Transport: http.DefaultTransport, Timeout: time.Minute}
	result, err := page.Run(t.Context(), page.Request{
		Name: address, Client: client, Sites: live.NewWeb(gate.Config{Fetch: client}), Purpose: s.purpose,
		Crawlers: []crawlers.Crawler{{Label: "ShopBot", Agent: dialect.Agent{Name: "ShopBot"}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	use := result.Answers[0].Use
	refused := use.Usage == dialect.Refused
	if refused != (s.source != "") || result.Unknown != (s.unknown != 0) || refused && !strings.Contains(*use.Source, s.source) {
		t.Errorf("page: got %+v", result.Answers[0])
	}
}
