package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/harm"
)

// losing returns those of members that lose at least so much of the site.
func (p *pass) losing(members []crawlers.Crawler, least harm.Extent) (blocked []crawlers.Crawler) {
	for _, cohort := range crawlers.Fold(members, p.file) {
		policy := p.policy(cohort[0])
		open := p.decide(policy, "/").Allowed && p.decide(policy, harm.AnyPage).Allowed
		if !open && harm.Blocked(policy) >= least {
			blocked = append(blocked, cohort...)
		}
	}
	return blocked
}

var blocksEverything = &Check{
	Name: "blocks-everything", Severity: report.Error,
	Summary: "All or nearly all of the site is blocked for search crawlers.",
	Doc: "Googlebot or bingbot may fetch nothing, or only the home page or a few files such as `/ads.txt`, so " +
		"pages drop out of search. This file often reaches production from a staging site. It does not keep a site " +
		"private, nor its URLs out of results. Where it is meant, say so with the comment `# robots-lint: " +
		"disable-file=blocks-everything`. A blocked home page is an error too, though the rest of the site be allowed.",
	Bad:  "User-agent: *\nDisallow: /\nAllow: /ads.txt\n",
	Good: "User-agent: *\nDisallow: /drafts/\n",
	run: func(p *pass) {
		for _, cohort := range crawlers.Fold(p.losing(p.leadingSearchers(), harm.Home), p.file) {
			p.reportSiteLoss(cohort[0])
		}
	},
}

func (p *pass) reportSiteLoss(m crawlers.Crawler) {
	policy := p.policy(m)
	extent, url := harm.Blocked(policy), "/"
	severe := extent >= harm.NearlyAll || blocksEveryFolder(policy)
	if severe && p.decide(policy, url).Allowed {
		url = harm.AnyPage
	}
	d := p.decide(policy, url)
	if d.Allowed {
		return // the file lists what may be crawled, and that is a choice
	}
	alike := those(p.searchers, func(other crawlers.Crawler) bool {
		theirs := p.policy(other)
		return p.decide(theirs, url).Rule.Line == d.Rule.Line &&
			min(harm.Blocked(theirs), harm.NearlyAll) == min(extent, harm.NearlyAll)
	})
	i := issue{line: int(d.Rule.Line), url: url, harm: harm.Harm{Who: harm.AudienceOf(m), Extent: extent}}
	if !severe {
		i.remedy = `if it should be found, add "Allow: /$" to this group`
		i.message = "the home page is blocked for " + whom(alike) +
			", so search results show it without a description, or not at all"
		p.report(i)
		return
	}
	i.message = extent.Noun() + " is blocked for " + whom(alike) + ", and its pages drop out of their search results"
	if p.pages != nil {
		lost := p.pages.Where(func(page harm.Page) bool { return !policy.Allowed(page.Sent) })
		i.message, i.count = i.message+": "+lost.String(), lost.Part.URLs
	}
	i.remedy = `block only the paths that should not be crawled; ` +
		`if this is meant, end the line with "# robots-lint: disable=blocks-everything"`
	choice := p.file.Choose(m)
	opensThisGroup := func(a dialect.AgentLine) bool { return a.Group == p.groupAt(i.line) }
	if at := slices.IndexFunc(choice.AgentLines, opensThisGroup); at >= 0 {
		switch named := choice.AgentLines[at].Line; {
		case p.strandedLines()[named] != merge{}:
			i.message += ", since the group at " + p.cite(named) + " has no rules and joins this one"
			i.remedy = "end that group with a rule of its own"
		case choice.Name != dialect.Everyone && choice.Name != m.Agent.Name:
			i.message += ", since " + m.Label + " has no group of its own and obeys " + p.cite(named)
		}
	}
	p.report(i)
}

// blocksEveryFolder reports a rule such as /*/, to which the file makes no exception for a section of pages.
func blocksEveryFolder(policy *dialect.Policy) bool {
	for rule := range rulesOf(policy) {
		isForFiles, isHome := strings.Contains(rule.Glob.Text, "."), harm.OfPattern(rule.Glob) == harm.Home
		if rule.Allow && !isForFiles && harm.OfPattern(rule.Glob) >= harm.Section && !isHome {
			return false
		}
	}
	return policy.Allowed(harm.TopPage) && !policy.Allowed(harm.AnyPage)
}

