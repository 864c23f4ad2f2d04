package watch

import (
	"slices"
	"time"

	"github.com/robots/robots/internal/crawl/archive"
)

// Each kind of news has room of its own, so that a server that keeps failing cannot crowd out a change.
const (
	mostEdits       = 10
	mostOtherEvents = 10
	// mostOutageEvents is for three outages, with their ends.
	mostOutageEvents = 6
)

// A Past is what has lately been told of a site. It is read from the stored events, and no file is compared again.
type Past struct {
	// Events are newest first. Cut is set if there are more.
	Events []Event
	Cut    bool
	// Began is the time of the oldest event that was read.
	Began time.Time
}

func readPast(tx *archive.Tx, origin string) (past Past) {
	edits, outages, others := mostEdits, mostOutageEvents, mostOtherEvents
	for stored := range tx.Latest(origin) {
		if edits == 0 {
			past.Cut = true
			break
		}
		e, room := readEvent(tx, stored), &others
		past.Began = e.Time
		switch e.Kind {
		case First:
			continue
		case Changed:
			room = &edits
		case Failing, Recovered:
			room = &outages
		}
		if *room == 0 {
			past.Cut = true
			continue
		}
		*room--
		past.Events = append(past.Events, e)
	}
	return past
}

// after returns the events of one kind after a time, newest first.
func (p Past) after(kind Kind, t time.Time) []Event {
	return slices.DeleteFunc(slices.Clone(p.Events), func(e Event) bool { return e.Kind != kind || !e.Time.After(t) })
}
