package logs

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/output/words"
)

const (
	bad     = report.Tone(report.Error)
	notable = report.Tone(report.Warning)
	faint   = report.Tone(report.Hint)
)

const timeLayout = "2006-01-02 15:04"

// Page lays the result out for people, with at most rows rows in a table.
func (r *Result) Page(rows int) report.Page {
	shares := "%s by crawlers, %s by browsers and other clients."
	if r.Narrowed {
		shares = "%s by the crawlers asked about, %s by others."
	}
	tone := r.findings()[0].tone
	page := report.Page{
		Title: "Who came, and who obeyed " + r.File, Tone: tone, Tiles: r.tiles(tone), Contents: true,
		Subtitle: fmt.Sprintf("%s, %s UTC: "+shares, words.Count(r.Requests, "request"), period(r.First, r.Last),
			words.Number(r.Total.Requests), words.Number(r.Requests-r.Total.Requests)),
		Summary: strings.TrimSpace(r.Verdict() + " " + r.Action()),
	}
	if r.Site != "" {
		page.Title = "Who came to " + r.Site + ", and who obeyed"
	}
	if r.Formats != nil {
		page.Subtitle += " Read as " + words.List(r.Formats, 5) + "."
	}
	sections := []report.Section{r.harms(), {Heading: "Bear in mind", Items: slices.Concat(r.ReadProblems, r.Caveats)}}
	if len(r.Crawlers) > 0 {
		timeline, strips := r.charts()
		drafted := r.breaches("What "+r.Draft+" would block", func(c Crawler) Breaches { return c.DraftRules })
		blocked := r.breaches("Requests for blocked URLs", func(c Crawler) Breaches { return c.Rules })
		blocked.Items = r.enforcement()
		sections = append(sections, timeline, r.crawlers(), strips, drafted, blocked, r.costs(), r.rules())
	}
	for _, s := range sections {
		if s.Grid != nil && len(s.Grid.Rows) > rows {
			s.Items = slices.Insert(s.Items, 0, words.Number(len(s.Grid.Rows)-rows)+" more not shown: --all lists them")
			s.Grid.Rows = s.Grid.Rows[:rows]
		}
		if s.Grid != nil && s.Grid.Rows != nil || s.Grid == nil && (s.Items != nil || s.Note != "") {
			page.Sections = append(page.Sections, s)
		}
	}
	return page
}

func (r *Result) tiles(summary report.Tone) []report.Tile {
	var tiles []report.Tile
	// A count of none is good news only beside the all-clear: nobody breaks a file that nobody gets.
	add := func(shown bool, n int, label string, tone report.Tone) {
		if n == 0 && summary == "" {
			tone = report.Fine
		} else if n == 0 {
			tone = ""
		}
		if shown {
			tiles = append(tiles, report.Tile{Value: words.Number(n), Label: label, Tone: tone})
		}
	}
	keptOut, total := len(r.KeptOut()), r.Total
	add(keptOut == 1, keptOut, "search crawler kept out", bad)
	add(keptOut > 1, keptOut, "search crawlers kept out", bad)
	tiles = append(tiles,
		report.Counted(len(r.names(func(c Crawler) bool { return !c.Impostor })), "crawler", "crawlers"),
		report.Counted(total.Requests, "crawler request", "crawler requests"))
	add(true, len(r.Offenders()), "broke the file", bad)
	add(true, total.Blocked, "for blocked URLs", notable)
	add(true, total.TooFast, "too fast", notable)
	add(total.Refused > 0, total.Refused, "blocked and refused", report.Fine)
	add(total.Forged > 0, total.Forged, "by impostors", notable)
	add(total.DraftBlocked > 0, total.DraftBlocked, "blocked by the draft", "")
	return tiles
}

func table(heading string, columns ...string) report.Section {
	return report.Section{Heading: heading, Grid: &report.Grid{Header: columns}}
}

func addRow(to report.Section, cells ...report.Cell) { to.Grid.Rows = append(to.Grid.Rows, cells) }

func text(s string) report.Cell { return report.Cell{Text: s} }

func code(rule string) report.Cell { return report.Cell{Text: words.Shorten(rule, 200), Code: true} }

func number(n int, tone report.Tone) report.Cell {
	if n == 0 {
		tone = faint
	}
	return report.Cell{Text: words.Number(n), Number: true, Tone: tone}
}

// An owned is one of a crawler's harms or breaches.
type owned[T any] struct {
	by   *Crawler
	item T
}

// gather lists the items of all crawlers in one order.
func gather[T any, List ~[]T](crawlers []Crawler, of func(Crawler) List, order func(a, b T) int) (all []owned[T]) {
	for i, c := range crawlers {
		for _, item := range of(c) {
			all = append(all, owned[T]{&crawlers[i], item})
		}
	}
	slices.SortStableFunc(all, func(a, b owned[T]) int { return order(a.item, b.item) })
	return all
}

