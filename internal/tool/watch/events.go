package watch

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/verdict"
)

// A Kind is a transition.
type Kind string

const (
	First        Kind = "first"
	Changed      Kind = "changed"
	Failing      Kind = "failing"
	Recovered    Kind = "recovered"
	IntentBroken Kind = "intent-broken"
	IntentMet    Kind = "intent-met"
	// Hidden and Restored are of a site's pages, one for each cause.
	Hidden   Kind = "hidden"
	Restored Kind = "restored"
	// Unwatched is of a list, and not of a site.
	Unwatched Kind = "unwatched"
)

// Alarms reports whether someone should look.
func (k Kind) Alarms() bool {
	return k == Changed || k == Failing || k == IntentBroken || k == Hidden || k == Unwatched
}

// An Event is one transition of one site. As JSON, it is part of the archive's format.
type Event struct {
	Origin  string    `json:"origin"`
	Time    time.Time `json:"time"`
	Kind    Kind      `json:"event"`
	Summary string    `json:"summary"`
	// Name is the site's, if the sites file gives one.
	Name string `json:"name,omitempty"`
	// Cause is what hides pages, or did. Count is of those pages, or of those that a change newly blocks.
	Cause    string   `json:"cause,omitempty"`
	Count    int      `json:"count,omitempty"`
	Examples []string `json:"examples,omitempty"`
	// Action says what to do. It is told last.
	Action string `json:"action,omitempty"`
	// Details are lines for people: the edits, or the expectations that fail.
	Details []string `json:"details,omitempty"`
	// Changes are the first of those that diff gives, and MoreChanges counts the rest.
	Changes     []json.RawMessage `json:"changes,omitempty"`
	MoreChanges int               `json:"more_changes,omitempty"`
	// Urgent is set if a leading search engine can no longer crawl the home page, or most of the site.
	Urgent bool `json:"urgent"`
	// Unblocks is set for a change that ends a block on a leading search engine, and does nothing else of note.
	Unblocks bool `json:"unblocks,omitempty"`
	// Sight is set if there is no telling what the file says, and Status if that is for a status.
	verdict.Sight
	Status int `json:"status,omitempty"`

	// onlyOpens is set for a change that allows more and does nothing else.
	onlyOpens bool
}

func (e Event) gravity() int {
	switch {
	case e.Urgent:
		return 2
	case e.Kind.Alarms() && !e.Unblocks:
		return 1
	}
	return 0
}

// Tone returns the colour of the event's kind.
func (e Event) Tone() report.Tone {
	return [...]report.Tone{report.Fine, report.Tone(report.Warning), report.Tone(report.Error)}[e.gravity()]
}

// linesByEffect sorts the edits of a change under Blocked, Opened and Settings.
func (e Event) linesByEffect() map[string][]string {
	lines := map[string][]string{}
	for _, stored := range e.Changes {
		var change struct {
			Edit, Field, Headline string
			New                   struct{ Allowed bool }
		}
		if json.Unmarshal(stored, &change) != nil {
			continue
		}
		effect := "Blocked"
		if change.Field != "" {
			effect = "Settings"
		} else if change.New.Allowed {
			effect = "Opened"
		}
		line := words.Shorten(cmp.Or(change.Edit, change.Headline), longestDetail)
		if !slices.Contains(lines[effect], line) {
			lines[effect] = append(lines[effect], line)
		}
	}
	return lines
}
