package watch

import (
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots/internal/output/render"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/tool/page"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/harm"
)

const (
	blockAction    = "If these pages should be found, take the rule that blocks them out of robots.txt."
	restoredAction = "Nothing more is needed. To be crawled again sooner, submit the sitemap in Search Console."
	unblockSummary = "A block on search engines has ended. "
	unblockAction  = "Nothing needs doing, unless that block was meant."
	stagingAction  = "This is a staging site, so nothing needs doing as long as it stays hidden."
	openSummary    = "This staging site can show up in search."
	openAction     = "Put it behind a password, or send X-Robots-Tag: noindex with every page."
	closedSummary  = "This staging site is hidden from search engines again."
	closedAction   = "Search for site: and its address, and remove what is listed in Search Console."

	unreadWithoutFile = "No page was read, since robots.txt could not be. Get robots.txt to answer first."
	unreadBlocked     = "No page was read, since robots.txt blocks them. If they should be found, correct robots.txt."
)

// usualActions are for the events of robots.txt that have none of their own.
var usualActions = map[Kind]string{
	Changed:      "If that was not meant, put the earlier robots.txt back.",
	Failing:      "Open the site's /robots.txt, and ask whoever runs the server why it is not served to everyone.",
	IntentBroken: "Correct robots.txt, or the intent file if the change was meant.",
}

var kindLabels = map[Kind]string{
	Changed: "robots.txt changed", Failing: "robots.txt was not given", Recovered: "Answering again",
	IntentBroken: "Not as intended", IntentMet: "As intended again", Hidden: "Hidden", Restored: "Put right",
}

var causeLabels = map[string]string{
	"noindex": "Pages marked noindex", "canonical": "Pages point elsewhere", "status": "Pages give errors",
	"sitemap": "Sitemap trouble", "firewall": "Firewall stops search",
}

func unreadBecause(problem string) string {
	return "Not all pages were checked, since " + words.Shorten(problem, 2*longestDetail) +
		". Let this client in or, if the site is yours, add --own-site."
}

func describePages(first reading, count harm.Count, withHome bool) (summary, action string) {
	pages := fmt.Sprintf("%s of the %s checked", words.Number(count.Part.URLs), words.Count(count.Whole.URLs, "page"))
	switch {
	case withHome && count.Part.URLs == 1:
		pages = "the home page"
	case withHome:
		pages += ", the home page among them"
	}
	detail := words.Shorten(first.Detail, longestDetail)
	switch {
	case first.Cause == page.NoIndex:
		return fmt.Sprintf("%s will drop %s, because of %s.", crawlers.Phrase(first.Crawlers), pages, detail),
			"Remove that directive from pages that should be found, and take the rest out of the sitemap."
	case first.Cause == page.Canonical:
		return fmt.Sprintf("Search engines may drop %s, since a canonical link sends them elsewhere, as to %s.",
				pages, detail),
			"Make each page's canonical link name the page itself, or take the page out of the sitemap."
	case first.Cause == page.Firewall:
		return fmt.Sprintf("Search engines may be shut out of %s: this client got %s.", pages, detail),
			"See in the firewall's log whether the real Googlebot gets through, and let it and this client in."
	}
	return fmt.Sprintf("Search engines will drop %s, unless they load again: %s.", pages, detail),
		"Get the pages to load again, or take those that are gone for good out of the sitemap."
}

func describeEnd(cause page.Cause) string {
	return fmt.Sprintf("The alarm %q is over. Each page was seen to be free of it, or is no longer listed.",
		causeLabels[string(cause)])
}

func describeFailedSitemaps(count int, problem string) (summary, action string) {
	return fmt.Sprintf("Search engines may miss new pages, since %s cannot be read: %s.",
			words.Count(count, "sitemap"), problem),
		"Get the sitemap to load again or, if it has moved, name its new address in robots.txt."
}

func describeShrinkage(was, is int, noun string) (summary, action string) {
	return fmt.Sprintf("Search engines may miss pages: the sitemaps list %s of this site, down from %s.",
			words.Count(is, noun), words.Number(was)),
		"Unless the pages were removed on purpose, check what builds the sitemap, " +
			"that it has this site's address, and that robots.txt names it."
}

func describeSitemapsBack(pages int) string {
	return "The sitemaps work again, and those that were read list " + words.Count(pages, "page") + "."
}

func describeSettled(pages int) string {
	return fmt.Sprintf("The sitemaps have not grown back in %.0f days, so %s now counts as their usual size.",
		shrinkSettles.Hours()/24, words.Count(pages, "page"))
}

func describeOpen(open, read int) string {
	return fmt.Sprintf("%s Of %s checked, %s could be listed.",
		openSummary, words.Count(read, "page"), words.Number(open))
}

// share returns what is blocked, as in "450 of 495 listed pages, with 63% of the clicks".
func (s Stake) share() string {
	if s.Sampled {
		return words.Number(s.Blocked) + " of " + words.Count(s.Pages, "sampled page")
	}
	return harm.Count{
		Part:  harm.Share{URLs: s.Blocked, Weight: s.BlockedWeight, Unit: s.Unit},
		Whole: harm.Share{URLs: s.Pages, Weight: s.Weight, Unit: s.Unit},
	}.String()
}

// lines returns what follows the summary: the details, some of the pages, and what to do.
func (e Event) lines() []string {
	lines := slices.Concat(e.Details, e.Examples)
	if e.Action != "" {
		lines = append(lines, e.Action)
	}
	return lines
}

// Print writes an event for a terminal.
func (e Event) Print(out *render.Printer) {
	if e.Kind == Unwatched {
		return // those rows have had their errors
	}
	kind := report.Cell{Text: string(e.Kind), Tone: e.Tone()}
	site := strings.TrimSpace(e.Name + " " + e.Origin)
	out.Printf("%v  %v  %v\n  %s\n", kind.Styled(), report.Strong(site), report.Faint(words.Time(e.Time)), e.Summary)
	for _, line := range slices.Concat(e.Details, e.Examples) {
		out.Printf("    %v\n", report.Faint(line))
	}
	if e.Action != "" {
		out.Printf("  %s\n", e.Action)
	}
}
