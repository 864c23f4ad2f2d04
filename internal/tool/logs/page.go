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
	good    = report.Tone("good")
)

const timeLayout = "2006-01-02 15:04"

// PageWithCaveats is Page for a reader who will not see the warnings.
func (r *Result) PageWithCaveats(rows int) report.Page {
	page := r.Page(rows)
	caveats := slices.Concat(r.ReadProblems, r.Caveats())
	if caveats == nil {
		return page
	}
	at := 0
	if r.KeptOut() != nil {
		at = 1 // after the harm itself
	}
	page.Sections = slices.Insert(page.Sections, at, report.Section{Heading: "Bear in mind", Items: caveats})
	return page
}

// Page lays the result out for people, with at most rows rows in a table.
func (r *Result) Page(rows int) report.Page {
	shares := "%s by crawlers, %s by browsers and other clients."
	if r.Narrowed {
		shares = "%s by the crawlers asked about, %s by others."
	}
	page := report.Page{
		Title: r.title(), Tone: r.tone(),
		Subtitle: fmt.Sprintf("%s from %s to %s UTC: "+shares, words.Count(r.Requests, "request"),
			r.First.Format(timeLayout), r.Last.Format(timeLayout), words.Number(r.Total.Requests),
			words.Number(r.Requests-r.Total.Requests)),
		Summary: strings.TrimSpace(r.Verdict() + " " + r.Action()),
		Tiles:   r.tiles(), Contents: true,
	}
	if r.Formats != nil {
		page.Subtitle += " Read as " + words.List(r.Formats, 5) + "."
	}
	if len(r.Crawlers) == 0 {
		return page
	}
	timeline, spans := r.charts()
	page.Sections = []report.Section{r.harms(), timeline, r.crawlers(), spans}
	if r.Draft != "" {
		drafted := r.breaches("What "+r.Draft+" would block", false, func(c Crawler) Breaches { return c.DraftRules })
		page.Sections = append(page.Sections, drafted)
	}
	blocked := r.breaches("Requests for blocked URLs", true, func(c Crawler) Breaches { return c.Rules })
	blocked.Items = r.enforcement()
	page.Sections = append(page.Sections, blocked, r.costs())
	page.Sections = slices.DeleteFunc(append(page.Sections, r.rules()...), func(s report.Section) bool {
		return s.Grid != nil && s.Grid.Rows == nil
	})
	for i := range page.Sections {
		if s := &page.Sections[i]; s.Grid != nil && len(s.Grid.Rows) > rows {
			s.Items = slices.Insert(s.Items, 0, words.Number(len(s.Grid.Rows)-rows)+" more not shown: --all lists them")
			s.Grid.Rows = s.Grid.Rows[:rows]
		}
	}
	return page
}

func (r *Result) title() string {
	if r.Site == "" {
		return "Who came, and who obeyed " + r.File
	}
	return "Who came to " + r.Site + ", and who obeyed"
}

func (r *Result) tone() report.Tone {
	switch {
	case r.KeptOut() != nil || r.Offenders() != nil:
		return bad
	case r.isUncertain():
		return notable
	}
	return ""
}

func (r *Result) tiles() []report.Tile {
	// Nobody breaks a file that nobody gets, and that is no good news.
	none := good
	if r.KeptOut() != nil || r.isUncertain() {
		none = ""
	}
	tile := func(n int, label string, tone report.Tone) report.Tile {
		if n == 0 && tone != "" {
			tone = none
		}
		return report.Tile{Value: words.Number(n), Label: label, Tone: tone}
	}
	crawlers, forged := 0, 0
	for _, c := range r.Crawlers {
		if c.Impostor {
			forged += c.Requests
		} else {
			crawlers++
		}
	}
	tiles := []report.Tile{
		report.Counted(crawlers, "crawler", "crawlers"),
		report.Counted(r.Total.Requests, "crawler request", "crawler requests"),
		tile(len(r.Offenders()), "broke the file", bad),
		tile(r.Total.Blocked, "for blocked URLs", notable),
		tile(r.Total.TooFast, "too fast", notable),
	}
	if r.Total.Refused > 0 {
		tiles = append(tiles, tile(r.Total.Refused, "blocked and refused", good))
	}
	if kept := len(r.KeptOut()); kept > 0 {
		tiles = slices.Insert(tiles, 0, report.Counted(kept, "search crawler kept out", "search crawlers kept out"))
		tiles[0].Tone = bad
	}
	if forged > 0 {
		tiles = append(tiles, tile(forged, "by impostors", notable))
	}
	if r.Draft != "" {
		tiles = append(tiles, tile(r.Total.DraftBlocked, "blocked by the draft", ""))
	}
	return tiles
}

func number(n int, tone report.Tone) report.Cell {
	if n == 0 {
		tone = faint
	}
	return report.Cell{Text: words.Number(n), Number: true, Tone: tone}
}

func (r *Result) crawlers() report.Section {
	grid := &report.Grid{
		Header: []string{"Crawler", "Class", "Requests", "robots.txt status", "Blocked", "Too fast", "Notes"},
	}
	// Offenders come first, as a long table is cut short.
	for _, broke := range []bool{true, false} {
		for _, c := range r.Crawlers {
			if c.inBreach() == broke {
				grid.Rows = append(grid.Rows, c.row())
			}
		}
	}
	return report.Section{Heading: "Crawlers", Grid: grid}
}

