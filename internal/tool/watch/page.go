package watch

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/output/words"
)

// A standing is a site with its concerns, as a page shows it.
type standing struct {
	SiteStatus
	concerns []concern
}

// standings has the worst first.
func (r Report) standings() (all []standing) {
	for _, s := range r.Sites {
		all = append(all, standing{s, s.concerns(r.Time)})
	}
	slices.SortStableFunc(all, func(a, b standing) int { return b.rank() - a.rank() })
	return all
}

func (s standing) rank() int {
	if s.concerns == nil {
		return 0
	}
	return s.concerns[0].rank()
}

func (s standing) tone() report.Tone {
	if s.concerns == nil {
		return report.Fine
	}
	return report.Tone(s.concerns[0].severity)
}

// state claims no more than was looked at.
func (s standing) state() string {
	switch {
	case s.concerns != nil:
		return s.concerns[0].label
	case s.Staging:
		return "Hidden, as meant"
	case s.Pages != nil:
		return "Fine"
	case s.Answer == Absent:
		return "No robots.txt"
	}
	return "robots.txt is fine"
}

func (s SiteStatus) title() string {
	return cmp.Or(s.Name, strings.TrimPrefix(s.Origin.String(), "https://"))
}

// Page is the dashboard: the overview, and then a section for each site.
func (r Report) Page() report.Page {
	sites := r.standings()
	page := r.overview(sites)
	table := page.Sections[len(page.Sections)-1].Grid
	for i, s := range sites {
		table.Rows[i][0].Link = report.LinkTo(len(page.Sections))
		section := s.section()
		section.Cards = append(s.cards(true), section.Cards...) // the overview has the other concerns
		page.Sections = append(page.Sections, section)
	}
	return page
}

// overview ends with the table of the sites, in their order.
func (r Report) overview(sites []standing) report.Page {
	var names []string
	var cards []report.Card
	changed, withPages := 0, 0
	table := &report.Grid{Header: []string{"Site", "State", "Last change", "AI search", "AI training"}}
	for _, s := range sites {
		table.Rows = append(table.Rows, s.row())
		if s.concerns != nil && !s.concerns[0].guessed {
			names = append(names, s.title()+" ("+lowerFirst(s.state())+")")
		}
		for _, card := range s.cards(false) {
			card.Place = strings.TrimSuffix(s.title()+" · "+card.Place, " · ")
			cards = append(cards, card)
		}
		if len(s.Past.after(Changed, r.Time.AddDate(0, 0, -lateDays))) > 0 {
			changed++
		}
		if s.Pages != nil {
			withPages++
		}
	}
	page := report.Page{
		Title: "Search and AI access to " + words.Count(len(sites), "site"), Subtitle: report.Stamp(r.Time),
		Summary: "No site needs a look. " + scope(withPages, len(sites)), Tone: sites[0].tone(),
		Tiles: []report.Tile{
			report.Counted(len(sites), "Site", "Sites"),
			report.Counted(len(names), "Needs a look", "Need a look"),
			{Value: words.Number(changed), Label: "Changed robots.txt in " + words.Count(lateDays, "day")},
		},
	}
	if names != nil {
		page.Summary = "Look at " + words.List(names, 4) + "."
	} else if sites[0].concerns != nil {
		page.Summary = "Nothing new needs a look. Some paths are closed to search engines: see that this is meant."
	}
	if r.Unwatched != nil {
		page.Sections = []report.Section{{Heading: "Not watched", Items: r.Unwatched}}
		page.Tiles = append(page.Tiles, report.Counted(len(r.Unwatched), "Row not watched", "Rows not watched"))
		if names == nil {
			page.Summary, page.Tone = "", report.Tone(report.Warning)
		}
		page.Summary = strings.TrimSpace(page.Summary + " " + unwatchedEvent(r.Unwatched, r.Time).Summary)
	}
	if cards != nil {
		page.Sections = append(page.Sections, report.Section{Heading: "Needs a look", Cards: cards})
	}
	page.Sections = append(page.Sections,
		report.Section{Heading: "All sites", Note: scope(withPages, len(sites)), Grid: table})
	return page
}

// scope says what was checked.
func scope(withPages, sites int) string {
	switch withPages {
	case 0:
		return "Only robots.txt was checked."
	case sites:
		return "The check covers robots.txt, sitemaps and a sample of pages."
	}
	return "For " + words.Count(sites-withPages, "site") + ", only robots.txt was checked."
}

func (s standing) row() []report.Cell {
	search, training := "Not known", "Not known"
	if s.Rules != nil {
		search, training = s.Rules.AISearch.short(), s.Rules.AITraining.short()
	}
	return []report.Cell{
		{Text: s.title()}, {Text: s.state(), Tone: s.tone()}, {Text: s.Past.lastChange()},
		{Text: search}, {Text: training},
	}
}

// cards has the concerns that are guessed, or else those that are not.
func (s standing) cards(guessed bool) (cards []report.Card) {
	for _, c := range s.concerns {
		if c.guessed != guessed {
			continue
		}
		card := report.Card{
			Tone: report.Tone(c.severity), Label: c.label, Text: c.text,
			Notes: append(slices.Clone(c.notes), note("What to do", c.action)),
		}
		if !c.since.IsZero() {
			card.Place = "since " + day(c.since)
		}
		cards = append(cards, card)
	}
	return cards
}

// note has no lines, and so is not shown, if the text is empty.
func note(label, text string) report.Note {
	if text == "" {
		return report.Note{}
	}
	return report.Note{Label: label, Lines: []string{text}}
}

func day(t time.Time) string { return t.UTC().Format("2 Jan 2006") }

func minute(t time.Time) string { return t.UTC().Format("2 Jan 2006, 15:04 UTC") }

// lowerFirst keeps the case of a path in a label.
func lowerFirst(label string) string { return strings.ToLower(label[:1]) + label[1:] }
