package gate

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/robots/robots/internal/crawl/fetch"
	"github.com/robots/robots/internal/crawl/store"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/read/weburl"
)

// After a failure the next fetch waits firstBackoff, then twice as long each time.
const (
	firstBackoff = 30 * time.Second
	maxBackoff   = time.Hour
)

func (g *Gate) download(
	ctx context.Context, origin weburl.Origin, path string, last store.Record,
) (store.Record, Event) {
	url, start := origin.String()+path, time.Now()
	resp := g.fetcher(ctx, origin).Get(ctx, url, fetch.Validators{ETag: last.ETag, LastModified: last.LastModified})
	if Limits(resp.Status) {
		g.slowDown(ctx, origin, resp.Status, resp.Header, start)
	}
	now := time.Now()
	record := Update(last, resp, now)
	if record.Outage != nil {
		record.Expires = now.Add(min(record.Expires.Sub(now), max(g.config.MaxPause, firstBackoff)))
	}
	event := FetchEvent(origin, resp, now.Sub(start))
	event.URL = url
	return record, event
}

// FetchEvent tells of the download of an origin's file.
func FetchEvent(origin weburl.Origin, resp fetch.Response, took time.Duration) Event {
	event := Event{Kind: Fetched, URL: origin.String() + dialect.RobotsTxt, Status: resp.Status, Duration: took}
	if resp.Failed() {
		event.Err = cmp.Or(resp.Err, errors.New(resp.Problem()))
	}
	if event.Err != nil || resp.Unseen() != nil || resp.Status/100 == 3 && resp.Status != http.StatusNotModified {
		event.Problem = resp.Problem()
	}
	return event
}

// Update returns the record that follows last, given the response at a time.
func Update(last store.Record, resp fetch.Response, now time.Time) store.Record {
	var record store.Record
	if resp.Failed() {
		record = failure(last, resp, now)
	} else {
		record.Answer = newAnswer(last.Answer, resp)
		record.Confirmed, record.Expires = now, now.Add(record.Lifetime)
	}
	record.Tried = now
	if len(resp.Hops) > 0 {
		record.Location = resp.Hops[len(resp.Hops)-1]
	}
	return record
}

func newAnswer(last store.Answer, resp fetch.Response) store.Answer {
	conditional := last.ETag != "" || last.LastModified != ""
	if resp.Status == http.StatusNotModified && conditional {
		last.Lifetime = lifetime(resp.Header, last.Lifetime)
		return last
	}
	answer := store.Answer{
		Status: resp.Status, Redirects: len(resp.Hops),
		Body: resp.Body, Digest: store.DigestOf(sha256.Sum256(resp.Body)),
		Lifetime: lifetime(resp.Header, maxLifetime),
	}
	// A validator belongs to one URL, and a redirect may lead elsewhere next time.
	if resp.Status == http.StatusOK && len(resp.Hops) == 0 {
		answer.ETag, answer.LastModified = validator(resp.Header, "ETag"), validator(resp.Header, "Last-Modified")
	}
	return answer
}

func validator(header http.Header, name string) string {
	const longest = 256
	if value := header.Get(name); len(value) <= longest {
		return strings.Clone(value)
	}
	return ""
}

func failure(last store.Record, resp fetch.Response, now time.Time) store.Record {
	outage := store.Outage{Since: now}
	if last.Outage != nil {
		outage = *last.Outage
	}
	backoff := min(firstBackoff<<min(outage.Failures, 10), maxBackoff)
	outage.Failures++
	outage.Status, outage.Redirects, outage.Problem = resp.Status, len(resp.Hops), resp.Problem()
	backoff = max(backoff, fetch.RetryAfter(resp.Status, resp.Header))
	return store.Record{Answer: last.Answer, Outage: &outage, Expires: now.Add(backoff)}
}
