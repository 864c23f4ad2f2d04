package audit

import (
	"cmp"
	"strings"

	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/verdict/harm"
)

// mostCauses is how many of one check are told apart, unless every URL was asked for.
const mostCauses = 25

// A tally is a cause, and the URLs that have shown it.
type tally struct {
	cause
	report.Finding
	// known has the URLs that are kept or used, and users the pages that use one.
	known, users map[string]bool
	hasHome      bool
}

func (a *audit) tallyOf(c cause) *tally {
	key := c
	key.first = ""
	if c.doc == nil {
		key.line, key.column = 0, 0 // a sitemap can repeat a flaw on every line
	}
	if a.byCause[key] == nil && a.Examples > 0 && a.perCheck[c.check] >= mostCauses {
		c = cause{check: c.check, severity: c.severity, file: "the site", noun: "more URL", extent: harm.Corner,
			message: "the same goes for {n}, from other causes", remedy: "add --examples 0 to see each"}
		c = c.touching(nil) // so that it sorts after the causes that it follows on from
		key = c
	}
	if a.byCause[key] == nil {
		a.byCause[key] = &tally{cause: c, known: map[string]bool{}, users: map[string]bool{}}
		a.tallies = append(a.tallies, a.byCause[key])
		a.perCheck[c.check]++
	}
	return a.byCause[key]
}

func (a *audit) hasRoom(urls []string) bool { return a.Examples == 0 || len(urls) < a.Examples }

// add notes one more URL that shows a cause.
func (a *audit) add(c cause, url string) {
	t := a.tallyOf(c)
	t.Count++
	t.hasHome = t.hasHome || url == a.home
	if a.hasRoom(t.Examples) && !t.known[url] {
		t.Examples, t.known[url] = append(t.Examples, url), true
	}
}

// addUse is add for a URL that many pages may use.
func (a *audit) addUse(c cause, url string, user weburl.URL) {
	t, page := a.tallyOf(c), user.String()
	if !t.known[url] {
		a.add(c, url)
		t.known[url] = true
	}
	if !t.users[page] {
		t.users[page] = true
		t.PageCount++
		if a.hasRoom(t.Pages) {
			t.Pages = append(t.Pages, page)
		}
	}
}

// weigh gives a full tally its harm and its severity.
func (a *audit) weigh(t *tally) {
	if t.who == "" {
		t.audience = harm.Leading
	}
	pages := max(a.Listed, a.Pages)
	switch t.check {
	case sitemapURLNoIndex, sitemapURLBroken, canonicalHome, canonicalBlocked, canonicalBroken:
		// These need the page itself. A sample that shows the fault throughout is no corner of a large site.
		pages = a.asked
	}
	count := harm.Count{Part: harm.Share{URLs: cmp.Or(t.PageCount, t.Count)}, Whole: harm.Share{URLs: pages}}
	t.Harm = harm.Harm{Who: t.audience, Extent: cmp.Or(t.extent, t.share(count))}.Rank()
	t.Severity = cmp.Or(t.severity, t.check.Severity)
	if t.extent == harm.None && t.audience == harm.Leading {
		t.Severity = harm.Graver(t.Severity, count.Severity())
	}
}

// finding puts a weighed tally into words.
func (a *audit) finding(t *tally) report.Finding {
	f := t.Finding
	f.Check, f.URL = t.check.Name, t.Examples[0]
	f.File, f.Line, f.Column = cmp.Or(t.file, a.Site), t.line, t.column
	if t.file == "" && t.check != wrongHost {
		f.Place = placeOf(f.URL, f.Count)
	}
	// All are filled in at once, so that braces in the site's own text stay as they are.
	fill := strings.NewReplacer("{n}", t.subject(), "{who}", t.who, "{what}", t.what, "{first}", t.first,
		"{home}", a.home).Replace
	f.Message, f.Headline, f.Remedy = fill(t.message), fill(t.headline), fill(t.remedy)
	if t.doc != nil {
		f.Remedy = a.platformOf(t.doc).Remedy(f.Remedy, t.line)
		if t.line > 0 {
			f.Column, f.Excerpt.Marked = 1, t.doc.Slice(t.doc.Content(t.line))
		}
	}
	return f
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
