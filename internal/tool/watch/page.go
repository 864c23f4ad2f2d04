package watch

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/verdict/crawlers"
)

// Page is the dashboard: the overview, and then a section for each site.
func (r Report) Page() report.Page {
	page, table := r.overview()
	for i, s := range r.Sites {
		table.Rows[i][0].Link = report.LinkTo(len(page.Sections))
		section := s.section(s.Title)
		for _, c := range s.Concerns {
			if c.Guessed { // the overview has the others
				section.Cards = slices.Insert(section.Cards, 0, c.card())
			}
		}
		page.Sections = append(page.Sections, section)
	}
	return page
}

// overview also returns its table, which has a row for each site, for the caller to add links to.
func (r Report) overview() (report.Page, *report.Grid) {
	var names []string
	var cards []report.Card
	withoutPages := 0
	table := &report.Grid{Header: []string{"Site", "State", "Last change", "AI search", "AI training"}}
	for _, s := range r.Sites {
		table.Rows = append(table.Rows, s.row())
		for i, c := range s.Concerns {
			if c.Guessed {
				continue
			}
			if i == 0 {
				names = append(names, s.Title+" ("+lowerFirst(c.Label)+")")
			}
			card := c.card()
			card.Place = strings.TrimSuffix(s.Title+" · "+card.Place, " · ")
			cards = append(cards, card)
		}
		if s.Pages == nil {
			withoutPages++
		}
	}
	page := report.Page{
		Title: "Search and AI access to " + words.Count(len(r.Sites), "site"), Subtitle: report.Stamp(r.Time),
		Tone: rankTones[r.Sites[0].rank()],
	}
	var said []string
	if names != nil {
		said = append(said, "Look at "+words.List(names, 4)+".")
		page.Sections = append(page.Sections, report.Section{Heading: "Needs a look", Cards: cards})
	}
	if r.Unwatched != nil {
		said = append(said, unwatchedEvent(r.Unwatched, r.Time).Summary)
		page.Sections = slices.Insert(page.Sections, 0, report.Section{Heading: "Not watched", Items: r.Unwatched})
		page.Tone = rankTones[max(r.Sites[0].rank(), 1)]
	}
	scope := "The check covers robots.txt, sitemaps and a sample of pages."
	if withoutPages > 0 {
		scope = "Only robots.txt was checked for " + words.Count(withoutPages, "site") + "."
	}
	calm := "No site needs a look. " + scope
	if r.Sites[0].Concerns != nil {
		calm = "Nothing new needs a look. Some paths are closed to search engines: see that this is meant."
	}
	page.Summary = cmp.Or(strings.Join(said, " "), calm)
	page.Sections = append(page.Sections, report.Section{Heading: "All sites", Note: scope, Grid: table})
	return page, table
}

