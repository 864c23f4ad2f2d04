// Package server is the HTTP API and the web page.
package server

import (
	"cmp"
	"context"
	"embed"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/robots/robots/internal/crawl/fetch"
	"github.com/robots/robots/internal/crawl/gate"
	"github.com/robots/robots/internal/crawl/monitor"
	"github.com/robots/robots/internal/crawl/store"
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/verdict"
	"github.com/robots/robots/internal/verdict/live"
)

// The limits of a request.
const (
	MaxBody = 4 << 20
	MaxURLs = 10_000
	// MaxResults bounds URLs times agents.
	MaxResults = 200_000

	headerTimeout = 5 * time.Second
	readTimeout   = 10 * time.Second
	// slack is how much longer than a download a request waits for one: for its
	// turn in a batch, or for the lease of a process that died at it.
	slack          = 10 * time.Second
	judgingTimeout = 30 * time.Second
	maxHeader      = 64 << 10
)

// DefaultTimeout is shorter than a Gate's, since a caller is waiting for a batch.
const DefaultTimeout = 10 * time.Second

// A Fleet is a store that other processes share, and that can be away.
type Fleet interface {
	store.Store
	Healthy() bool
}

// Options configure a Server. The zero value keeps its state in memory, and
// answers only requests addressed to loopback.
type Options struct {
	UserAgent string
	// OwnAgent makes UserAgent the crawler that is judged and booked for, if a request names none.
	OwnAgent bool
	// Token, if set, is required of every request but those for the page, health
	// and the OpenAPI description.
	Token        string
	AllowPrivate bool
	// Upstream, if set, is the proxy by which everything leaves, whatever the proxy variables say.
	Upstream *url.URL
	Fleet    Fleet
	// Archive, if set, gets every fetch, and is resumed from.
	Archive  gate.Archive
	Timeout  time.Duration
	MinDelay time.Duration
	// MaxPause, if set, replaces the Gate's cap on a pause.
	MaxPause  time.Duration
	CacheSize int64
	Log       *slog.Logger
}

// A Server is an http.Handler.
type Server struct {
	Options
	config  gate.Config
	web     live.Web
	monitor *monitor.Monitor
	routes  map[string]route
	// memory and downloads are in bytes. See memory.go.
	memory, downloads, proofs *semaphore.Weighted
	transport                 boundedTransport
}

type route struct {
	method string
	// open routes need no token: they tell nothing and do nothing.
	open   bool
	handle func(http.ResponseWriter, *http.Request) error
}

//go:embed web openapi.yaml
var files embed.FS

// New returns a Server.
func New(o Options) *Server {
	o.Log = cmp.Or(o.Log, slog.New(slog.DiscardHandler))
	o.Timeout = cmp.Or(o.Timeout, DefaultTimeout)
	s := &Server{
		Options:   o,
		memory:    semaphore.NewWeighted(requestMemory),
		downloads: semaphore.NewWeighted(downloadMemory),
		proofs:    semaphore.NewWeighted(maxProofs),
	}
	s.transport = boundedTransport{newTransport(o), s.downloads, syntax.MaxSize}
	own, _ := gate.AgentOf(o.UserAgent) // whose rules the service keeps to when it reads a sitemap
	s.config = gate.Config{
		Agent:     own,
		Fetch:     fetch.Client{Transport: s.transport, UserAgent: o.UserAgent, Timeout: o.Timeout},
		CacheSize: o.CacheSize, MinDelay: o.MinDelay, MaxPause: o.MaxPause, Archive: o.Archive, Observer: s.onEvent,
	}
	if o.Fleet != nil {
		s.config.Store = o.Fleet
	}
	s.web = live.NewWeb(s.config)
	s.monitor = monitor.New(s.web.Gate, s.config)
	s.routes = map[string]route{
		"/v1/check":     postJob(s, s.check),
		"/v1/reserve":   post(s, s.reserve),
		"/v1/release":   post(s, s.release),
		"/v1/resume":    post(s, s.resume),
		"/v1/observe":   post(s, s.observe),
		"/v1/fetch":     postJob(s, s.fetch),
		"/v1/sitemap":   postJob(s, s.sitemap),
		"/v1/show":      proving(s, showFile),
		"/v1/enforce":   proving(s, enforceFile),
		"/v1/urls":      proving(s, readURLs),
		"/v1/lint":      proving(s, lintText),
		"/v1/fix":       proving(s, fix),
		"/v1/fmt":       proving(s, format),
		"/v1/diff":      proving(s, compare),
		"/v1/generate":  proving(s, generate),
		"/v1/agents":    {method: http.MethodGet, handle: listAgents},
		"/metrics":      {method: http.MethodGet, handle: s.metrics},
		"/healthz":      {method: http.MethodGet, open: true, handle: s.health},
		"/openapi.yaml": file("openapi.yaml"),
		"/":             file("web/index.html"),
	}
	assets, _ := files.ReadDir("web")
	for _, asset := range assets {
		s.routes["/web/"+asset.Name()] = file("web/" + asset.Name())
	}
	return s
}

