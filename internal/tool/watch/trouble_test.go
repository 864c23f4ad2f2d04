package watch

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/robots/robots/internal/crawl/archive"
	"github.com/robots/robots/internal/tool/history"
)

var (
	refused   = answer{403, "Forbidden"}
	challenge = answer{200, "<html><title>Just a moment...</title></html>"}
)

// complaints collects what a watcher warns of, and what it cannot tell.
func complaints(w *watcher) *strings.Builder {
	said := new(strings.Builder)
	w.Warn = func(message string) { fmt.Fprintln(said, "warning:", message) }
	w.Fail = func(err error) { fmt.Fprintln(said, "error:", err) }
	return said
}

// alter changes an archive as no part of robots would.
func alter(t *testing.T, w *watcher, sql string) {
	t.Helper()
	conn, err := sqlite3.Open(w.Archive.Path())
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	if err := conn.Exec(sql); err != nil {
		t.Fatal(err)
	}
}

func sizeOf(e any) int {
	encoded, _ := json.Marshal(e)
	return len(encoded)
}

func TestAnEventIsSmallWhateverTheEdit(t *testing.T) {
	rules := func(n int, format string) answer {
		text := "User-agent: *\n"
		for i := range n {
			text += []string{"Allow", "Disallow"}[i%2] + ": " + fmt.Sprintf(format, i) + "\n"
		}
		return answer{200, text}
	}
	w, net := newWatcher(t, "crossing", "long", "small")
	net.answers = map[string][]answer{
		"crossing": {rules(40, "/*a%dx"), rules(40, "/*b%dx")},
		"long":     {open, rules(40, "/%d"+strings.Repeat("<", 9000))},
		"small":    {open, cart},
	}
	pass(t, w)
	events, err := pass(t, w)
	if err != nil || kinds(events) != "changed changed changed" {
		t.Fatalf("got %q, %v", kinds(events), err)
	}
	for _, e := range events {
		if sizeOf(e) > MaxEvent {
			t.Errorf("the event of %s has %d bytes", e.Origin, sizeOf(e))
		}
	}
	if e := events[0]; len(e.Changes) != MostChanges || len(e.Changes)+e.MoreChanges != 840 {
		t.Errorf("%d changes, and %d more", len(e.Changes), e.MoreChanges)
	}
	var change struct {
		Agents     []string
		MoreAgents int `json:"more_agents"`
	}
	json.Unmarshal(events[2].Changes[0], &change)
	if len(change.Agents) != MostAgents || change.Agents[0] != "Googlebot" || change.MoreAgents < 100 {
		t.Errorf("got %+v", change)
	}
}

func TestTheLongestWordsFitAnEvent(t *testing.T) {
	long := strings.Repeat("<", 100_000)
	e := Event{Origin: "https://" + strings.Repeat("a", 260), Summary: long, Details: slices.Repeat([]string{long}, 50)}
	e.Unseen = long
	if size := len(e.encode()); size > MaxEvent {
		t.Errorf("%d bytes", size)
	}
}

func TestLargeAndDamagedEventsInAnArchiveAreTold(t *testing.T) {
	w, net := newWatcher(t, "a")
	net.answers = map[string][]answer{"a": {cart}, "chat": {{200, ""}}}
	pass(t, w)
	// This is larger than a reading connection's whole memory.
	change := `{"agents":["Googlebot"` + strings.Repeat(`,"SomeOtherBot"`, 304) + `],"url":"/x"}`
	large := `{"origin":"https://a","event":"changed","summary":"S","changes":[` +
		change + strings.Repeat(","+change, 1999) + `],"urgent":true}`
	alter(t, w, `INSERT INTO events VALUES (10, 'https://a', 1, '`+large+`', 1, 1), (11, 'https://a', 2, '{"ori', 1, 1)`)
	w.Webhook, _ = NewWebhook("https://chat/hook", w.Fetch)
	events, err := pass(t, w)
	if err != nil || len(events) != 2 || len(net.posted) != 2 {
		t.Fatalf("%d printed, %d posted, %v", len(events), len(net.posted), err)
	}
	if e := events[0]; !e.Urgent || e.MoreChanges != 1980 || sizeOf(e) > MaxEvent {
		t.Errorf("%d bytes, %d more changes, urgent %v", sizeOf(e), e.MoreChanges, e.Urgent)
	}
	if net.posted[0]["more_changes"] != 1980.0 || !strings.HasPrefix(events[1].Summary, "Cannot tell") {
		t.Errorf("posted %v more changes; then %q", net.posted[0]["more_changes"], events[1].Summary)
	}
	if events, _ := pass(t, w); events != nil || len(net.posted) != 2 {
		t.Errorf("told again: %q", kinds(events))
	}
}

