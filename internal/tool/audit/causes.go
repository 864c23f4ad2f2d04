package audit

import (
	"cmp"
	"strings"

	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/tool/lint"
	"github.com/robots/robots/internal/verdict/harm"
)

// mostCauses is how many of one check are told apart, unless every URL was asked for.
const mostCauses = 25

// A cause is one thing to fix, however many URLs show it. Equal causes fold.
type cause struct {
	check *lint.Check
	// severity is set only where it is not the check's own.
	severity report.Severity
	// file, line and column are where to fix it. doc is the file, if it is a robots.txt.
	file         string
	line, column int
	doc          *syntax.Document
	// noun is what its URLs are, such as "listed page".
	noun string
	// message starts with the consequence. In it {n} stands for the count and noun, and {who}
	// for the crawlers that a line blocks. Both come before any text of the site's.
	message, remedy string
	// headline is for a client, where message is long.
	headline string
	who      harm.Audience
	// extent is left out where the URLs are pages that search loses: their share then decides.
	extent harm.Extent
	// replaces names a check of lint that tells of the same fault, on the same line.
	replaces string
}

// A tally is a cause, and the URLs that have shown it.
type tally struct {
	cause
	report.Finding
	known map[string]bool
	// users has the pages that use one of the URLs.
	users   map[string]bool
	hasHome bool
}

type causes struct {
	disabled map[*lint.Check]bool
	// most is how many URLs each keeps, or 0 for all.
	most     int
	home     string
	order    []*tally
	byCause  map[cause]*tally
	perCheck map[*lint.Check]int
}

func (cs *causes) tallyOf(c cause) *tally {
	if cs.byCause == nil {
		cs.byCause, cs.perCheck = map[cause]*tally{}, map[*lint.Check]int{}
	}
	if cs.byCause[c] == nil && cs.most > 0 && cs.perCheck[c.check] >= mostCauses {
		c = cause{
			check: c.check, severity: c.severity, file: "the site", noun: "more URL", extent: harm.Corner,
			message: "the same goes for {n}, from other causes", remedy: "add --examples 0 to see each",
		}
	}
	if cs.byCause[c] == nil {
		t := &tally{cause: c, known: map[string]bool{}, users: map[string]bool{}}
		t.Line, t.Column, t.Message = c.line, c.column, c.message
		cs.byCause[c], cs.order = t, append(cs.order, t)
		cs.perCheck[c.check]++
	}
	return cs.byCause[c]
}

func (cs *causes) hasRoom(urls []string) bool { return cs.most == 0 || len(urls) < cs.most }

// add notes one more URL that shows a cause.
func (cs *causes) add(c cause, url string) *tally {
	t := cs.tallyOf(c)
	t.Count++
	t.hasHome = t.hasHome || url == cs.home
	if cs.hasRoom(t.Examples) && !t.known[url] {
		t.Examples, t.known[url] = append(t.Examples, url), true
	}
	return t
}

// addUse is add for a URL that many pages may use.
func (cs *causes) addUse(c cause, url, page string) {
	t := cs.tallyOf(c)
	if !t.known[url] {
		cs.add(c, url)
		t.known[url] = true
	}
	if !t.users[page] {
		t.users[page] = true
		t.PageCount++
		if cs.hasRoom(t.Pages) {
			t.Pages = append(t.Pages, page)
		}
	}
}

// finding needs how many pages the cause was looked for in.
func (t *tally) finding(pages int) report.Finding {
	f := t.Finding
	f.File, f.Check, f.Remedy, f.URL = t.file, t.check.Name, t.remedy, f.Examples[0]
	if t.line > 0 && t.doc != nil {
		f.Column, f.Excerpt.Marked = 1, t.doc.Slice(t.doc.Content(t.line))
	}
	f.Headline = t.headline
	if t.noun != "" {
		n := t.subject()
		f.Message, f.Headline = strings.Replace(f.Message, "{n}", n, 1), strings.Replace(f.Headline, "{n}", n, 1)
	}
	count := countOf(cmp.Or(t.PageCount, t.Count), pages)
	share := t.share(count)
	f.Harm = harm.Harm{Who: t.who, Extent: cmp.Or(t.extent, share)}.Rank()
	f.Severity = cmp.Or(t.severity, t.check.Severity)
	if t.extent == harm.None && (t.who == harm.Leading || t.check == sitemapURLBlocked) {
		f.Severity = harm.Graver(f.Severity, count.Severity())
	}
	return f
}

func countOf(part, whole int) harm.Count {
	return harm.Count{Part: harm.Share{URLs: part}, Whole: harm.Share{URLs: whole}}
}

// subject counts the URLs, and names the home page if it is among them.
func (t *tally) subject() string {
	switch {
	case !t.hasHome || !strings.HasSuffix(t.noun, "page"):
		return words.Count(t.Count, t.noun)
	case t.Count == 1:
		return "the home page"
	}
	return "the home page and " + words.Count(t.Count-1, "other "+t.noun)
}

// costsPages reports whether a leading search engine was seen to lose pages by it.
func (t *tally) costsPages(severity report.Severity) bool {
	isLoss := t.extent >= harm.Home || severity == report.Error || t.check == sitemapURLBlocked
	return t.who == harm.Leading && isLoss
}

// placeOf names some URLs by the first of them.
func placeOf(first string, count int) string {
	first = words.Shorten(first, 200)
	if count == 1 {
		return first
	}
	return first + " and " + words.Number(count-1) + " more"
}

// share says how much of the site the URLs are. It never says All: a site may have pages that were not seen.
func (t *tally) share(c harm.Count) harm.Extent {
	const several = 5 // fewer show no trend
	switch n, pages := c.Part.URLs, c.Whole.URLs; {
	case n >= several && 10*n >= 9*pages:
		return harm.NearlyAll
	case n >= several && 2*n > pages:
		return harm.Most
	case t.hasHome:
		return harm.Home
	case n >= several || c.Many():
		return harm.Section
	}
	return harm.Corner
}
