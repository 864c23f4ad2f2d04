package lint

import (
	"cmp"
	"slices"
	"strings"
	"time"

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

// A Conclusion is what the site's owner is told first. It is empty if no file was read.
type Conclusion struct {
	// Summary is one sentence, and Action says what to do about it.
	Summary, Action string
	// AllClear is set if no finding is above a hint, and that is good news.
	AllClear bool
}

// Conclusion sums the report up.
func (r *Report) Conclusion() Conclusion {
	none, files := "No findings", words.Count(len(r.names), "file")
	if len(r.Findings) > 0 {
		none += " but hints"
	}
	switch worst := report.Worst(r.Findings); {
	case r.first == nil:
		return Conclusion{}
	case worst != "":
		if len(r.names) == 1 && r.first.Unseen() != nil {
			worst = verdict.SiteOf(r.first).Outcomes()[0]
		}
		return Conclusion{Summary: worst, Action: Action(slices.MinFunc(r.Findings, report.WorstFirst))}
	case r.PagesCut:
		return Conclusion{Summary: harm.CutList, Action: harm.CutListAction}
	case r.Unread != nil:
		return Conclusion{
			Summary: none + " in the " + files + " that could be read.",
			Action:  "What to do: lint the rest once they can be read.",
		}
	}
	c := r.withoutFindings(none)
	if len(r.names) > 1 {
		c.Summary = none + " in " + files + "."
	}
	return c
}

// withoutFindings says what the first file leaves to search engines. With checks switched off,
// or for a few crawlers, this is what keeps silence from misleading.
func (r *Report) withoutFindings(none string) Conclusion {
	site := verdict.SiteOf(r.first)
	search, lost := site.Search()
	c := Conclusion{Summary: none + ": " + search, Action: "Nothing needs to be done.", AllClear: true}
	losesPages := func(m crawlers.Crawler) bool { return site.Judge(m).BlockedPages(r.pages).Part.URLs > 0 }
	if r.pages == nil && len(r.names) == 1 {
		if lines := unweighed(site); lines != nil {
			remedy := "if those pages should be found in search, remove " + words.Lines(lines)
			c = Conclusion{
				Summary: "No mistake was found, but a block is worth a look: " + search,
				Action: "What to do: " + platform.Of(r.first.Doc).Remedy(remedy, lines[0]) +
					". To count them, add --urls with the site's sitemap.",
			}
		}
	}
	if lost > harm.Section {
		c.Action, c.AllClear = "What to do: make sure that this block is meant.", false
	} else if r.pages != nil && !slices.ContainsFunc(harm.Engines(), losesPages) {
		checked := words.Number(len(r.pages))
		c.Summary = none + ": no listed page is blocked for Google or Bing (" + checked + " checked)."
		c.Action = "Nothing needs to be done, unless pages that matter are missing from the list."
	}
	return c
}

// unweighed returns the lines of the rules whose cost only the site's pages could tell.
func unweighed(site verdict.Site) (lines []int) {
	for _, m := range harm.Engines() {
		for _, rule := range site.Judge(m).Blocks().Content {
			lines = append(lines, int(rule.Line))
		}
		if lines != nil {
			break
		}
	}
	return lines
}

// Action gives a finding's remedy as a sentence. A hint asks for none.
func Action(f report.Finding) string {
	if f.Severity == report.Hint {
		return ""
	}
	return "What to do: " + f.Remedy + "."
}

// Page returns the report as HTML.
func (r *Report) Page(at time.Time) report.Page {
	c := r.Conclusion()
	page := report.Page{
		Title: "Findings in " + cmp.Or(words.List(r.names, 3), "no file"), Subtitle: report.Stamp(at),
		Summary: strings.TrimSpace(c.Summary + " " + c.Action),
	}
	if r.first != nil {
		page.Tone = report.ToneOf(r.Findings)
		if page.Tone == report.Fine && !c.AllClear {
			page.Tone = ""
		}
		page.Tiles, page.Sections = report.FindingSections(r.WorstFirst(), page.Tone == report.Fine)
	}
	if r.Unread != nil {
		page.Sections = slices.Insert(page.Sections, 0, report.Section{Heading: "Not read", Items: r.Unread})
	}
	return page
}