func TestADamagedFileIsNamedAndRepaired(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, net := newWatcher(t, "edited", "same", "sound")
		net.header.Set("Etag", `"1"`)
		net.answers = map[string][]answer{"edited": {open, closed}, "same": {cart}, "sound": {cartTidied, closed}}
		pass(t, w)
		alter(t, w, `UPDATE bodies SET content = x'00' WHERE id IN
			(SELECT body FROM observations WHERE origin != 'https://sound')`)
		said := complaints(w)
		net.requests = nil
		events, err := pass(t, w)
		if err != nil || kinds(events) != "changed changed" || !strings.Contains(events[0].Summary, "Cannot tell how") {
			t.Fatalf("got %+v, %v", events, err)
		}
		for _, want := range []string{"https://edited is damaged", "https://same was damaged, and has been repaired"} {
			if !strings.Contains(said.String(), want) {
				t.Errorf("no %q in %s", want, said)
			}
		}
		for _, req := range net.requests {
			if conditional := req.Header.Get("If-None-Match") != ""; conditional != (req.URL.Host == "sound") {
				t.Errorf("%s was asked with %v", req.URL.Host, req.Header)
			}
		}
		said.Reset()
		if events, _ := pass(t, w); events != nil || said.Len() > 0 {
			t.Errorf("afterwards: %+v, %s", events, said)
		}
		var summaries []string
		request := history.Request{Version: func(v history.Version) error {
			summaries = append(summaries, v.Summary)
			return nil
		}}
		request.Read(t.Context(), history.Archived(w.Archive, w.Sites[0], time.Now()))
		if len(summaries) != 2 || !strings.Contains(summaries[0], "https://edited is damaged") {
			t.Errorf("the history is %q", summaries)
		}
	})
}

type transport func(*http.Request) (*http.Response, error)

func (t transport) RoundTrip(req *http.Request) (*http.Response, error) { return t(req) }

func TestAPanicTouchesOneSite(t *testing.T) {
	w, net := newWatcher(t, "a", "b")
	net.answers["b"] = []answer{cart}
	w.Fetch.Transport = transport(func(req *http.Request) (*http.Response, error) {
		if req.URL.Host == "a" {
			panic("oops")
		}
		return net.RoundTrip(req)
	})
	said := complaints(w)
	events, _ := pass(t, w)
	if kinds(events) != "first" || !strings.Contains(said.String(), "error: cannot tell of https://a: a fault in robots") {
		t.Errorf("got %+v, %s", events, said)
	}
	page, err := pageOf(t, w, nil)
	if err != nil || page.Summary != "Look at a (cannot tell)." {
		t.Errorf("got %q, %v", page.Summary, err)
	}
}

func TestOverlappingPassesTellOnceAndRecordNoStaleCopy(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, net := newWatcher(t, "a")
		net.answers = map[string][]answer{"a": {cart, cart, closed}, "chat": {{200, ""}}}
		pass(t, w)
		var mu sync.Mutex
		var printed []Event
		var passes sync.WaitGroup
		// The first pass gets the old file, slowly. The second could have the new one long before.
		for _, delay := range []time.Duration{5 * time.Second, 0, 0} {
			other := *w
			other.Fetch.Transport = transport(func(req *http.Request) (*http.Response, error) {
				defer time.Sleep(max(delay, time.Second))
				return net.RoundTrip(req)
			})
			other.Webhook, _ = NewWebhook("https://chat/hook", other.Fetch)
			passes.Go(func() {
				if err := other.Pass(t.Context()); err != nil {
					t.Error(err)
				}
				time.Sleep(time.Until(time.Now().Truncate(time.Minute).Add(time.Minute)))
				other.Tell(t.Context(), func(events []Event) error {
					time.Sleep(time.Millisecond)
					mu.Lock()
					defer mu.Unlock()
					printed = append(printed, events...)
					return nil
				})
			})
			time.Sleep(time.Millisecond)
		}
		passes.Wait()
		if kinds(printed) != "changed" || len(net.posted) != 1 {
			t.Errorf("printed %q, posted %d", kinds(printed), len(net.posted))
		}
		w.Archive.Read(func(tx *archive.Tx) error {
			if timeline := tx.Timeline("https://a"); len(timeline) != 2 {
				t.Errorf("the timeline is %+v", timeline)
			}
			return nil
		})
	})
}

