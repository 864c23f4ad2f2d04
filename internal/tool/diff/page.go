package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/verdict/source"
)

// Page returns the result as a report on the files of these names.
func (r Result) Page(sources ...string) report.Page {
	page := report.Page{
		Title: "What the edit of " + subject(sources) + " changes", Subtitle: strings.Join(sources, " → "),
		Summary: r.Consequence() + " " + r.Action(), Tone: report.Tone(r.Advice.Severity), Tiles: r.tiles(),
	}
	if len(r.Edits) > 0 {
		section := report.Section{Heading: "Edits that block or allow URLs", Grid: r.grid(), Note: "The worst first."}
		if r.List == nil {
			section.Note += " Examples are invented from the rules, and need not be pages of the site."
		}
		page.Sections = append(page.Sections, section)
	}
	if len(r.Settings) > 0 {
		section := report.Section{Heading: "Other changes"}
		for _, s := range r.Settings {
			section.Items = append(section.Items, s.Headline)
		}
		page.Sections = append(page.Sections, section)
	}
	proof := report.Section{Heading: "What was checked"}
	items := append([]string{r.Summary(), r.compared(), r.Totals()}, r.Notes...)
	if r.List != nil {
		items = append(items, r.List.Doubts...)
	}
	for _, item := range items {
		if item != "" && item != r.Consequence() {
			proof.Items = append(proof.Items, item)
		}
	}
	if proof.Items != nil {
		page.Sections = append(page.Sections, proof)
	}
	if len(r.Edits)+len(r.Settings) > 0 {
		todo := strings.TrimSpace(r.Action() + " " + r.next())
		page.Sections = append(page.Sections, report.Section{Heading: "What to do", Items: []string{todo}})
	}
	return page
}

// subject names the file by its URL, which names the site, or else by the newest of its names.
func subject(sources []string) string {
	name := "robots.txt"
	for _, s := range sources {
		if s != source.Stdin && !weburl.IsWeb(name) {
			name = s
		}
	}
	return name
}

// compared tells a reader who did not see the command which crawlers it was limited to.
func (r Result) compared() string {
	if r.Scope.Everyone {
		return ""
	}
	return "Only these crawlers were compared: " + words.List(r.Scope.Crawlers, len(r.Scope.Crawlers)) + "."
}

func (r Result) tiles() []report.Tile {
	edits := func(allowed bool) (n int) {
		for _, edit := range r.Edits {
			if slices.ContainsFunc(edit.Effects, func(e *Effect) bool { return e.Allowed == allowed }) {
				n++
			}
		}
		return n
	}
	tiles := []report.Tile{
		report.Counted(edits(false), "Edit that blocks", "Edits that block"),
		report.Counted(edits(true), "Edit that allows", "Edits that allow"),
		report.Counted(len(r.Settings), "Other change", "Other changes"),
	}
	tiles[0].Tone = cmp.Or(report.Tone(r.Advice.Severity), report.Fine)
	if r.List != nil {
		listed := "Of " + words.Count(r.List.All.URLs, "listed URL")
		tiles = append(tiles, report.Counted(r.List.Changed.URLs, listed+" changes", listed+" change"))
	}
	return tiles
}

func (r Result) grid() *report.Grid {
	grid := &report.Grid{Header: []string{"Edit", "Effect", "Example"}}
	if r.List != nil {
		grid.Header = []string{"Edit", "Effect", "In the list", "URLs"}
	}
	for _, edit := range r.Edits {
		for _, e := range edit.Effects {
			row := []report.Cell{{Text: edit.Text}, {Text: e.Headline, Tone: report.Tone(r.severity(e))}}
			urls := report.Cell{Text: e.Example, Code: true}
			if r.List != nil {
				row, urls.Text = append(row, report.Cell{Text: r.Hits(e)}), e.Example+" (invented example)"
			}
			if e.Listed.URLs > 0 {
				urls.Text, urls.Lines = e.Listed.Examples[0], e.Listed.Examples[1:]
			}
			grid.Rows = append(grid.Rows, append(row, urls))
		}
	}
	return grid
}