var courseWords = map[Course]string{ongoing: "no recovery logged", intermittent: "on and off", ended: "recovered"}

func (r *Result) harms() report.Section {
	s := table("Where the server kept crawlers out",
		"Crawler", "What happened", "Status", "Requests", "When (UTC)", "Examples")
	for _, each := range gather(r.Crawlers, func(c Crawler) Harms { return c.Harms }, worstFirst) {
		h, told := each.item, harmWords[each.item.Kind]
		what := report.Cell{Text: told.what, Tone: notable}
		if h.Grave {
			what.Tone = bad
		}
		if r.SeveralHosts && h.Host != "" {
			what.Text += " at " + h.Host
		}
		addRow(s, text(each.by.Agent), what, text(h.Statuses.codes()), number(h.Requests, ""),
			text(period(h.First, h.Last)+", "+courseWords[h.Course]), report.Cell{Lines: h.Examples, Code: true})
		if advice := told.why + " " + words.Capital(told.remedy); !slices.Contains(s.Items, advice) {
			s.Items = append(s.Items, advice)
		}
		if h.Kind == pagesRefused && each.by.Verified == 0 {
			s.Note = "Before you lift a rule, make sure that these were no impostors: --verify or --ranges tells."
		}
	}
	return s
}

func (r *Result) crawlers() report.Section {
	s := table("Crawlers", "Crawler", "Class", "Requests", "robots.txt status", "Blocked", "Too fast", "Notes")
	// Offenders come first, as a long table is cut short.
	for _, broke := range []bool{true, false} {
		for _, c := range r.Crawlers {
			if c.inBreach() == broke {
				addRow(s, c.row()...)
			}
		}
	}
	return s
}

func (c Crawler) row() []report.Cell {
	ruleTone, paceTone := notable, notable
	if c.Broke {
		ruleTone = bad
	}
	if c.Broke && !c.IgnoresCrawlDelay {
		paceTone = bad
	}
	statuses := text(c.RobotsStatuses.String())
	if c.RobotsFetches == 0 {
		statuses = report.Cell{Text: "not asked", Tone: faint}
	} else if len(c.RobotsStatuses) == 1 && c.RobotsFetches > 1 {
		statuses.Text += " ×" + words.Number(c.RobotsFetches)
	}
	for status := range c.RobotsStatuses {
		if status >= 400 {
			statuses.Tone = notable
		}
	}
	return []report.Cell{
		text(c.Agent), text(string(c.Class)), number(c.Requests, ""), statuses,
		number(c.Blocked, ruleTone), number(c.TooFast, paceTone), text(c.notes()),
	}
}

func (r *Result) breaches(heading string, of func(Crawler) Breaches) report.Section {
	s := table(heading, "Crawler", "Requests", "Served", "Refused", "Line", "Rule", "Examples", "When (UTC)")
	for _, each := range gather(r.Crawlers, of, func(a, b Breach) int { return b.Requests - a.Requests }) {
		b, name, line := each.item, each.by.Agent, strconv.Itoa(each.item.Line)
		if each.by.isDoubted() {
			name += " (unverified)"
		}
		if b.File != r.File && b.File != r.Draft {
			line = b.File + ":" + line
		}
		addRow(s, text(name), number(b.Requests, ""), number(b.Served, notable), number(b.Refused, ""),
			report.Cell{Text: line, Number: true}, code(b.Rule), report.Cell{Lines: b.Examples, Code: true},
			text(period(b.First, b.Last)))
	}
	return s
}

func (r *Result) costs() report.Section {
	const mostAddresses = 3
	s := table("What each crawler cost", "Crawler", "Requests", "Sent", "Statuses", "Busiest addresses")
	for _, c := range r.Crawlers {
		addresses := c.Addresses[:min(len(c.Addresses), mostAddresses)].String()
		if strings.Contains(addresses, "+") {
			s.Note = "A count with + may be higher: the crawler has too many addresses to count them all."
		}
		addRow(s, text(c.Agent), number(c.Requests, ""), report.Cell{Text: size(c.Bytes), Number: true},
			text(c.Statuses.String()), text(addresses))
	}
	return s
}

func (r *Result) rules() report.Section {
	s := table("Hits on each rule of "+r.File, "Line", "Rule", "Hits")
	mostHitsFirst := func(a, b Rule) int { return b.Hits - a.Hits }
	for _, rule := range slices.SortedStableFunc(slices.Values(r.Rules), mostHitsFirst) {
		addRow(s, report.Cell{Text: strconv.Itoa(rule.Line), Number: true}, code(rule.Text), number(rule.Hits, ""))
		if rule.Hits == 0 {
			s.Note = "A Disallow that every crawler obeys gets no hits, and is still needed."
		}
	}
	return s
}
