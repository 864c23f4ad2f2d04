package watch

import (
	"context"
	"time"

	"github.com/robots/robots/internal/tool/diff"
	"github.com/robots/robots/internal/tool/history"
	"github.com/robots/robots/internal/verdict"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/harm"
)

// A state is what watch has said of a site so far. As JSON, it is part of the archive's format.
type state struct {
	// Good is when the answer that changes count from was first seen.
	Good time.Time `json:"good,omitzero"`
	// Failing is when the trouble that was reported began.
	Failing time.Time `json:"failing,omitzero"`
	// Gone is set once the file has been missing for so long that each outage is news. Down is set once one has
	// been told.
	Gone bool `json:"gone,omitempty"`
	Down bool `json:"down,omitempty"`
	// Unseen is set from when it was told that the file cannot be seen, until it is.
	Unseen bool `json:"unseen,omitempty"`
	// Hooked is set once a webhook has been given, so that a pass without one keeps its events for it.
	Hooked bool `json:"hooked,omitempty"`
	// Broken has the expectations that fail.
	Broken []string `json:"broken,omitempty"`
	// Pages is nil unless the site has been watched from a sites file.
	Pages  *Pages     `json:"pages,omitempty"`
	Memory pageMemory `json:"memory,omitzero"`
}

// missingSettles is how long a file is missing before that counts as the site's usual state.
const missingSettles = 24 * time.Hour

// troubled reports whether now is a failure, given the last good snapshot, if there is one.
func troubled(good *history.Snapshot, now history.Snapshot) bool {
	return now.Kind == history.Outage || good != nil && good.Kind == history.File && now.Kind != history.File
}

// noteUnseen returns what to say of a site whose file there is no telling of. What was known of it stays as it is.
func (s *state) noteUnseen(summary, problem string, status int) []Event {
	if s.Unseen {
		return nil
	}
	s.Unseen = true
	return []Event{{Kind: Failing, Summary: summary, Sight: verdict.Sight{Unseen: problem}, Status: status}}
}

// fail returns what to say of a site in trouble.
func (s *state) fail(ctx context.Context, now history.Snapshot) []Event {
	if now.Unseen != nil {
		return s.noteUnseen(now.Describe(ctx), now.Unseen.Problem, now.Unseen.Status)
	}
	out, wasUnseen := now.Kind == history.Outage, s.Unseen
	s.Unseen = false
	failing := []Event{{Kind: Failing, Summary: now.Describe(ctx), Urgent: out}}
	switch {
	case s.Failing.IsZero():
		s.Failing, s.Down = now.First, out
		return failing
	case wasUnseen, out && !s.Down:
		s.Down = out
		return failing
	case !s.Gone:
		if !out && now.First.Sub(s.Failing) >= missingSettles {
			s.Gone, s.Down = true, false
		}
	case !out && s.Down:
		s.Down = false
		return []Event{{Kind: Recovered, Summary: "The server answers again. " + now.Describe(ctx)}}
	}
	return nil
}

// advance returns what to say of a site that is not in trouble.
func (s *state) advance(ctx context.Context, good *history.Snapshot, now history.Snapshot,
	who crawlers.Selection) ([]Event, error) {
	recovered, back := !s.Failing.IsZero() || s.Unseen, "robots.txt is back"
	if s.Unseen {
		back = "robots.txt can be seen again"
	}
	s.Failing, s.Gone, s.Down, s.Unseen = time.Time{}, false, false, false
	since := s.Good
	if good == nil || good.Damage != nil || good.Kind != now.Kind || good.Text.Doc.Text != now.Text.Doc.Text {
		s.Good = now.First
	}
	shut := func() bool { return lostToSearch(now) >= harm.Home }
	switch {
	case good == nil && recovered:
		return []Event{{Kind: Recovered, Summary: "The server answers now. " + now.Describe(ctx), Urgent: shut()}}, nil
	case good == nil:
		return []Event{{Kind: First, Summary: now.Describe(ctx), Urgent: shut()}}, nil
	}
	var events []Event
	if good.Damage != nil {
		if recovered {
			events = append(events, Event{Kind: Recovered, Summary: back + "."})
		}
		const doubt = "The file has changed. Cannot tell how, since the archived copy of the one before is damaged. "
		return append(events, Event{Kind: Changed, Summary: doubt + now.Describe(ctx), Urgent: shut()}), nil
	}
	result, err := now.Compare(ctx, *good, who)
	if recovered && result.Equal() {
		events = append(events, Event{Kind: Recovered, Summary: back + ", and means what it did."})
	} else if recovered {
		events = append(events, Event{Kind: Recovered, Summary: back + ", but its meaning has changed."})
	}
	if err != nil || result.Equal() {
		if who.Names != nil && good.Kind == now.Kind {
			s.Good = since // a later pass may ask about other crawlers
		}
		return events, err
	}
	changed := Event{Kind: Changed, Summary: result.Consequence(), Details: result.Brief(mostDetails)}
	changed.Action = result.Action()
	changed.Urgent = shut() && lostToSearch(now) > lostToSearch(*good)
	changed.Unblocks = endsBlock(result.Advice.Concern, *good, now)
	changed.onlyOpens = result.Advice.Concern == diff.Opened
	for row := range result.Rows() {
		changed.addChange(row)
		if _, isSetting := row.(diff.SettingChange); isSetting && lostToSearch(*good) < harm.Home {
			changed.Unblocks, changed.onlyOpens = false, false
		}
	}
	return append(events, changed), nil
}

const mostDetails = 5

// endsBlock reports whether an edit gives search back pages or the files that they need, and blocks nothing that
// matters. A ban that is lifted for other crawlers alone is no repair.
func endsBlock(concern diff.Concern, before, now history.Snapshot) bool {
	was, is := lostToSearch(before), lostToSearch(now)
	switch {
	case was >= harm.Home:
		return is < harm.Assets && concern <= diff.BanLifted
	case was == harm.Assets && is < was:
		return concern <= diff.RoutineBlock
	}
	return concern == diff.Opened && blockedSections(now) < blockedSections(before)
}

func blockedSections(s history.Snapshot) (count int) {
	for _, m := range harm.Engines() {
		count += len(s.Site().Judge(m).Blocks().Content)
	}
	return count
}

func lostToSearch(s history.Snapshot) harm.Extent {
	_, lost := s.Site().Search()
	return lost
}
