package watch

import (
	"cmp"
	"slices"
	"time"

	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/verdict/harm"
)

// lateDays is how long a change needs a look. It outlasts a holiday of someone who looks once a week.
const lateDays = 14

// A concern is one reason why a site is not green.
type concern struct {
	severity report.Severity
	// guessed is set if it rests only on the look of a path. Many sites mean such a block, so it is shown and is
	// not counted among what needs a look now.
	guessed bool
	// label is a few words, and text and action are sentences.
	label, text, action string
	since               time.Time
	notes               []report.Note
}

// concerns has the worst first.
func (s SiteStatus) concerns(at time.Time) []concern {
	all := slices.Concat(s.ofAnswer(), s.ofSearch(), s.ofPages(), s.ofIntent(), s.ofEdits(at))
	slices.SortStableFunc(all, func(a, b concern) int { return b.rank() - a.rank() })
	return all
}

// rank is greater for a graver concern.
func (c concern) rank() int {
	switch {
	case c.guessed:
		return 1
	case c.severity == report.Warning:
		return 2
	}
	return 3
}

func (s SiteStatus) ofAnswer() []concern {
	c := concern{severity: report.Warning, label: "Cannot tell", text: s.Trouble, since: s.Failing}
	switch {
	case s.Answer == NotJudged:
		c.text = "The last check of this site could not be finished, so nothing is known of how it stands."
		c.action = "Run the check again, and read the error that it prints."
	case s.Staging || s.Answer >= Absent:
		return nil
	case s.Answer == Unseen:
		if failures := s.Past.after(Failing, time.Time{}); len(failures) > 0 {
			c.since = cmp.Or(c.since, failures[0].Time)
		}
		c.action = "Ask whoever runs the site's firewall or login to let this check in."
	case s.Answer == Down:
		c.severity, c.label = report.Error, "Not answering"
		c.action = "Ask whoever runs the server to make " + fileOf(s.Origin) + " answer again."
	default:
		c.label, c.action = "File lost", "Put the file back: what it blocked is now open to crawlers."
	}
	return []concern{c}
}

func (s SiteStatus) ofSearch() []concern {
	r := s.Rules
	if r == nil || s.Staging {
		return nil
	}
	var stake Stake
	if s.Pages != nil {
		stake = s.Pages.Stake
	}
	c := concern{severity: r.Blocked.Severity(), text: r.Search}
	c.action = r.edit("If that is not meant, remove the rule from robots.txt")
	cost := ""
	if stake.Blocked > 0 {
		cost = cmp.Or(stake.Agent, "Search engines") + " may not fetch " + stake.share() + "."
	}
	switch {
	case r.Blocked >= harm.Home:
		c.label = "Blocks search"
	case stake.Much:
		c.severity, c.label = report.Error, "Blocks many pages"
		c.text, cost = "Much of the site may drop out of search results: "+cost, ""
	case r.Blocked == harm.Assets:
		c.label = "Blocks styles or scripts"
	case stake.Blocked > 0:
		c.severity, c.label = report.Warning, "Blocks some pages"
		c.text, cost = "Some pages may drop out of search results: "+cost, ""
	case r.Content != nil && stake.Pages == 0:
		c.severity, c.guessed, c.label = report.Warning, true, "Blocks "+harm.Paths(r.Content, 2)
		c.text = "Search engines are kept out of " + harm.Paths(r.Content, mostDetails) +
			", so pages there may be missing from search results."
		cost = "Not known, since there is no list of the site's pages."
	default:
		return nil
	}
	c.notes = []report.Note{
		note("Cost", cost), {Label: "Lines", Lines: r.Lines, Code: true},
		{Label: "Such as", Lines: stake.Examples, Code: true},
	}
	return []concern{c}
}

// edit ends a remedy with where the file is edited.
func (r *Rules) edit(remedy string) string {
	if r == nil || r.Where == "" {
		return remedy + "."
	}
	return remedy + "; " + r.Where + "."
}

var causeLabels = map[string]string{
	"noindex": "Pages marked noindex", "canonical": "Pages point elsewhere", "status": "Pages give errors",
	"sitemap": "Sitemap trouble", "firewall": "Firewall stops search",
}

func (s SiteStatus) ofPages() (all []concern) {
	if s.Pages == nil {
		return nil
	}
	if !s.Pages.Open.IsZero() && s.Staging {
		all = append(all, concern{
			severity: report.Error, label: "Staging site is open", since: s.Pages.Open,
			text:   "This site should be hidden, but search engines can list its pages.",
			action: "Put it behind a password.",
		})
	}
	for _, t := range s.Pages.Hidden {
		c := concern{
			severity: report.Warning, label: cmp.Or(causeLabels[t.Cause], "Pages hidden"), since: t.Since,
			text: t.Summary, action: t.Action, notes: []report.Note{{Label: "Such as", Lines: t.Examples, Code: true}},
		}
		if t.Urgent {
			c.severity = report.Error
		}
		all = append(all, c)
	}
	if s.Pages.Unread != "" {
		all = append(all, concern{severity: report.Warning, label: "Pages not read", text: s.Pages.Unread})
	}
	return all
}

func (s SiteStatus) ofIntent() []concern {
	if s.Rules == nil || s.Rules.Unmet == "" {
		return nil
	}
	return []concern{{
		severity: report.Warning, label: "Not as intended", text: s.Rules.Unmet,
		notes:  []report.Note{{Label: "Expected", Lines: s.Rules.Failures}},
		action: s.Rules.edit("Correct robots.txt, or the intent file if the aim has changed"),
	}}
}

// ofEdits goes by the latest edit, so that a grave one that has been undone is red no more.
func (s SiteStatus) ofEdits(at time.Time) []concern {
	edits := s.Past.after(Changed, at.AddDate(0, 0, -lateDays))
	// A repair needs no look, and nor does the block before it: ofSearch tells of what is still blocked.
	for len(edits) > 0 && edits[0].Unblocks {
		edits = edits[1:]
		if len(edits) > 0 && edits[0].blocks() {
			edits = edits[1:]
		}
	}
	if len(edits) == 0 {
		return nil
	}
	latest := edits[0]
	return []concern{{
		severity: report.Severity(latest.Tone()), label: "Changed",
		text:   "robots.txt changed on " + day(latest.Time) + ". " + latest.Summary,
		notes:  latest.notes(),
		action: s.Rules.edit("Check that this was meant. If it was not, put the old lines back in robots.txt"),
	}}
}

func (e Event) blocks() bool {
	return slices.ContainsFunc(e.notes(), func(n report.Note) bool { return n.Label == "Blocked" && n.Lines != nil })
}
