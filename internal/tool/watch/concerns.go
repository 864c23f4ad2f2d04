package watch

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/robots/robots/internal/tool/history"
	"github.com/robots/robots/internal/verdict/harm"
)

const cannotTell = "Cannot tell"

var unfinished = Event{
	Summary: "The last check of this site could not be finished, so nothing is known of how it stands.",
	Action:  "Run the check again, and read the error that it prints.",
}

// rank is greater for a graver concern.
func (c Concern) rank() int {
	switch {
	case c.Guessed:
		return 1
	case c.Urgent:
		return 3
	}
	return 2
}

func (s SiteStatus) rank() int {
	if s.Concerns == nil {
		return 0
	}
	return s.Concerns[0].rank()
}

func (s *SiteStatus) add(label string, e Event) {
	s.Concerns = append(s.Concerns, Concern{Event: e, Label: label})
}

// addNoFile tells of what came in place of robots.txt. A site that never had one need have none.
func (s *SiteStatus) addNoFile(ctx context.Context, now history.Snapshot, told state) {
	if s.Staging && now.Unseen != nil {
		return // it is meant to refuse
	}
	s.NoFile = now.Describe(ctx)
	e := Event{Time: told.Failing, Summary: s.NoFile, Action: usualActions[Failing]}
	switch {
	case s.Staging:
	case now.Unseen != nil:
		if failures := s.latest(Failing); len(failures) > 0 {
			e.Time = cmp.Or(e.Time, failures[0].Time)
		}
		e.Action = "Ask whoever runs the site's firewall or login to let this check in."
		s.add(cannotTell, e)
	case now.Kind == history.Outage:
		e.Urgent = true
		s.add("Not answering", e)
	case !told.Failing.IsZero() && !told.Good.IsZero():
		e.Action = "Put the file back: what it blocked is now open to crawlers."
		s.add("File lost", e)
	}
}

// addStanding adds the concerns that follow from the site's rules, pages and past, and puts the worst first.
func (s *SiteStatus) addStanding(at time.Time) {
	pages := cmp.Or(s.Pages, &Pages{})
	if s.Rules != nil && !s.Staging {
		s.addBlock(pages.Stake)
	}
	if s.Staging && !pages.Open.IsZero() {
		s.add("Staging site is open", Event{Time: pages.Open, Summary: openSummary, Action: openAction, Urgent: true})
	}
	for _, t := range pages.Hidden {
		s.add(cmp.Or(causeLabels[t.Cause], "Pages hidden"), t.hidden())
	}
	if pages.Unread != "" {
		s.add("Pages not read", Event{Summary: pages.Unread})
	}
	s.addEdit(at)
	slices.SortStableFunc(s.Concerns, func(a, b Concern) int { return b.rank() - a.rank() })
}

// addBlock tells of what robots.txt keeps from search now.
func (s *SiteStatus) addBlock(stake Stake) {
	r := s.Rules
	c := Concern{Event: Event{Summary: r.Search, Details: r.Lines}}
	stake.tell(&c.Event, "is blocked from")
	c.Action = r.withPlace("If that is not meant, take the rule out of robots.txt.")
	switch {
	case r.Blocked >= harm.Home:
		c.Label, c.Urgent = "Blocks search", true
	case stake.Much:
		c.Label = "Blocks many pages"
	case r.Blocked == harm.Assets:
		c.Label = "Blocks styles or scripts"
	case stake.Blocked > 0:
		c.Label = "Blocks some pages"
	case r.Content != nil && stake.Pages == 0:
		c.Label, c.Guessed = "Blocks "+harm.Paths(r.Content, 2), true
		c.Summary = "Search engines are kept out of " + harm.Paths(r.Content, mostDetails) +
			", so pages there may be missing from search results."
	default:
		return
	}
	s.Concerns = append(s.Concerns, c)
}

// addEdit goes by the latest edit, so that a grave one that has been undone is red no more.
func (s *SiteStatus) addEdit(at time.Time) {
	edits := s.latest(Changed)
	// A repair needs no look, and nor does the block before it: addBlock tells of what is still blocked.
	for len(edits) > 0 && edits[0].Unblocks {
		edits = edits[1:]
		if len(edits) > 0 && edits[0].linesByEffect()["Blocked"] != nil {
			edits = edits[1:]
		}
	}
	if len(edits) > 0 && edits[0].Time.After(at.AddDate(0, 0, -lateDays)) {
		edits[0].Action = s.Rules.withPlace(usualActions[Changed])
		s.add("Changed", edits[0])
	}
}
