package lint

import (
	"strings"

	"github.com/robots/robots/internal/engine/catalogue"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/harm"
)

var blocksAds = &Check{
	Name: "blocks-ads", Severity: report.Error,
	Summary: "An advertising crawler's group blocks pages that ads lead to.",
	Doc: "An ad network fetches the page that an ad leads to, and may disapprove the ad if it cannot. " +
		"It also reads the pages on which it shows ads. This check covers the groups that name such a crawler. " +
		"A rule aimed at the mark of a click, such as `gclid`, blocks every ad's URL, and is an error. " +
		"It is a warning where the site, the home page, every URL with a query, or a usual folder such as " +
		"`/lp/` or `/products/` is blocked. For other landing pages, ask `robots check --agent ads`.",
	Bad:  "User-agent: *\nUser-agent: AdsBot-Google\nDisallow: /*gclid=\n",
	Good: "User-agent: *\nDisallow: /*gclid=\n",
	run: func(p *pass) {
		// A site that is out of search has been told of worse.
		if p.losing(p.leadingSearchers(), harm.NearlyAll) != nil {
			return
		}
		named := those(p.members, func(m crawlers.Crawler) bool {
			return m.Class() == catalogue.Ads && isProminent(m.Entry) && !m.IgnoresRobotsTxt() && p.hasOwnGroup(m)
		})
		for _, cohort := range crawlers.Fold(named, p.file) {
			p.reportLandingPages(cohort)
		}
	},
}

func (p *pass) reportLandingPages(cohort []crawlers.Crawler) {
	policy := p.policy(cohort[0])
	for _, url := range harm.LandingPages {
		d := p.decide(policy, url)
		if d.Allowed {
			continue
		}
		i := issue{
			line: int(d.Rule.Line), url: url, severity: report.Warning,
			message: "ads on pages that match this rule, or that lead to them, may stop, since it blocks " +
				whom(cohort),
			remedy: "if the site shows or buys ads, give the advertising crawlers a group without this rule",
		}
		if strings.Contains(d.Rule.Written, "clid") {
			i.severity = report.Error
			i.message = "ads that lead to the site may be disapproved, " +
				"since a click adds this to the URL and it blocks " + whom(cohort)
		}
		p.report(i)
	}
}
