package redis

import (
	"context"
	"crypto/rand"
	_ "embed"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/robots/robots/internal/crawl/fetch"
	"github.com/robots/robots/internal/crawl/store"
)

const (
	// One process fetches, under a lease that it renews. The lease is short so that another soon takes over from a crash.
	defaultLease = 3 * time.Second
	// defaultPatience is how long a process waits for another's fetch before it fetches for itself.
	defaultPatience = fetch.DefaultTimeout + 2*defaultLease
	// A waiter asks again after firstPoll, then twice as long each time.
	firstPoll = 10 * time.Millisecond
	maxPoll   = 250 * time.Millisecond
)

var (
	//go:embed claim.lua
	claimSource string
	//go:embed publish.lua
	publishSource string

	claimScript   = redis.NewScript(claimSource)
	publishScript = redis.NewScript(publishSource)
	renewScript   = redis.NewScript(`return redis.pcall('GET', KEYS[2]) == ARGV[1] and
		redis.call('PEXPIRE', KEYS[2], ARGV[2]) or 0`)
)

// A refresh is one process's attempt to get a fresh record of one origin.
type refresh struct {
	*Store
	origin string
	keys   []string // the record's and the lease's
	token  string
	// seen is the header of the latest value read, and last its record, or zero.
	seen string
	last store.Record
}

// Refresh implements store.Store.
func (s *Store) Refresh(
	ctx context.Context, origin string, own store.Record, download func(store.Record) store.Record,
) store.Record {
	r := refresh{Store: s, origin: origin, keys: []string{key(origin, "r"), key(origin, "l")}, token: rand.Text()}
	fresh, err := r.await(ctx)
	if err != nil {
		if r.last.Confirmed.After(own.Confirmed) {
			own = r.last
		}
		return download(own) // never published: own has no Body
	}
	record := r.last
	if !fresh {
		record = r.holding(download)
		r.publish(ctx, record)
	}
	if record.Outage != nil && own.Confirmed.After(record.Confirmed) {
		record.Answer = own.Answer // fetched while Redis was away, or lost by it
	}
	return record
}

// await returns once r.last is fresh, or it is for this process to download.
func (r *refresh) await(ctx context.Context) (fresh bool, err error) {
	for start, poll := time.Now(), firstPoll; time.Since(start) < r.patience; {
		reply, err := r.link.run(claimScript, r.keys, r.seen, r.token, r.lease.Milliseconds(), maxValue).Slice()
		if err != nil {
			return false, err
		}
		switch reply[0] {
		case "yours":
			return false, nil
		case "record":
			r.read(reply[1].(string), time.Duration(reply[2].(int64))*time.Millisecond)
			if time.Until(r.last.Expires) > 0 {
				return true, nil
			}
		default:
			select {
			case <-ctx.Done():
				return false, ctx.Err()
			case <-time.After(poll):
				poll = min(2*poll, maxPoll)
			}
		}
	}
	return false, nil
}

func (r *refresh) read(value string, left time.Duration) {
	var err error
	r.seen = value[:min(len(value), headerSize)]
	r.last, err = decode(r.origin, []byte(value), left, time.Now())
	if err != nil {
		r.log.Warn("fetching afresh: the record in Redis cannot be read", "origin", r.origin, "error", err)
	}
}

// holding downloads, and renews the lease meanwhile.
func (r *refresh) holding(download func(store.Record) store.Record) store.Record {
	done := make(chan struct{})
	defer close(done)
	go func() {
		for {
			select {
			case <-done:
				return
			case <-time.After(r.lease / 4):
				r.link.run(renewScript, r.keys, r.token, r.lease.Milliseconds())
			}
		}
	}()
	return download(r.last)
}

// publish ends the lease, and shares the record. If that fails, the lease runs
// out and another process fetches.
func (r *refresh) publish(ctx context.Context, record store.Record) {
	var value []byte
	var life time.Duration
	// A download that the caller cut short says nothing about the origin.
	if ctx.Err() == nil && len(record.Body) <= maxBody {
		value, life = encode(r.origin, record, time.Now())
	}
	r.link.run(publishScript, r.keys, r.seen, r.token, value, life.Milliseconds())
}
