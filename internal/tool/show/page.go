package show

import (
	"strconv"
	"strings"
	"time"

	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/verdict"
	"github.com/robots/robots/internal/verdict/crawlers"
)

// Page returns as a report a result in the Full form.
func (r Result) Page(at time.Time) report.Page {
	const mostNamed, mostViews = 12, 50
	page := report.Page{
		Title: "What " + r.Name + " does to crawlers", Subtitle: report.Stamp(at),
		Summary: strings.Join(r.Overview.Sentences(), " "),
	}
	add := func(s report.Section) { page.Sections = append(page.Sections, s) }
	if r.Provenance != "" {
		page.Subtitle = "From an archive, " + r.Provenance + " · " + page.Subtitle
	}
	todo := []string{r.Overview.next()}
	if stake := r.Overview.Stake; stake != nil {
		page.Tone, todo = stake.tone(), []string{stake.action(), r.Overview.next()}
	}
	if r.Warnings != nil {
		add(report.Section{Heading: "Take care", Items: r.Warnings})
	}
	add(report.Section{Heading: "By class of crawler", Grid: gridOf(r.Overview.Rows, mostNamed)})
	shown := 0
	for v := range r.Views {
		if shown == mostViews {
			left := words.Count(r.ViewCount-shown, "more group")
			add(report.Section{Heading: "Not shown", Note: "The rules of " + left + "."})
			break
		}
		shown++
		add(report.Section{
			Heading: crawlers.Phrase(crawlers.Labels(v.Crawlers)) + ": " + v.state().Text,
			Note:    v.Group, Grid: ruleGrid(v.Rules), Items: items(v.Settings),
		})
	}
	if r.Sitewide != nil {
		add(report.Section{Heading: "For all crawlers", Items: items(r.Sitewide)})
	}
	add(report.Section{Heading: "What to do", Items: todo})
	return page
}

func ruleGrid(rules []Rule) *report.Grid {
	if rules == nil {
		return nil
	}
	grid := &report.Grid{Header: []string{"Line", "Rule"}}
	for _, rule := range rules {
		line := report.Cell{Text: strconv.Itoa(rule.Line), Number: true}
		grid.Rows = append(grid.Rows, []report.Cell{line, {Text: rule.Text, Code: true}})
	}
	return grid
}

func items(settings []verdict.Setting) (lines []string) {
	for _, s := range settings {
		lines = append(lines, s.Key+": "+s.Value)
	}
	return lines
}
