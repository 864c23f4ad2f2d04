package redis

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
)

const (
	// newsLife is how long an answer from Redis, or the lack of one, is believed.
	newsLife = 500 * time.Millisecond
	// rejoinWait is how long the caller who starts a probe in an outage waits for
	// it, so that a process that has been idle rejoins on its first call.
	rejoinWait = 100 * time.Millisecond
)

var errAway = errors.New("redis is away")

// A link runs scripts while Redis answers, and fails at once while it does not.
// Callers drive its probes, so it needs no timer.
type link struct {
	client  redis.UniversalClient
	timeout time.Duration
	log     *slog.Logger
	turns   chan struct{}

	mu           sync.Mutex
	away, closed bool
	cause        error // of the outage, if there is one
	checked      time.Time
	probing      chan struct{} // closed when the probe in flight ends
	watchers     []func(error)
	told         chan struct{} // closed when the latest call of a watcher has returned
}

func newLink(client redis.UniversalClient, timeout time.Duration, log *slog.Logger) *link {
	return &link{client: client, timeout: timeout, log: log, turns: make(chan struct{}, connections)}
}

// run takes no context: a caller who gives up says nothing about Redis.
func (l *link) run(script *redis.Script, keys []string, args ...any) *redis.Cmd {
	if l.isAway() && !l.healthy() {
		return redis.NewCmdResult(nil, errAway)
	}
	// The timeout starts after the turn comes, so that a burst of our own callers
	// is not taken for an outage. In a real one they all leave with the first.
	l.turns <- struct{}{}
	defer func() { <-l.turns }()
	if l.isAway() {
		return redis.NewCmdResult(nil, errAway)
	}
	ctx, cancel := context.WithTimeout(context.Background(), l.timeout)
	defer cancel()
	reply := script.Run(ctx, l.client, keys, args...)
	if reply.Err() != nil {
		l.note(reply.Err())
	}
	return reply
}

func (l *link) isAway() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.away
}

func (l *link) healthy() bool {
	l.mu.Lock()
	start := l.probing == nil && !l.closed && time.Since(l.checked) >= newsLife
	if start {
		l.probing = make(chan struct{})
		go l.probe()
	}
	away, probing := l.away, l.probing
	l.mu.Unlock()
	switch {
	case !away && probing != nil:
		<-probing
	case start:
		select {
		case <-probing:
		case <-time.After(rejoinWait):
		}
	}
	return !l.isAway()
}

func (l *link) probe() {
	ctx, cancel := context.WithTimeout(context.Background(), l.timeout)
	defer cancel()
	l.note(l.try(ctx))
	l.mu.Lock()
	defer l.mu.Unlock()
	close(l.probing)
	l.probing = nil
}

// try writes from a script, since a server that is full or read-only, or that
// forbids scripts, still answers a ping.
func (l *link) try(ctx context.Context) error {
	if cluster, ok := l.client.(*redis.ClusterClient); ok {
		err := cluster.ForEachMaster(ctx, func(ctx context.Context, node *redis.Client) error {
			return node.Ping(ctx).Err()
		})
		if err != nil {
			return err
		}
	}
	return probeScript.Run(ctx, l.client, []string{key("probe", "p")}).Err()
}

var probeScript = redis.NewScript(`return redis.call('SET', KEYS[1], '1', 'PX', 1000)`)

// note records the result of a probe or a failed call, and makes a change known.
func (l *link) note(err error) {
	err = explained(err)
	l.mu.Lock()
	changed := !l.closed && l.away != (err != nil)
	l.away, l.checked = l.closed || err != nil, time.Now()
	if changed {
		l.cause = err
		for _, watcher := range l.watchers {
			l.tell(watcher, err)
		}
	}
	l.mu.Unlock()
	switch {
	case changed && err != nil:
		l.log.Warn("Redis is away: going on from local state", "error", err)
	case changed:
		l.log.Info("Redis is back")
	}
}

func (l *link) watch(watcher func(error)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.watchers = append(l.watchers, watcher)
	if l.cause != nil {
		l.tell(watcher, l.cause)
	}
}

// tell calls a watcher once all earlier calls have returned. It does so from another goroutine, since
// this one holds the lock and perhaps a turn or the probe, which a watcher that uses the store would wait for.
func (l *link) tell(watcher func(error), err error) {
	earlier, told := l.told, make(chan struct{})
	l.told = told
	go func() {
		defer close(told)
		if earlier != nil {
			<-earlier
		}
		watcher(err)
	}()
}

func (l *link) close() error {
	l.mu.Lock()
	l.away, l.closed = true, true
	l.mu.Unlock()
	return l.client.Close()
}
