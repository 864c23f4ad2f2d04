package watch

import (
	"encoding/json"
	"io"
	"slices"

	"github.com/robots/robots/internal/crawl/archive"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/tool/diff"
	"github.com/robots/robots/internal/verdict/crawlers"
)

// An event says what matters most, and is small whatever the edit. The archive has both files, for the rest.
const (
	// MaxEvent bounds the bytes of an event's JSON. Chat services refuse large messages.
	MaxEvent = 16 << 10
	// MostChanges is how many changes an event lists, and MostAgents how many crawlers each of those names.
	MostChanges = 20
	MostAgents  = 8

	// JSON may spend six bytes on one of these, and they must still fit.
	longestSummary = 800
	longestDetail  = 200
)

// addChange lists a row of a diff, or only counts it if the event has enough.
func (e *Event) addChange(row any) {
	if setting, ok := row.(diff.SettingChange); ok && setting.Purpose == "" && len(e.Changes) == MostChanges {
		e.makeRoom()
	}
	if len(e.Changes) == MostChanges {
		e.MoreChanges++
		return
	}
	change, err := withFewAgents(row)
	if err != nil {
		e.MoreChanges++
		return
	}
	e.Changes = append(e.Changes, change)
}

// makeRoom leaves out the least of the changes for a line such as Sitemap. Those come last, and a long edit must
// not hide their loss. The worse half of the list stays as it is.
func (e *Event) makeRoom() {
	for i := len(e.Changes) - 1; i >= MostChanges/2; i-- {
		var row struct{ Field, Purpose string }
		if json.Unmarshal(e.Changes[i], &row) == nil && (row.Field == "" || row.Purpose != "") {
			e.Changes, e.MoreChanges = slices.Delete(e.Changes, i, i+1), e.MoreChanges+1
			return
		}
	}
}

// withFewAgents encodes a row with only its best-known crawlers, and a count of the others in more_agents.
func withFewAgents(row any) (json.RawMessage, error) {
	whole, err := json.Marshal(row)
	if err != nil {
		return nil, err
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(whole, &fields); err != nil {
		return nil, err
	}
	var agents []string
	if json.Unmarshal(fields["agents"], &agents) != nil || len(agents) <= MostAgents {
		return whole, nil
	}
	fields["agents"], _ = json.Marshal(crawlers.ByProminence(agents)[:MostAgents])
	fields["more_agents"], _ = json.Marshal(len(agents) - MostAgents)
	return json.Marshal(fields)
}

// encode cuts the event down to MaxEvent, and returns its JSON. A change is left out whole, since half a rule or
// half a URL would mislead.
func (e *Event) encode() string {
	e.Summary, e.Unseen = words.Shorten(e.Summary, longestSummary), words.Shorten(e.Unseen, longestDetail)
	e.Action = words.Shorten(e.Action, 2*longestDetail)
	e.Details = e.Details[:min(len(e.Details), mostDetails+1)]
	for i, line := range e.Details {
		e.Details[i] = words.Shorten(line, longestDetail)
	}
	for {
		encoded, _ := json.Marshal(e) // it holds only text, numbers and valid JSON
		switch {
		case len(encoded) <= MaxEvent:
			return string(encoded)
		case len(e.Changes) > 0:
			e.Changes, e.MoreChanges = e.Changes[:len(e.Changes)-1], e.MoreChanges+1
		case len(e.Examples) > 0:
			e.Examples = e.Examples[:len(e.Examples)-1]
		default:
			return string(encoded)
		}
	}
}

// readEvent has a stand-in for an event that is damaged, since something did happen to the site.
func readEvent(tx *archive.Tx, stored archive.Event) (e Event) {
	sound := false
	tx.ReadEvent(stored.ID, func(r io.Reader) { sound = e.decode(json.NewDecoder(r)) })
	if !sound {
		const damaged = "Cannot tell what happened, since the archive's note of it is damaged: see robots history."
		return Event{Origin: stored.Origin, Time: stored.Time, Kind: Changed, Summary: damaged}
	}
	return e
}

// decode reports whether it has read an event. It holds one change at a time, since earlier releases stored every
// change with every name.
func (e *Event) decode(decoder *json.Decoder) bool {
	expect := func(want json.Delim) bool {
		token, _ := decoder.Token()
		return token == want
	}
	others := map[string]json.RawMessage{}
	sound := expect('{')
	for sound && decoder.More() {
		var value json.RawMessage
		token, _ := decoder.Token()
		if key, _ := token.(string); key != "changes" {
			sound = decoder.Decode(&value) == nil
			others[key] = value
			continue
		}
		sound = expect('[')
		for sound && decoder.More() && decoder.Decode(&value) == nil {
			e.addChange(value)
		}
		sound = sound && expect(']')
	}
	rest, _ := json.Marshal(others)
	return sound && json.Unmarshal(rest, e) == nil && e.Kind != ""
}
