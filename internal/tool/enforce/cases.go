package enforce

import (
	"slices"
	"strings"

	"github.com/robots/robots/internal/engine/catalogue"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/verdict/crawlers"
)

// A choice is one case of a list in which the first match wins.
type choice struct {
	comment, pattern string
	// outcome is a group's id or refuse. If it is empty, the request is let through.
	outcome string
}

const refuse = "refuse"

// lineWidth is where a list of alternatives goes on in another case. It is far below any server's limit.
const lineWidth = 500

// headerCases take a User-Agent header to its group. A header that fits two gets the first, so those who pass come
// first.
func (p *plan) headerCases() []choice {
	if p.groups == nil {
		return nil
	}
	cases := []choice{
		{"Browsers and apps.", catalogue.StockBrowser, ""}, {"", catalogue.InApp, ""}, {"", catalogue.App, ""},
	}
	general := slices.IndexFunc(p.groups, (*group).hasUnnamed)
	if general >= 0 {
		cases = append(cases, p.nameCases("Crawlers that are refused nothing.", p.passed, "")...)
	} else if slices.ContainsFunc(p.refused(anyExtent), func(m crawlers.Crawler) bool { return m.Entry == nil }) {
		// An unlisted name may stand in a search crawler's header too, as bing.com does.
		valued := slices.DeleteFunc(slices.Clone(p.passed), func(m crawlers.Crawler) bool {
			return m.Entry == nil || !BringsVisitors(m) && m.Class() != catalogue.AISearch
		})
		cases = append(cases, p.nameCases("Search and advertising crawlers.", valued, "")...)
	}
	for _, g := range p.groups {
		cases = append(cases, p.nameCases(g.title(), g.members, g.id)...)
	}
	if general < 0 {
		return cases
	}
	return append(cases,
		choice{"Unlisted monitors, and unlisted search and advertising crawlers.", unlistedToSpare(), ""},
		choice{"Any other client that calls itself a crawler.", catalogue.AnyBot, p.groups[general].id})
}

func (p *plan) nameCases(comment string, members []crawlers.Crawler, outcome string) (cases []choice) {
	names := map[catalogue.Place][]string{}
	for _, m := range members {
		for _, mark := range p.marksOf(m) {
			names[mark.Place] = append(names[mark.Place], quote(mark.Name))
		}
	}
	for _, place := range []catalogue.Place{catalogue.AsProduct, catalogue.Anywhere, catalogue.AsWord} {
		slices.SortFunc(names[place], func(a, b string) int {
			return strings.Compare(strings.ToLower(a), strings.ToLower(b))
		})
		for _, line := range lines(names[place], func(name string) int { return len(name) }) {
			cases, comment = append(cases, choice{comment, place.Before + anyOf(line) + place.After, outcome}), ""
		}
	}
	return cases
}

// targetCases take a group's id, a colon and a request target to a verdict.
func (p *plan) targetCases() []choice {
	if p.groups == nil {
		return nil
	}
	cases := p.commonCases()
	for _, g := range p.groups {
		title := g.title() + " "
		add := func(comment string, patterns []string, outcome string) {
			cases, title = append(cases, choice{title + comment, `^\.?` + g.id + ":" + anyOf(patterns), outcome}), ""
		}
		for _, r := range g.runs {
			for _, doubts := range lines(r.doubts, func(doubt string) int { return len(doubt) }) {
				add("Let through: spellings that cannot be matched exactly.", doubts, "")
			}
			verdict, outcome := "Blocked by ", refuse
			if r.allow {
				verdict, outcome = "Allowed by ", ""
			}
			for _, rules := range lines(r.rules, func(r rule) int { return len(r.pattern) }) {
				var patterns []string
				var numbers []int
				for _, r := range rules {
					patterns, numbers = append(patterns, r.pattern), append(numbers, r.line)
				}
				add(verdict+words.Lines(slices.Compact(numbers))+".", patterns, outcome)
			}
		}
	}
	return cases
}

func (g *group) title() string {
	return g.id + ": " + crawlers.Phrase(crawlers.Labels(g.members)) + "."
}

// lines parts items into lists of about lineWidth.
func lines[T any](items []T, width func(T) int) (lists [][]T) {
	start, used := 0, 0
	for i, item := range items {
		used += width(item) + len("|")
		if used > lineWidth && i > start {
			lists, start, used = append(lists, items[start:i]), i, width(item)
		}
	}
	if start < len(items) {
		lists = append(lists, items[start:])
	}
	return lists
}

func anyOf(patterns []string) string {
	if len(patterns) == 1 {
		return patterns[0]
	}
	return "(?:" + strings.Join(patterns, "|") + ")"
}
