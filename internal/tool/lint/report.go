package lint

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/robots/robots/internal/engine/catalogue"
	"github.com/robots/robots/internal/engine/pattern"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/verdict"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/harm"
	"github.com/robots/robots/internal/verdict/platform"
	"github.com/robots/robots/internal/verdict/source"
)

// A Report gathers the results of several files. Its zero value is empty.
type Report struct {
	Findings []report.Finding
	// Unread has why each file that could not be linted was not.
	Unread []string
	// PagesCut is set if part of the list of pages could not be read.
	PagesCut bool
	names    []string
	first    *source.Source
	pages    harm.Pages
}

// Add adds a file's result.
func (r *Report) Add(result Result) {
	r.Findings = append(r.Findings, result.Findings...)
	r.names = append(r.names, result.Source.Name)
	r.pages = result.Pages
	r.first = cmp.Or(r.first, result.Source)
}

// Report returns the report on this file alone.
func (r Result) Report() *Report {
	all := new(Report)
	all.Add(r)
	return all
}

// FixNote says what a Request with this Fix has done. After Unsafe, it leads in to a diff.
func (r Result) FixNote(fix string) string {
	made := r.Source.Name + ": fixed " + words.Count(r.Fixes, "finding")
	if fix == Unsafe {
		return made + ", with this effect"
	}
	return made + ", and proved that no verdict changed"
}

// Tally counts the findings, and says what could fix those that are left after a Request with this Fix.
func (r *Report) Tally(fix string) string {
	has := func(kind string) bool {
		return slices.ContainsFunc(r.Findings, func(f report.Finding) bool { return f.Fix == kind })
	}
	tally := report.Tally(r.Findings)
	switch {
	case has(Unsafe) && fix != Unsafe:
		return tally + "; --fix --unsafe can fix some, and shows what that changes"
	case has(Safe) && fix == "":
		return tally + "; --fix can fix some"
	}
	return tally
}

// WorstFirst returns the findings in the order for people. Programs get them in that of their lines.
func (r *Report) WorstFirst() []report.Finding {
	return slices.SortedStableFunc(slices.Values(r.Findings), report.WorstFirst)
}

// Summary is one sentence for the site's owner, or "" if no file was read.
func (r *Report) Summary() string {
	switch worst := report.Worst(r.Findings); {
	case len(r.names) == 1 && r.first.Unseen() != nil:
		return verdict.SiteOf(r.first).Outcomes()[0]
	case worst != "" || r.first == nil:
		return worst
	case r.PagesCut:
		return harm.CutList
	case r.Unread != nil:
		return "No findings" + r.butHints() + " in the " + words.Count(len(r.names), "file") + " that could be read."
	case len(r.names) > 1:
		return "No findings" + r.butHints() + " in " + words.Count(len(r.names), "file") + "."
	}
	// With checks switched off, or for a few crawlers, this is what keeps silence from misleading.
	search, _ := verdict.SiteOf(r.first).Search()
	if r.unweighed() != nil {
		return "No mistake was found, but a block is worth a look: " + search
	}
	if r.sparesPages() {
		search = "no listed page is blocked for Google or Bing (" + words.Number(len(r.pages)) + " checked)."
	}
	return "No findings" + r.butHints() + ": " + search
}

// sparesPages reports whether pages were given, and the leading search engines may crawl them all.
func (r *Report) sparesPages() bool {
	site := verdict.SiteOf(r.first)
	loses := func(m crawlers.Crawler) bool { return site.Judge(m).BlockedPages(r.pages).Part.URLs > 0 }
	leading := crawlers.Where(func(e *catalogue.Entry) bool { return e.Leading })
	return r.pages != nil && r.allClear() && !slices.ContainsFunc(leading, loses)
}

// Action says what to do about the worst finding. It is "" if no file was read.
func (r *Report) Action() string {
	switch {
	case report.Worst(r.Findings) != "":
		return Action(slices.MinFunc(r.Findings, report.WorstFirst))
	case r.first == nil:
		return ""
	case r.Unread != nil:
		return "What to do: lint the rest once they can be read."
	case r.PagesCut:
		return harm.CutListAction
	case !r.allClear():
		return "What to do: make sure that this block is meant."
	case r.sparesPages():
		return "Nothing needs to be done, unless pages that matter are missing from the list."
	}
	if sections := r.unweighed(); sections != nil {
		var lines []int
		for _, rule := range sections {
			lines = append(lines, int(rule.Line))
		}
		remedy := "if those pages should be found in search, remove " + words.Lines(lines)
		return "What to do: " + platform.Of(r.first.Doc).Remedy(remedy, lines[0]) +
			". To count them, add --urls with the site's sitemap."
	}
	return "Nothing needs to be done."
}

// unweighed returns the rules of a lone file whose cost only the site's pages could tell.
func (r *Report) unweighed() []pattern.Rule {
	if r.pages != nil || len(r.names) > 1 {
		return nil
	}
	site, writer := verdict.SiteOf(r.first), platform.Of(r.first.Doc)
	var rules []pattern.Rule
	for _, m := range crawlers.Where(func(e *catalogue.Entry) bool { return e.Leading }) {
		for _, rule := range site.Judge(m).Blocks().Content {
			if !writer.Stock(int(rule.Line)) {
				rules = append(rules, rule)
			}
		}
		if rules != nil {
			break
		}
	}
	return rules
}

// Action gives a finding's remedy as a sentence. A hint asks for none.
func Action(f report.Finding) string {
	if f.Severity == report.Hint {
		return ""
	}
	return "What to do: " + f.Remedy + "."
}

func (r *Report) butHints() string {
	if len(r.Findings) > 0 {
		return " but hints"
	}
	return ""
}

// allClear reports whether silence is good news. With checks switched off, a file may still keep search out.
func (r *Report) allClear() bool {
	_, lost := verdict.SiteOf(r.first).Search()
	return r.Unread == nil && !r.PagesCut && lost <= harm.Section
}

// Page returns the report as HTML.
func (r *Report) Page(at time.Time) report.Page {
	page := report.Page{
		Title: "Findings in " + cmp.Or(words.List(r.names, 3), "no file"), Subtitle: report.Stamp(at),
		Summary: strings.TrimSpace(r.Summary() + " " + r.Action()),
	}
	if r.first != nil {
		page.Tone = report.ToneOf(r.Findings)
		if page.Tone == report.Fine && (!r.allClear() || r.unweighed() != nil) {
			page.Tone = ""
		}
		page.Tiles, page.Sections = report.FindingSections(r.WorstFirst(), page.Tone == report.Fine)
	}
	if r.Unread != nil {
		page.Sections = slices.Insert(page.Sections, 0, report.Section{Heading: "Not read", Items: r.Unread})
	}
	return page
}