func TestAStuckPassHoldsUpOnlyItsSite(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, net := newWatcher(t, "a", "b")
		net.answers = map[string][]answer{"a": {cart}, "b": {cart}}
		stuck, _ := w.Archive.Claims()
		stuck.Try("visit https://a")
		said := complaints(w)
		if events, _ := pass(t, w); kinds(events) != "first" || !strings.Contains(said.String(), "https://a: another pass") {
			t.Errorf("got %+v, %s", events, said)
		}
		stuck.Close()
		if events, _ := pass(t, w); kinds(events) != "first" {
			t.Errorf("afterwards: %+v", events)
		}
	})
}

func TestWhatWasKeptFromUsIsNoChange(t *testing.T) {
	all := []answer{refused, {401, ""}, {451, ""}, {407, ""}, {202, ""}, challenge, {503, challenge.text}}
	for _, hidden := range all {
		synctest.Test(t, func(t *testing.T) {
			w, net := newWatcher(t, "a")
			said := complaints(w)
			status := fmt.Sprint("status ", hidden.status)
			for i, step := range []struct {
				serve answer
				want  string
			}{
				{hidden, "failing"}, {closed, "recovered"}, {hidden, "failing"}, {hidden, ""}, {closed, "recovered"},
				{down, "failing"}, {hidden, "failing"}, {down, "failing"}, {hidden, "failing"}, {cart, "recovered changed"},
			} {
				time.Sleep(time.Hour)
				said.Reset()
				net.answers["a"] = []answer{step.serve}
				events, _ := pass(t, w)
				page, _ := pageOf(t, w, events)
				if kinds(events) != step.want || (said.Len() > 0) != (step.serve == hidden) {
					t.Fatalf("%s, step %d: got %+v, %s", status, i, events, said)
				}
				if step.serve != hidden {
					continue
				}
				if page.Summary != "Look at a (cannot tell)." || !strings.Contains(page.Sections[0].Cards[0].Text, status) ||
					!strings.Contains(said.String(), status) {
					t.Errorf("%s, step %d: got %q, %s", status, i, page.Summary, said)
				}
				for _, e := range events {
					if !strings.HasPrefix(e.Summary, "Cannot tell") || e.Status != hidden.status || e.Unseen == "" || e.Urgent {
						t.Errorf("%s, step %d: got %+v", status, i, e)
					}
				}
			}
		})
	}
}

func TestChangesCountFromTheLastFileThatOthersSaw(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, net := newWatcher(t, "a")
		w.Archive.Write(func(tx *archive.Tx) error {
			body := func(a answer) archive.BodyID { return tx.Keep(archive.NewBody([]byte(a.text))) }
			for i, seen := range []archive.Answer{
				{Status: 200, Body: body(closed)}, {Status: 200, Body: body(challenge)}, {Status: 403},
			} {
				tx.Add("https://a", time.Now().Add(time.Duration(i-3)*time.Hour), seen)
			}
			return nil
		})
		net.answers["a"] = []answer{closed}
		if events, _ := pass(t, w); events != nil {
			t.Errorf("got %+v", events)
		}
	})
}

func TestRowsThatAreNoSiteAreNeverDropped(t *testing.T) {
	w, net := newWatcher(t, "a")
	net.answers = map[string][]answer{"a": {cart}, "chat": {{200, ""}}}
	w.Unwatched = []string{`sites.txt:2: "shop,example": not a site`}
	w.Webhook, _ = NewWebhook("https://chat/hook", w.Fetch)
	w.Pass(t.Context())
	w.Tell(t.Context(), func([]Event) error { return io.ErrClosedPipe })
	events, _ := pass(t, w)
	if kinds(events) != "unwatched first" || len(net.posted) != 2 || net.posted[0]["event"] != "unwatched" {
		t.Errorf("printed %q, posted %v", kinds(events), net.posted)
	}
	page, _ := pageOf(t, w, events)
	if !strings.HasPrefix(page.Summary, "Nothing is watched for 1 row") ||
		!slices.Equal(page.Sections[0].Items, w.Unwatched) {
		t.Errorf("got %+v", page)
	}
}