// Serve answers on l until ctx ends, and then lets requests in hand finish.
func (s *Server) Serve(ctx context.Context, l net.Listener) error {
	defer store.LimitHeap(cmp.Or(s.CacheSize, gate.DefaultCacheSize) + memoryBesideCache)()
	longest := s.longest()
	server := &http.Server{
		Handler: s, ErrorLog: slog.NewLogLogger(s.Log.Handler(), slog.LevelWarn), MaxHeaderBytes: maxHeader,
		ReadHeaderTimeout: headerTimeout, ReadTimeout: readTimeout, WriteTimeout: longest,
		IdleTimeout: 2 * time.Minute,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(l) }()
	s.Log.Info("listening", "address", l.Addr().String(), "url", "http://"+l.Addr().String()+"/")
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	s.Log.Info("shutting down")
	ctx, cancel := context.WithTimeout(context.Background(), longest)
	defer cancel()
	return server.Shutdown(ctx)
}

// fetchWait is how long a request waits for other servers.
func (s *Server) fetchWait() time.Duration { return s.Timeout + slack }

// longest is how long an answer may take.
func (s *Server) longest() time.Duration { return readTimeout + s.fetchWait() + judgingTimeout }

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	start, status := time.Now(), http.StatusOK
	w.Header().Set("X-Content-Type-Options", "nosniff")
	name := r.URL.Path
	rt, known := s.routes[name]
	if !known {
		name = "unknown" // so that callers cannot coin metrics
	}
	if err := s.dispatch(w, r, rt); err != nil {
		// A body that never came also ends the context.
		gone := r.Context().Err() != nil
		p := refuse(w, err)
		status = p.Status
		if gone && status != http.StatusRequestTimeout {
			status = monitor.StatusGone
		} else {
			s.Log.Info("refused", "route", name, "status", status, "detail", p.Detail, "remote", r.RemoteAddr)
		}
	} else if s.Log.Enabled(r.Context(), slog.LevelDebug) {
		s.Log.Debug("answered", "route", name, "ms", time.Since(start).Seconds()*1e3, "remote", r.RemoteAddr)
	}
	s.monitor.Request(name, status, time.Since(start))
}

func (s *Server) dispatch(w http.ResponseWriter, r *http.Request, rt route) error {
	if err := s.guard(w, r, rt.open); err != nil {
		return err
	}
	switch {
	case rt.handle == nil:
		return refusal(http.StatusNotFound, "there is no such route: see /openapi.yaml")
	case r.Method != rt.method && (r.Method != http.MethodHead || rt.method != http.MethodGet):
		w.Header().Set("Allow", rt.method)
		return refusal(http.StatusMethodNotAllowed, "this route takes %s", rt.method)
	}
	return rt.handle(w, r)
}

func (s *Server) logVerdict(ctx context.Context, v verdict.Verdict, more ...any) {
	if s.Log.Enabled(ctx, slog.LevelDebug) {
		fields := []any{
			"url", words.Shorten(v.URL, 2000), "agent", v.Agent,
			"allowed", v.Allowed, "reason", v.Reason, "line", v.Line,
		}
		s.Log.Debug("verdict", append(fields, more...)...)
	}
}

func (s *Server) onEvent(e gate.Event) {
	e.Log(s.Log)
	s.monitor.Observe(e)
}

func (s *Server) health(w http.ResponseWriter, _ *http.Request) error {
	return reply(w, s.monitor.Health())
}

func (s *Server) metrics(w http.ResponseWriter, r *http.Request) error {
	s.monitor.Metrics.ServeHTTP(w, r)
	return nil
}

func file(name string) route {
	types := map[string]string{
		"html": "text/html; charset=utf-8", "css": "text/css; charset=utf-8", "js": "text/javascript; charset=utf-8",
		"svg": "image/svg+xml", "yaml": "application/yaml",
	}
	return route{method: http.MethodGet, open: true, handle: func(w http.ResponseWriter, _ *http.Request) error {
		body, err := files.ReadFile(name)
		if err != nil {
			return err
		}
		// The system's own table of types is wrong for .js on some Windows machines.
		w.Header().Set("Content-Type", types[name[strings.LastIndexByte(name, '.')+1:]])
		w.Header().Set("Content-Security-Policy",
			"default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
		w.Header().Set("Cache-Control", "no-cache")
		w.Write(body)
		return nil
	}}
}
