package history

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/robots/robots/internal/crawl/archive"
	"github.com/robots/robots/internal/crawl/store"
	"github.com/robots/robots/internal/crawl/unseen"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/tool/diff"
	"github.com/robots/robots/internal/verdict"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/harm"
	"github.com/robots/robots/internal/verdict/past"
	"github.com/robots/robots/internal/verdict/source"
)

// A Kind is what a site served in answer to /robots.txt.
type Kind int

const (
	File      Kind = iota
	NoFile         // a status or redirects that leave a leading crawler without one
	ErrorPage      // a page or a message, with no rule in it
	Outage         // no word on the file: a failure, or an answer that was kept from this client
)

// A Snapshot is what a site served, or a commit held, from First to Last.
type Snapshot struct {
	First, Last time.Time
	Commit      string
	Answer      archive.Answer
	Kind        Kind
	// Unseen is set for an Outage that crawlers may not have met.
	Unseen *unseen.Answer
	// Text is what a crawler would obey. In an outage, that is the last good copy.
	Text *source.Source
	// Damage is set if the archive has lost the text.
	Damage *archive.DamagedError
	// record is what a crawler knew at First.
	record store.Record
}

// NewSnapshot returns what an observation showed. The record and the text are as of its start.
func NewSnapshot(name string, o archive.Observation, record store.Record, text []byte) Snapshot {
	record = record.Reread(text)
	if record.Status == 0 {
		text = nil
	}
	s := Snapshot{First: o.First, Last: o.Last, Answer: o.Answer, Text: source.New(name, text), record: record}
	s.Unseen = record.Unseen()
	heeded := func(m crawlers.Crawler) bool { return m.Agent.Dialect.Outcome(o.Status, o.Redirects) == dialect.Obey }
	switch {
	case o.Failed() || s.Unseen != nil:
		s.Kind = Outage
	case slices.ContainsFunc(harm.Engines(), func(m crawlers.Crawler) bool { return !heeded(m) }):
		s.Kind = NoFile
	case isErrorPage(s.Text.Doc):
		s.Kind = ErrorPage
	}
	return s
}

// isErrorPage is false of rules that are wrapped in a page, since crawlers obey them.
func isErrorPage(doc *syntax.Document) bool {
	return slices.Contains([]syntax.Foreign{syntax.HTML, syntax.Markup, syntax.OtherText}, doc.Foreign()) &&
		!slices.ContainsFunc(doc.Lines, func(l syntax.Line) bool { return l.Field.IsRule() })
}

// Site returns the site as crawlers found it at First.
func (s Snapshot) Site() verdict.Site {
	served := *s.Text
	served.Record = &s.record
	return verdict.SiteAt(&served, s.First)
}

// Compare proves what differs in meaning from an earlier snapshot. Neither may be an outage.
func (s Snapshot) Compare(ctx context.Context, earlier Snapshot, who crawlers.Selection) (diff.Result, error) {
	if s.Text.Doc.Text == earlier.Text.Doc.Text && s.Text.Doc.Truncated == earlier.Text.Doc.Truncated {
		return diff.Result{}, nil
	}
	return diff.Run(ctx, diff.Request{Old: earlier.Text, New: s.Text, Crawlers: who})
}

// Snapshots yields a file's snapshots, oldest first.
type Snapshots = iter.Seq2[Snapshot, error]

// Archived yields the snapshots of an origin up to a time. It holds one body at a time, and goes on after an
// *archive.DamagedError, whose snapshot lacks only the text.
func Archived(a *archive.Archive, origin weburl.Origin, until time.Time) Snapshots {
	return func(yield func(Snapshot, error) bool) {
		var timeline archive.Timeline
		err := a.Read(func(tx *archive.Tx) error {
			timeline = tx.Timeline(origin.String())
			if len(timeline) == 0 || timeline[0].First.After(until) {
				return fmt.Errorf("it has no robots.txt of %v%s", origin, past.Elsewhere(tx, origin))
			}
			return nil
		})
		if err != nil {
			yield(Snapshot{}, err)
			return
		}
		for i := 0; i < len(timeline) && !timeline[i].First.After(until); i++ {
			if !yield(Load(a, origin, timeline[:i+1])) {
				return
			}
		}
	}
}

// Load returns the snapshot of the last observation of a timeline.
func Load(a *archive.Archive, origin weburl.Origin, timeline archive.Timeline) (Snapshot, error) {
	latest := timeline[len(timeline)-1]
	state, _ := timeline.At(latest.First)
	var text []byte
	err := a.Read(func(tx *archive.Tx) (err error) {
		text, err = tx.Body(state.Body).TextOf(origin.String())
		return err
	})
	s := NewSnapshot(origin.String()+dialect.RobotsTxt, latest, state.Record, text)
	s.Damage, _ = errors.AsType[*archive.DamagedError](err)
	return s, err
}

// LastSeen returns the latest snapshot up to a time that is no Outage, or nil. Its Damage is no error.
func LastSeen(a *archive.Archive, origin weburl.Origin, until time.Time) (*Snapshot, error) {
	for {
		var leading archive.Timeline
		err := a.Read(func(tx *archive.Tx) error {
			leading = tx.Leading(origin.String(), until)
			return nil
		})
		if err != nil || len(leading) == 0 || leading[0].Failed() {
			return nil, err
		}
		s, err := Load(a, origin, leading[:1])
		if s.Damage != nil {
			return &s, nil
		}
		if err != nil || s.Kind != Outage {
			return &s, err
		}
		until = s.First.Add(-time.Millisecond)
	}
}

// Find reads a site or a URL as people type it. One without a scheme is https, unless the archive has only http.
func Find(a *archive.Archive, typed string) (weburl.URL, error) {
	u, err := weburl.ParseSite(typed)
	if err != nil {
		return u, fmt.Errorf("%s: %w", typed, err)
	}
	if weburl.IsWeb(typed) {
		return u, nil
	}
	err = a.Read(func(tx *archive.Tx) error {
		plain := weburl.Origin{Scheme: "http", Host: u.Origin.Host}
		_, hasSecure := tx.FirstSeen(u.Origin.String())
		if _, hasPlain := tx.FirstSeen(plain.String()); hasPlain && !hasSecure {
			u.Origin = plain
		}
		return nil
	})
	return u, err
}
