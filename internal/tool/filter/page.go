package filter

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/index"
)

// Page gives a result that has a manifest to an auditor. Like the manifest, it is the same whenever it is made.
func (r Result) Page() report.Page {
	m := r.Manifest
	page := report.Page{
		Title: "A data set, filtered by robots.txt", Subtitle: m.Question.sentence(), Summary: r.Sentence(),
	}
	if cautions := r.cautions(); cautions != nil {
		page.Tone = report.Tone(report.Warning)
		page.Sections = append(page.Sections, report.Section{Heading: "Cautions", Items: cautions})
	}
	page.Sections = append(page.Sections, r.losses(len(r.Agents))...)
	page.Sections = append(page.Sections, r.basisSection(),
		report.Section{Heading: "What was not looked at", Items: m.NotLookedAt},
		m.section(), fileSection("Inputs", m.Inputs), fileSection("Outputs", m.Outputs))
	if len(m.PassedOver) > 0 {
		page.Sections = append(page.Sections, report.Section{Heading: "Files taken for no shards", Items: m.PassedOver})
	}
	return page
}

func (r Result) cautions() (cautions []string) {
	if r.Shards != nil {
		for _, failure := range r.Shards.Failed {
			cautions = append(cautions, failure.Path+" was not filtered, and is in no count: "+failure.Error)
		}
	}
	if r.KeptUnknown && r.Unknown > 0 {
		cautions = append(cautions, "Kept without a judgement: "+words.Count(r.Unknown, "record"))
	}
	return append(cautions, r.Warnings()...)
}

func (q Question) sentence() string {
	text := "For " + words.List(q.Agents, 5)
	if len(q.Purposes) > 0 {
		var names []string
		for _, purpose := range q.Purposes {
			names = append(names, string(purpose))
		}
		text += ", for use in " + words.List(names, len(names))
	}
	switch {
	case q.TimeField != "":
		return text + ", by what each site said at the record's own time"
	case q.At != nil:
		return text + ", by what each site said as of " + words.Time(*q.At)
	}
	return text + ", by the latest that the archive has of each site"
}

// shares starts a table whose rows come from shareRow.
func (r Result) shares(heading, counted string) *report.Grid {
	grid := &report.Grid{Header: []string{heading, counted, "Share"}}
	if r.Weights != nil {
		grid.Header = append(grid.Header, r.Weights.Field, "Share")
	}
	return grid
}

func (r Result) shareRow(grid *report.Grid, label string, count int64, weight float64) {
	row := []report.Cell{{Text: label}, number(words.Number(count)), number(words.Percent(count, r.Records))}
	if r.Weights != nil {
		row = append(row, number(weightWords(weight)), number(r.Weights.share(weight)))
	}
	grid.Rows = append(grid.Rows, row)
}

func number(text string) report.Cell { return report.Cell{Text: text, Number: true} }

// weights has empty sums if no field was summed.
func (r Result) weights() *Weights { return cmp.Or(r.Weights, &Weights{}) }

// losses has a table for crawlers, reasons and sites, unless nothing was rejected. A row names so many crawlers.
func (r Result) losses(mostNames int) []report.Section {
	if r.Rejected == 0 {
		return nil
	}
	byCrawler, byReason := r.shares("Crawler", "Rejected"), r.shares("Reason", "Rejected")
	bySite, weights := r.shares("Site", "Rejected"), r.weights()
	agents := slices.Clone(r.Agents)
	slices.SortStableFunc(agents, func(a, b string) int { return cmp.Compare(r.ByAgent[b], r.ByAgent[a]) })
	loss := func(agent string) string { return fmt.Sprint(r.ByAgent[agent], weights.ByAgent[agent]) }
	for _, alike := range crawlers.FoldBy(agents, loss) {
		r.shareRow(byCrawler, words.List(alike, mostNames), r.ByAgent[alike[0]], weights.ByAgent[alike[0]])
	}
	for _, reason := range reasons {
		if n := r.ByReason[reason]; n > 0 {
			r.shareRow(byReason, reasonWords[reason], n, weights.ByReason[reason])
		}
	}
	for _, loss := range r.TopOrigins {
		r.shareRow(bySite, loss.Origin, loss.Rejected, loss.Weight)
	}
	siteNote := "Those that lost most records."
	if r.Approximate {
		siteNote += " So many sites had losses that these figures are lower bounds."
	}
	return []report.Section{
		{Heading: "Losses by crawler", Grid: byCrawler, Note: "A record counts for each crawler that may not have it."},
		{Heading: "Losses by reason", Grid: byReason, Note: "A record counts once, for the first such crawler."},
		{Heading: "Losses by site", Grid: bySite, Note: siteNote},
	}
}

var basisWords = map[index.Basis]string{
	index.Own:     "Own: the site's latest answer",
	index.Earlier: "Earlier: its last file, before an outage or a firewall",
	index.Twin:    "Twin: the same site under the other scheme, or with or without www",
	index.None:    "None: the archive has nothing usable",
}

func (r Result) basisSection() report.Section {
	grid := r.shares("Basis", "Records")
	for _, basis := range index.Bases {
		r.shareRow(grid, basisWords[basis], r.ByBasis[basis.String()], r.weights().ByBasis[basis.String()])
	}
	return report.Section{Heading: "What the records were judged by", Grid: grid}
}

func (m *Manifest) section() report.Section {
	grid := &report.Grid{Header: []string{"Part", "Was"}}
	add := func(part string, lines ...string) {
		grid.Rows = append(grid.Rows, []report.Cell{{Text: part}, {Lines: lines, Code: true}})
	}
	add("Version", m.Version)
	add("Command", "robots "+shellWords(m.Command))
	add("Crawlers", strings.Join(m.Question.Crawlers, ", "))
	add("Archive", m.Archive.Path+", "+words.Count(m.Archive.Observations, "observation"), m.Archive.SHA256)
	add("Catalogue", words.Count(m.Catalogue.Crawlers, "crawler"), m.Catalogue.SHA256)
	const note = "This version and command, on the same inputs and archive, give the same digests. " +
		"Those of the archive and the catalogue are of their content, not of a file."
	return report.Section{Heading: "Manifest", Note: note, Grid: grid}
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

func shellWords(args []string) string {
	quoted := slices.Clone(args)
	for i, arg := range args {
		if !plainWord.MatchString(arg) {
			quoted[i] = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

func fileSection(heading string, files []File) report.Section {
	grid := &report.Grid{Header: []string{"File", "Bytes", "SHA-256"}}
	for _, f := range files {
		row := []report.Cell{{Text: f.Path}, number(words.Number(f.Bytes)), {Text: f.SHA256, Code: true}}
		grid.Rows = append(grid.Rows, row)
	}
	return report.Section{Heading: heading, Grid: grid}
}

// weightWords drops the fraction of a large sum.
func weightWords(weight float64) string {
	if weight < 1000 || weight > heaviest {
		return fmt.Sprintf("%.4g", weight)
	}
	return words.Number(int64(math.Round(weight)))
}

func (w *Weights) share(weight float64) string {
	const whole = 1e15
	if w.Records == 0 {
		return words.Percent(0, 1)
	}
	return words.Percent(int64(weight/w.Records*whole), whole)
}
