package watch

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/verdict/crawlers"
)

// page is for the site's owner. It is made of this site's status alone, so that it can tell of no other.
func (s standing) page(at time.Time) report.Page {
	page := report.Page{
		Title: "Search and AI access to " + s.title(), Subtitle: s.Origin.String() + " · " + report.Stamp(at),
		Summary: "Nothing needs doing: what was checked is as it should be.", Tone: s.tone(),
	}
	if s.concerns != nil {
		page.Summary = strings.TrimSpace(s.concerns[0].text + " " + s.concerns[0].action)
		cards := append(s.cards(false), s.cards(true)...)
		page.Sections = []report.Section{{Heading: "What needs a look", Cards: cards}}
	}
	section := s.section()
	section.Heading, section.Note = "How it stands, and what changed", ""
	page.Sections = append(page.Sections, section)
	return page
}

var kindLabels = map[Kind]string{
	Changed: "robots.txt changed", Failing: "robots.txt was not given", Recovered: "Answering again",
	IntentBroken: "Not as intended", IntentMet: "As intended again", Hidden: "Hidden", Restored: "Put right",
}

// section has the facts of a site, and its latest events.
func (s SiteStatus) section() report.Section {
	section := report.Section{Heading: s.title(), Grid: s.facts()}
	if s.Name != "" {
		section.Note = s.Origin.String()
	}
	for _, e := range s.Past.Events {
		section.Cards = append(section.Cards, report.Card{
			Tone: e.Tone(), Label: cmp.Or(kindLabels[e.Kind], string(e.Kind)), Place: minute(e.Time),
			Text: e.Summary, Notes: e.notes(),
		})
	}
	if s.Past.Cut {
		section.Items = []string{"Earlier events are not shown."}
	}
	return section
}

func (s SiteStatus) facts() *report.Grid {
	grid := &report.Grid{Header: []string{"What", "Now"}}
	add := func(what, now string) {
		if now != "" {
			grid.Rows = append(grid.Rows, []report.Cell{{Text: what}, {Text: now}})
		}
	}
	if !s.Staging || s.Answer != Unseen { // a staging site is meant to refuse
		add("robots.txt", s.Trouble)
	}
	if r := s.Rules; r != nil {
		add("Search", r.Search)
		add("AI search", r.AISearch.answers())
		add("AI training", r.Training)
		add("Sitemap", cmp.Or(words.Shorten(words.List(r.Sitemaps, 3), longestSummary), "robots.txt names none."))
	}
	switch {
	case s.Pages == nil:
		add("Pages", "Not checked: only robots.txt is watched.")
	case s.Pages.Unread != "":
		add("Pages", s.Pages.Unread)
	case s.Pages.Stake.Pages > 0 && s.Rules != nil:
		add("Pages", words.Number(s.Pages.Read)+" read; robots.txt blocks "+s.Pages.Stake.share()+".")
	default:
		add("Pages", words.Number(s.Pages.Read)+" read.")
	}
	if !s.Checked.IsZero() {
		add("Checked", minute(s.Checked))
	}
	return grid
}

func (b Bans) short() string {
	switch {
	case b.Blocked == nil:
		return "None blocked"
	case b.Open == nil:
		return "All blocked"
	}
	return fmt.Sprintf("%d of %d blocked", len(b.Blocked), len(b.Blocked)+len(b.Open))
}

// answers speaks of the crawlers of AI search.
func (b Bans) answers() string {
	if b.Blocked == nil {
		return "robots.txt shuts out no AI search crawler."
	}
	return "The site is closed to " + crawlers.Phrase(b.Blocked) + ", whose answers are unlikely to cite it."
}

// lastChange is of robots.txt's meaning, which an outage leaves as it was.
func (p Past) lastChange() string {
	edits := p.after(Changed, time.Time{})
	switch {
	case len(edits) > 0:
		return day(edits[0].Time)
	case p.Began.IsZero():
		return "None seen"
	}
	return "None since " + day(p.Began)
}

// notes sort a change's lines by what they did, since its summary tells only of the worst.
func (e Event) notes() []report.Note {
	blocked, opened := report.Note{Label: "Blocked"}, report.Note{Label: "Opened"}
	settings := report.Note{Label: "Settings"}
	told := map[string]bool{}
	for _, stored := range e.Changes {
		var change struct {
			Edit, Field, Headline string
			New                   struct{ Allowed bool }
		}
		if json.Unmarshal(stored, &change) != nil {
			continue
		}
		list, line := &blocked, cmp.Or(change.Edit, change.Headline)
		if change.Field != "" {
			list = &settings
		} else if change.New.Allowed {
			list = &opened
		}
		if !told[list.Label+line] {
			told[list.Label+line] = true
			list.Lines = append(list.Lines, words.Shorten(line, longestDetail))
		}
	}
	notes := []report.Note{blocked, opened, settings}
	if e.Changes == nil {
		notes = []report.Note{{Label: "Details", Lines: e.Details}}
	}
	if e.MoreChanges > 0 {
		notes = append(notes, note("Not shown", words.Count(e.MoreChanges, "more change")))
	}
	return append(notes, report.Note{Label: "Such as", Lines: e.Examples, Code: true})
}