func (s SiteStatus) row() []report.Cell {
	// A site with no concern claims no more than was looked at.
	state := "robots.txt is fine"
	switch {
	case s.Concerns != nil:
		state = s.Concerns[0].Label
	case s.Staging:
		state = "Hidden, as meant"
	case s.Pages != nil:
		state = "Fine"
	case s.NoFile != "":
		state = "No robots.txt"
	}
	lastChange := "None seen"
	if edits := s.latest(Changed); len(edits) > 0 {
		lastChange = day(edits[0].Time)
	} else if !s.Began.IsZero() {
		lastChange = "None since " + day(s.Began)
	}
	search, training := "Not known", "Not known"
	if s.Rules != nil {
		search, training = s.Rules.AISearch.short(), s.Rules.AITraining.short()
	}
	return []report.Cell{
		{Text: s.Title}, {Text: state, Tone: rankTones[s.rank()]}, {Text: lastChange}, {Text: search}, {Text: training},
	}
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

// page is for the site's owner. It is made of this site's status alone, so that it can tell of no other.
func (s SiteStatus) page(at time.Time) report.Page {
	page := report.Page{
		Title: "Search and AI access to " + s.Title, Subtitle: report.Stamp(at),
		Summary: "Nothing needs doing: what was checked is as it should be.", Tone: rankTones[s.rank()],
	}
	if s.Concerns != nil {
		page.Summary = strings.TrimSpace(s.Concerns[0].Summary + " " + s.Concerns[0].Action)
		concerns := report.Section{Heading: "What needs a look"}
		for _, c := range s.Concerns {
			concerns.Cards = append(concerns.Cards, c.card())
		}
		page.Sections = append(page.Sections, concerns)
	}
	page.Sections = append(page.Sections, s.section("How it stands, and what changed"))
	return page
}

// section has the facts of a site, and its latest events.
func (s SiteStatus) section(heading string) report.Section {
	facts := &report.Grid{Header: []string{"What", "Now"}}
	add := func(what, now string) {
		if now != "" {
			facts.Rows = append(facts.Rows, []report.Cell{{Text: what}, {Text: now}})
		}
	}
	add("robots.txt", s.NoFile)
	if r := s.Rules; r != nil {
		aiSearch := "robots.txt shuts out no AI search crawler."
		if banned := r.AISearch.Blocked; banned != nil {
			aiSearch = "The site is closed to " + crawlers.Phrase(banned) + ", whose answers are unlikely to cite it."
		}
		add("Search", r.Search)
		add("AI search", aiSearch)
		add("AI training", r.Training)
		add("Sitemap", cmp.Or(words.Shorten(words.List(r.Sitemaps, 3), longestSummary), "robots.txt names none."))
	}
	switch {
	case s.Pages == nil:
		add("Pages", "Not checked: only robots.txt is watched.")
	case s.Pages.Unread == "" && s.Pages.Stake.Pages > 0 && s.Rules != nil:
		add("Pages", words.Number(s.Pages.Read)+" read; robots.txt blocks "+s.Pages.Stake.share()+".")
	default:
		add("Pages", cmp.Or(s.Pages.Unread, words.Number(s.Pages.Read)+" read."))
	}
	if !s.Checked.IsZero() {
		add("Checked", report.Stamp(s.Checked))
	}
	section := report.Section{Heading: heading, Note: s.Origin.String(), Grid: facts}
	for _, e := range s.Past {
		section.Cards = append(section.Cards, report.Card{
			Tone: e.Tone(), Label: cmp.Or(kindLabels[e.Kind], string(e.Kind)), Place: report.Stamp(e.Time),
			Text: e.Summary, Notes: e.notes(),
		})
	}
	if s.Cut {
		section.Items = []string{"Earlier events are not shown."}
	}
	return section
}

var rankTones = [...]report.Tone{
	report.Fine, report.Tone(report.Warning), report.Tone(report.Warning), report.Tone(report.Error),
}

func (c Concern) card() report.Card {
	card := report.Card{Tone: rankTones[c.rank()], Label: c.Label, Text: c.Summary, Notes: c.notes()}
	if c.Action != "" {
		card.Notes = append(card.Notes, report.Note{Label: "What to do", Lines: []string{c.Action}})
	}
	if !c.Time.IsZero() {
		card.Place = "since " + day(c.Time)
	}
	return card
}

// notes sort a change's lines by what they did, since its summary tells only of the worst.
func (e Event) notes() (notes []report.Note) {
	lines := e.linesByEffect()
	if e.Changes == nil {
		lines["Details"] = e.Details
	}
	if e.MoreChanges > 0 {
		lines["Not shown"] = []string{words.Count(e.MoreChanges, "more change")}
	}
	for _, label := range []string{"Blocked", "Opened", "Settings", "Details", "Not shown"} {
		notes = append(notes, report.Note{Label: label, Lines: lines[label]})
	}
	return append(notes, report.Note{Label: "Such as", Lines: e.Examples, Code: true})
}

func day(t time.Time) string { return t.UTC().Format("2 Jan 2006") }

// lowerFirst keeps the case of a path in a label.
func lowerFirst(label string) string { return strings.ToLower(label[:1]) + label[1:] }
