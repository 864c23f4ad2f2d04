// Package redis is the store.Store that many processes share on Redis or Valkey.
// While the server is away, each goes on alone from what it knows. docs/service.md
// gives the formats.
package redis

import (
	"log/slog"
	"time"
)

// A Store keeps records and queues on Redis. It runs no goroutine while idle,
// except to listen to a sentinel.
type Store struct {
	link  *link
	log   *slog.Logger
	local localView
	// lease is how long a crashed holder keeps the others from fetching, and
	// patience how long they wait for one that is alive.
	lease, patience time.Duration
}

// Open returns the store at url. It fails for a bad URL, and if the server refuses
// the credentials, lacks the database or is not trusted. A server that is away
// is no error, and costs one timeout, or greetWait if less. A nil log is silent.
func Open(url string, log *slog.Logger) (*Store, error) {
	if log == nil {
		log = slog.New(slog.DiscardHandler)
	}
	client, timeout, err := newClient(url)
	if err != nil {
		return nil, err
	}
	link := newLink(client, timeout, log)
	if err := link.greet(); err != nil {
		link.close()
		return nil, err
	}
	return &Store{link: link, log: log, lease: defaultLease, patience: defaultPatience}, nil
}

// Healthy reports whether the state is being shared. Without recent news of
// Redis it asks, which can take as long as the timeout.
func (s *Store) Healthy() bool { return s.link.healthy() }

// Watch has watcher called with the cause when Redis is lost, or is already known
// to be away, and with nil when it is found again. The calls come in order, one at
// a time and under no lock, so a watcher may use the store.
func (s *Store) Watch(watcher func(err error)) { s.link.watch(watcher) }

// Close drops the connections. The store then goes on from local state.
func (s *Store) Close() error { return s.link.close() }

// key puts name in a hash tag, so that a cluster keeps its keys in one slot.
func key(name, kind string) string { return "robots:1:{" + name + "}:" + kind }
