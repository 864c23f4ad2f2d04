// Package monitor has the metrics and the health of the service and the proxy.
package monitor

import (
	"net/http"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/robots/robots/internal/crawl/gate"
)

// StatusGone is how a request whose caller left is counted, as nginx does.
const StatusGone = 499

// A Monitor watches one Gate, and the requests that are answered with it.
type Monitor struct {
	// Metrics answers in Prometheus's format.
	Metrics http.Handler

	// fleet is nil unless the store is shared.
	fleet       fleet
	archived    bool
	archiveLost atomic.Bool

	requests, fetches, verdicts *prometheus.CounterVec
	durations                   *prometheus.HistogramVec
}

type fleet interface{ Healthy() bool }

// New returns a Monitor of g, which was made from c. The Gate's observer must call Observe.
func New(g *gate.Gate, c gate.Config) *Monitor {
	shared, _ := c.Store.(fleet)
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector())
	registry.MustRegister(collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(registry)
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return add.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	gauge := func(name, help string, value func() float64) {
		add.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, value)
	}
	gauge("robots_cached_origins", "Origins whose robots.txt is in local memory.", func() float64 {
		origins, _ := g.Usage()
		return float64(origins)
	})
	gauge("robots_cache_bytes", "Estimated size of the local cache.", func() float64 {
		_, bytes := g.Usage()
		return float64(bytes)
	})
	if shared != nil {
		const help = "1 while Redis answers, 0 while the service goes on from local state."
		gauge("robots_redis_up", help, func() float64 {
			if shared.Healthy() {
				return 1
			}
			return 0
		})
	}
	return &Monitor{
		fleet:    shared,
		archived: c.Archive != nil,
		Metrics:  promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		requests: counter("robots_http_requests_total", "Requests, by route and status.", "route", "code"),
		fetches:  counter("robots_fetches_total", "Downloads of robots.txt and tdmrep.json, by status class.", "status"),
		verdicts: counter("robots_verdicts_total", "Verdicts given.", "allowed"),
		durations: add.NewHistogramVec(prometheus.HistogramOpts{
			Name: "robots_http_request_duration_seconds", Help: "Time to answer, by route.",
			Buckets: prometheus.ExponentialBuckets(1e-4, 4, 10),
		}, []string{"route"}),
	}
}

// Request counts an answer. Callers must not be able to choose the route's name.
func (m *Monitor) Request(route string, status int, took time.Duration) {
	m.requests.WithLabelValues(route, strconv.Itoa(status)).Inc()
	m.durations.WithLabelValues(route).Observe(took.Seconds())
}

// Observe notes what the Gate did.
func (m *Monitor) Observe(e gate.Event) {
	switch e.Kind {
	case gate.Fetched:
		class := strconv.Itoa(e.Status/100) + "xx"
		if e.Status == 0 {
			class = "none"
		}
		m.fetches.WithLabelValues(class).Inc()
	case gate.ArchiveLost, gate.ArchiveFound:
		m.archiveLost.Store(e.Kind == gate.ArchiveLost)
	}
}

// Judged counts verdicts.
func (m *Monitor) Judged(allowed, all int) {
	m.verdicts.WithLabelValues("true").Add(float64(allowed))
	m.verdicts.WithLabelValues("false").Add(float64(all - allowed))
}

// Health is to be sent with a 200 whatever it says: without Redis or the archive requests are still
// answered, and a restart would not help.
func (m *Monitor) Health() map[string]string {
	health := map[string]string{"status": "ok", "store": "memory"}
	if m.fleet != nil {
		health["store"], health["redis"] = "redis", "up"
		if !m.fleet.Healthy() {
			health["status"], health["redis"] = "degraded", "down"
		}
	}
	if m.archiveLost.Load() {
		health["status"], health["archive"] = "degraded", "down"
	} else if m.archived {
		health["archive"] = "up"
	}
	return health
}
