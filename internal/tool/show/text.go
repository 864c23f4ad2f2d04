package show

import (
	"cmp"
	"slices"
	"strings"

	"github.com/robots/robots/internal/engine/catalogue"
	"github.com/robots/robots/internal/output/render"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/verdict"
	"github.com/robots/robots/internal/verdict/crawlers"
)

// Print lays the result out for a terminal.
func (r Result) Print(out *render.Printer) {
	const mostNamed = 4
	if r.Overview != nil {
		for _, sentence := range r.Overview.Sentences() {
			out.Printf("%s\n", sentence)
		}
		out.Printf("\n")
		out.Table("", gridOf(r.Overview.briefRows(), mostNamed).Text()[1:])
		out.Printf("\n")
	}
	for v := range r.Views {
		out.Printf("%v: %v\n", report.Strong(crawlers.Heading(v.Crawlers)), v.state().Styled())
		out.Printf("%s\n", v.Group)
		var rules [][]any
		for _, rule := range v.Rules {
			rules = append(rules, []any{rule.Line, rule.Text})
		}
		out.Table("  ", rules)
		out.Table("", settingRows(v.Settings))
		out.Printf("\n")
	}
	if r.Overview == nil {
		out.Table("", settingRows(r.Sitewide))
		return
	}
	const mostSettings = 4
	shown := r.Sitewide[:min(len(r.Sitewide), mostSettings)]
	rows := settingRows(shown)
	if left := len(r.Sitewide) - len(shown); left > 0 {
		rows = append(rows, []any{"", "and " + words.Number(left) + " more"})
	}
	if rows != nil {
		out.Table("", rows)
		out.Printf("\n")
	}
	out.Printf("%s\n", r.Overview.next())
}

// briefRows leaves to the last row the lesser classes' crawlers that fare as any unnamed crawler does.
func (o *Overview) briefRows() []ClassRow {
	last := o.Rows[len(o.Rows)-1]
	return slices.DeleteFunc(slices.Clone(o.Rows), func(row ClassRow) bool {
		isLesser := row.Class != catalogue.Search && row.Class != catalogue.AITraining && row.Class != unnamed
		row.Class = unnamed
		return isLesser && row.gist() == last.gist()
	})
}

func settingRows(settings []verdict.Setting) (rows [][]any) {
	for _, s := range settings {
		rows = append(rows, []any{report.Faint(strings.ToLower(s.Key)), s.Value})
	}
	return rows
}

// gridOf names at most so many crawlers in a row.
func gridOf(rows []ClassRow, most int) *report.Grid {
	grid := &report.Grid{Header: []string{"Kind of crawler", "Access", "For"}}
	for i, row := range rows {
		class, who := cmp.Or(classWords[row.Class], string(row.Class)), words.List(row.Agents, most)
		if i > 0 && rows[i-1].Class == row.Class {
			class = ""
		}
		if row.Class == unnamed {
			who = "any other crawler"
		}
		grid.Rows = append(grid.Rows, []report.Cell{{Text: class}, row.state(), {Text: who}})
	}
	return grid
}
