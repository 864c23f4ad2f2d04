package lint

import (
	"slices"

	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/verdict/crawlers"
)

var licenseInLastGroup = &Check{
	Name: "license-in-last-group", Severity: report.Warning,
	Summary: "A License line at the end of the file binds only the last group.",
	Doc: "A `License` above the first group is for every crawler. Below it, the line belongs to the group " +
		"above, however many blank lines come between.",
	Bad: "User-agent: *\nDisallow: /cart\n\nUser-agent: GPTBot\nDisallow: /\n\nLicense: " +
		"https://example.com/license.xml\n",
	Good: "License: https://example.com/license.xml\n\nUser-agent: *\nDisallow: /cart\n\nUser-agent: " +
		"GPTBot\nDisallow: /\n",
	run: func(p *pass) {
		lines, agentLines := p.lines(syntax.License), p.view.AgentLines
		if lines == nil || agentLines == nil {
			return
		}
		// A licence anywhere else shows that the author placed each with care, as does one that stands
		// among the group's lines.
		last, n := int(agentLines[len(agentLines)-1].Line), lines[0]
		apart := func(l syntax.Line) bool { return l.Field == syntax.Blank || l.Field == syntax.Sitemap }
		if n < last || !slices.ContainsFunc(p.doc.Lines[p.lastRuleBefore(n, last):n], apart) {
			return
		}
		without := slices.DeleteFunc(slices.Clone(p.members), func(m crawlers.Crawler) bool {
			chosen := p.file.Choose(m).AgentLines
			return len(chosen) == 0 && m.Agent.NamedOnly || len(chosen) > 0 && int(chosen[len(chosen)-1].Run.Last) >= n
		})
		if len(without) > 0 {
			p.report(issue{
				line:    n,
				message: "this licence does not reach " + whom(without) + ", since it belongs to the group above it",
				remedy:  "move it above the first User-agent line",
			})
		}
	},
}

// lastRuleBefore returns the last rule between two lines, or else the first of the two.
func (p *pass) lastRuleBefore(n, floor int) int {
	for n > floor && !p.view.Field(n).IsRule() {
		n--
	}
	return n
}