func (c Crawler) row() []report.Cell {
	ruleTone, paceTone := notable, notable
	if c.Broke {
		ruleTone = bad
	}
	if c.Broke && !c.IgnoresCrawlDelay {
		paceTone = bad
	}
	statuses := report.Cell{Text: c.RobotsStatuses.String()}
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
		{Text: c.Agent}, {Text: string(c.Class)}, number(c.Requests, ""), statuses,
		number(c.Blocked, ruleTone), number(c.TooFast, paceTone), {Text: c.notes()},
	}
}

func (r *Result) breaches(heading string, withFate bool, of func(Crawler) Breaches) report.Section {
	type entry struct {
		agent string
		Breach
	}
	var entries []entry
	for _, c := range r.Crawlers {
		if withFate && c.isDoubted() {
			c.Agent += " (unverified)"
		}
		for _, b := range of(c) {
			entries = append(entries, entry{c.Agent, b})
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return b.Requests - a.Requests })
	grid := &report.Grid{Header: []string{"Crawler", "Requests", "Line", "Rule", "Examples"}}
	if withFate {
		grid.Header = slices.Insert(grid.Header, 2, "Served", "Refused")
		grid.Header = append(grid.Header, "When (UTC)")
	}
	for _, e := range entries {
		line := strconv.Itoa(e.Line)
		if e.File != r.File && e.File != r.Draft {
			line = e.File + ":" + line
		}
		row := []report.Cell{
			{Text: e.agent}, number(e.Requests, ""), {Text: line, Number: true}, code(e.Rule),
			{Lines: e.Examples, Code: true},
		}
		if withFate {
			row = slices.Insert(row, 2, number(e.Served, bad), number(e.Refused, good))
			row = append(row, report.Cell{Text: period(e.First, e.Last)})
		}
		grid.Rows = append(grid.Rows, row)
	}
	return report.Section{Heading: heading, Grid: grid}
}

func (r *Result) costs() report.Section {
	const mostAddresses = 3
	section := report.Section{
		Heading: "What each crawler cost",
		Grid:    &report.Grid{Header: []string{"Crawler", "Requests", "Sent", "Statuses", "Busiest addresses"}},
	}
	for _, c := range r.Crawlers {
		addresses := c.Addresses[:min(len(c.Addresses), mostAddresses)]
		if slices.ContainsFunc(addresses, func(a Address) bool { return a.AtMost > a.Requests }) {
			section.Note = "A count with + may be higher: the crawler has too many addresses to count them all."
		}
		section.Grid.Rows = append(section.Grid.Rows, []report.Cell{
			{Text: c.Agent}, number(c.Requests, ""), {Text: size(c.Bytes), Number: true},
			{Text: c.Statuses.String()}, {Text: addresses.String()},
		})
	}
	return section
}

func code(rule string) report.Cell { return report.Cell{Text: words.Shorten(rule, 200), Code: true} }

func (r *Result) rules() []report.Section {
	hit, idle := &report.Grid{Header: []string{"Line", "Rule", "Hits"}}, &report.Grid{Header: []string{"Line", "Rule"}}
	mostHitsFirst := func(a, b Rule) int { return b.Hits - a.Hits }
	for _, rule := range slices.SortedStableFunc(slices.Values(r.Rules), mostHitsFirst) {
		row := []report.Cell{{Text: strconv.Itoa(rule.Line), Number: true}, code(rule.Text)}
		if rule.Hits > 0 {
			hit.Rows = append(hit.Rows, append(row, number(rule.Hits, "")))
		} else {
			idle.Rows = append(idle.Rows, row)
		}
	}
	return []report.Section{
		{Heading: "Hits on each rule of " + r.File, Grid: hit},
		{
			Heading: "Rules that nothing hit",
			Note:    "A Disallow that every crawler obeys gets no hits, and is still needed.", Grid: idle,
		},
	}
}

func (r *Result) harms() report.Section {
	type suffered struct {
		by Crawler
		Harm
	}
	var all []suffered
	for _, c := range r.Crawlers {
		for _, h := range c.Harms {
			all = append(all, suffered{c, h})
		}
	}
	slices.SortStableFunc(all, func(a, b suffered) int { return worstFirst(a.Harm, b.Harm) })
	grid := &report.Grid{Header: []string{"Crawler", "What happened", "Status", "Requests", "When (UTC)", "Examples"}}
	var remedies []string
	unverified := false
	for _, h := range all {
		what := report.Cell{Text: harmWords[h.Kind].name, Tone: notable}
		if h.Grave {
			what.Tone = bad
		}
		if r.SeveralHosts && h.Host != "" {
			what.Text += " at " + h.Host
		}
		when := fmt.Sprintf("%s to %s, %s", h.First.Format(timeLayout), h.Last.Format(timeLayout),
			courseWords[h.Course])
		grid.Rows = append(grid.Rows, []report.Cell{
			{Text: h.by.Agent}, what, {Text: h.Statuses.codes()}, number(h.Requests, ""), {Text: when},
			{Lines: h.Examples, Code: true},
		})
		remedy := harmWords[h.Kind].why + " " + words.Capital(stepWords[Step(h.Kind)])
		if !slices.Contains(remedies, remedy) {
			remedies = append(remedies, remedy)
		}
		unverified = unverified || h.Kind == pagesRefused && h.by.Verified == 0
	}
	if unverified {
		remedies = append(remedies,
			"Before you lift a rule, make sure that these were no impostors: --verify or --ranges tells.")
	}
	return report.Section{Heading: "Where the server kept crawlers out", Grid: grid, Items: remedies}
}