var blocksAssets = &Check{
	Name: "blocks-assets", Severity: report.Warning,
	Summary: "Search crawlers cannot fetch the site's CSS or scripts.",
	Doc: "Search engines draw a page to judge it. Without its styles and scripts they see a broken page, or an " +
		"empty one. This check covers rules that block such files everywhere, or in a folder that is known for " +
		"them, such as `/js/`, `/assets/`, `/wp-content/`, `/wp-includes/` and `/_next/`. `robots audit` checks " +
		"the files that pages really use.",
	Bad:  "User-agent: *\nDisallow: /wp-includes/\n",
	Good: "User-agent: *\nDisallow: /wp-admin/\n",
	run: func(p *pass) {
		byLine, first := map[int][]crawlers.Crawler{}, map[int]harm.Asset{}
		for _, m := range p.leadingSearchers() {
			for _, asset := range slices.Backward(harm.BlockedAssets(p.policy(m))) {
				line := int(p.decide(p.policy(m), asset.URL).Rule.Line)
				byLine[line], first[line] = crawlers.Distinct(append(byLine[line], m)), asset
			}
		}
		for line, blocked := range byLine {
			p.report(issue{
				line: line, url: first[line].URL,
				harm: harm.Harm{Who: harm.AudienceOf(blocked...), Extent: harm.Assets},
				message: fmt.Sprintf("%s cannot fetch %s, and may take pages that need them for broken or empty",
					whom(blocked), first[line].What),
				remedy: "remove the rule, or add longer Allow rules for the .css and .js files that it covers",
			})
		}
	},
}

var sitemapBlocked = &Check{
	Name: "sitemap-blocked", Severity: report.Error,
	Summary: "The file blocks a sitemap that it lists.",
	Doc: "Search crawlers obey the rules for sitemaps too, so they never read this one. A local file does not say " +
		"where it is served: it is taken to be on the host that has most of its sitemaps.",
	Bad:  "User-agent: *\nDisallow: /*.xml$\n\nSitemap: https://shop.example/sitemap.xml\n",
	Good: "User-agent: *\nDisallow: /*.xml$\nAllow: /sitemap.xml$\n\nSitemap: https://shop.example/sitemap.xml\n",
	run: func(p *pass) {
		// An engine that is blocked from the site has no use for the sitemap, and blocks-everything says so.
		readers := slices.Concat(p.admittedSearchers()...)
		policies := make([]*dialect.Policy, len(readers))
		for i, m := range readers {
			policies[i] = p.policy(m)
		}
		for _, n := range p.lines(syntax.Sitemap) {
			u, err := weburl.ParseAbsolute(p.doc.Value(n))
			if err != nil || u.Origin.Host != p.host() || p.budget.Spent() {
				continue
			}
			var blocked []crawlers.Crawler
			var by int32
			for i, m := range slices.Backward(readers) {
				if d := p.decide(policies[i], dialect.Encode(u.Target)); !d.Allowed {
					blocked, by = append(blocked, m), d.Rule.Line
				}
			}
			if blocked == nil {
				continue
			}
			i := issue{
				line: n, span: p.doc.Line(n).Value, url: dialect.Encode(u.Target),
				message: fmt.Sprintf("a sitemap is never read by %s, since %s blocks it", whom(blocked), p.cite(by)),
				remedy: fmt.Sprintf("add %q to that group, or stop listing the sitemap",
					"Allow: "+words.Shorten(u.Target, 120)+"$"),
			}
			if p.src.URL.Origin.Host == "" {
				// A mirror or a staging host often lists the sitemap of the main site.
				i.message += ", if this file is served from " + u.Origin.Host
			}
			p.report(i)
		}
	},
}

// likelyHost returns where the file is served, or else where most of its sitemaps are.
func (s *subject) likelyHost() string {
	host, counts := s.src.URL.Origin.Host, map[string]int{}
	if host != "" {
		return host
	}
	for _, url := range dialect.Sitemaps(s.doc) {
		if u, err := weburl.ParseAbsolute(url); err == nil {
			counts[u.Origin.Host]++
			if counts[u.Origin.Host] > counts[host] {
				host = u.Origin.Host
			}
		}
	}
	return host
}
