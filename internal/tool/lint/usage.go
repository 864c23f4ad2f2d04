package lint

import (
	"fmt"
	"slices"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/prove"
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/harm"
)

// eachSignalReader makes a check of a look at the signals, as each kind of crawler is given them.
func eachSignalReader(look func(*pass, crawlers.Crawler, dialect.Terms)) func(*pass) {
	return func(p *pass) {
		// Most files have none, and need no parting of the crawlers.
		if p.lines(syntax.ContentSignal, syntax.ContentUsage) == nil {
			return
		}
		for _, alike := range crawlers.FoldBy(p.members, p.file.ExtrasKey) {
			terms := p.file.Terms(alike[0])
			terms.Tokens = p.file.SharedToken()
			if terms.Runs != nil && !p.budget.Spent() {
				look(p, alike[0], terms)
			}
		}
	}
}

// is returns the test for one stance.
func is(stance dialect.Stance) func(dialect.Stance) bool {
	return func(s dialect.Stance) bool { return s == stance }
}

var signalsContradict = &Check{
	Name: "signals-contradict", Severity: report.Warning,
	Summary: "One line refuses a use that another allows, on the same URL.",
	Doc: "Each operator reads only some of the signals, so some will take the permission and some the refusal. " +
		"`robots check --purpose` reports the refusal. Make the lines agree. An operator's own token, such as " +
		"`Google-Extended`, is not compared: a site may well treat one operator apart.",
	Bad:  "User-agent: *\nContent-Signal: ai-train=no\nContent-Usage: train-ai=y\nAllow: /\n",
	Good: "User-agent: *\nContent-Signal: ai-train=no\nContent-Usage: train-ai=n\nAllow: /\n",
	run: eachSignalReader(func(p *pass, m crawlers.Crawler, terms dialect.Terms) {
		for _, purpose := range dialect.Purposes {
			p.reportContradiction(m, terms, purpose)
		}
	}),
}

func (p *pass) reportContradiction(m crawlers.Crawler, terms dialect.Terms, purpose dialect.Purpose) {
	// Lines of one kind contradict only where they have the same path, so those paths are tried too.
	var urls []string
	for _, v := range dialect.Vocabularies {
		for s := range v.In(terms) {
			if p.budget.Spend(costSampleURL) && len(urls) < mostCopied {
				urls = append(urls, sampleURL(s.Path))
			}
		}
	}
	policy := p.policy(m)
	for _, refusing := range terms.Where(purpose, is(dialect.Refused)) {
		for _, allowing := range terms.Where(purpose, is(dialect.Permitted)) {
			url, found, err := prove.Common([]*dialect.Policy{refusing, allowing, policy}, p.budget)
			if p.decided(err) && found {
				urls = append(urls, url)
			}
		}
	}
	for _, url := range urls {
		said := map[dialect.Stance]dialect.Usage{}
		for _, u := range terms.Statements(url, purpose) {
			said[u.Stance] = u
		}
		if p.budget.Spend(prove.CostReadLine*p.file.LinesRead(m)) && len(said) == 2 && p.decide(policy, url).Allowed {
			p.report(issue{
				line: said[dialect.Permitted].Line, url: url,
				message: fmt.Sprintf("some crawlers will take this line to allow %s, although it is refused by %s",
					purpose.Noun(), said[dialect.Refused].Source),
				remedy: "make the two lines agree",
			})
			return
		}
	}
}

var namedGroupDropsSignal = &Check{
	Name: "named-group-drops-signal", Severity: report.Warning,
	Summary: "A refusal in the * group does not reach a crawler that has a group of its own.",
	Doc: "`Content-Signal` and `Content-Usage` belong to their group, and a crawler reads one group only. Repeat " +
		"them in each group that may fetch anything. Where no crawler of the group is known to gather for search " +
		"or AI, this is a hint.",
	Bad: "User-agent: *\nContent-Signal: ai-train=no\nAllow: /\n\nUser-agent: GPTBot\nDisallow: /cart\n",
	Good: "User-agent: *\nContent-Signal: ai-train=no\nAllow: /\n\nUser-agent: GPTBot\nContent-Signal: " +
		"ai-train=no\nDisallow: /cart\n",
	run: func(p *pass) {
		general := p.file.Terms(crawlers.Unnamed.In(p.view.Dialect))
		general.Tokens = nil
		if general.Silent() {
			return
		}
		for _, alike := range crawlers.FoldBy(p.members, p.file.TermsKey) {
			// A name that never fetches reads no signal, and those that ignore * lose nothing.
			alike = those(alike, func(m crawlers.Crawler) bool {
				return !m.Agent.NamedOnly && (m.Entry == nil || !m.Entry.ControlOnly)
			})
			if alike != nil && p.hasOwnGroup(alike[0]) && !p.budget.Spent() {
				p.reportDroppedSignal(alike, general)
			}
		}
	},
}

func (p *pass) reportDroppedSignal(alike []crawlers.Crawler, general dialect.Terms) {
	choice, own := p.file.Choose(alike[0]), p.file.Terms(alike[0])
	for _, purpose := range dialect.Purposes {
		silent := append(own.Where(purpose, is(dialect.Unstated)), p.policy(alike[0]))
		for _, refusing := range general.Where(purpose, is(dialect.Refused)) {
			url, found, err := prove.Common(append([]*dialect.Policy{refusing}, silent...), p.budget)
			if !p.decided(err) || !found {
				continue
			}
			refusal := general.Usage(dialect.Decision{Allowed: true}, url, purpose)
			i := issue{
				line: int(choice.AgentLines[0].Line), url: url, remedy: "repeat that line in this group",
				message: fmt.Sprintf("%s is not refused for %s, since this group replaces the * group, "+
					"and lacks its %s", purpose.Noun(), whom(alike), refusal.Source),
			}
			if !slices.ContainsFunc(alike, func(m crawlers.Crawler) bool { return m.Class().Purpose() != "" }) {
				i.severity = report.Hint
			}
			p.report(i)
			return
		}
	}
}

var pathDropsSignal = &Check{
	Name: "path-drops-signal", Severity: report.Warning,
	Summary: "A signal for one path hides the refusal for the whole site.",
	Doc: "Of the `Content-Signal` or `Content-Usage` lines, only those with the longest matching path count. " +
		"So a line for a path must repeat each refusal that is still meant there.",
	Bad:  "User-agent: *\nContent-Usage: train-ai=n\nContent-Usage: /news/ search=y\nAllow: /\n",
	Good: "User-agent: *\nContent-Usage: train-ai=n\nContent-Usage: /news/ search=y, train-ai=n\nAllow: /\n",
	run: eachSignalReader(func(p *pass, m crawlers.Crawler, terms dialect.Terms) {
		for _, v := range dialect.Vocabularies {
			for s := range v.In(terms) {
				if s.Path != "" && p.budget.Spend(costSignalLine*p.file.LinesRead(m)) {
					p.reportHiddenSignal(m, terms, v, s)
				}
			}
		}
	}),
}

func (p *pass) reportHiddenSignal(m crawlers.Crawler, terms dialect.Terms, v dialect.Vocabulary, s dialect.Statement) {
	url := sampleURL(s.Path)
	for general := range v.In(terms) {
		for _, purpose := range dialect.Purposes {
			if general.Path == "" && v.Stance(general, purpose) == dialect.Refused &&
				terms.Usage(p.decide(p.policy(m), url), url, purpose).Stance == dialect.Unstated {
				p.report(issue{
					line: s.Line, url: url, remedy: "add " + v.Keys[purpose] + "=" + v.No + " to this line",
					message: fmt.Sprintf("%s is not refused on this path, "+
						"since this line takes the place of line %d there", purpose.Noun(), general.Line),
				})
				return
			}
		}
	}
}

var refusesSearch = &Check{
	Name: "refuses-search", Severity: report.Warning,
	Summary: "A signal refuses search, to a search engine that may fetch the site.",
	Doc: "`search=no` speaks of ordinary search results, not of AI answers. An engine that honours it drops " +
		"the site.",
	Bad:  "User-agent: *\nContent-Signal: search=no, ai-train=no\nAllow: /\n",
	Good: "User-agent: *\nContent-Signal: search=yes, ai-train=no\nAllow: /\n",
	run: func(p *pass) {
		for _, m := range p.members {
			if m.Entry == nil || !m.Entry.Leading {
				continue
			}
			u := p.file.Terms(m).Usage(dialect.Decision{Allowed: true}, "/", dialect.Search)
			if u.Stance == dialect.Refused && p.decide(p.policy(m), "/").Allowed {
				p.report(issue{
					line: u.Line, url: "/",
					message: "a search engine that honours content signals will drop the site from its results",
					harm:    harm.Harm{Who: harm.Leading, Extent: harm.All},
					remedy: "to stay in search and out of AI answers, allow search, " +
						"and refuse only ai-input or ai-use",
				})
			}
		}
	},
}

var tokenStacked = &Check{
	Name: "token-stacked", Severity: report.Warning,
	Summary: "The token for AI training shares its rules with the * group.",
	Doc: "Names that stand together share their rules. A `Disallow: /` that is meant to refuse training then " +
		"blocks every crawler, search engines included, and an `Allow` permits training. Give the token a group of " +
		"its own.",
	Bad:  "User-agent: *\nUser-agent: " + dialect.TrainingToken + "\nDisallow: /private/\n",
	Good: "User-agent: *\nDisallow: /private/\n\nUser-agent: " + dialect.TrainingToken + "\nDisallow: /\n",
	run: func(p *pass) {
		general := map[dialect.Range]bool{}
		for group := range p.file.Choose(crawlers.Unnamed).Groups() {
			general[group] = true
		}
		for _, agentLine := range p.file.Choose(crawlers.Token).AgentLines {
			if general[agentLine.Group] {
				p.report(issue{
					line: int(agentLine.Line),
					message: "training is refused only where every crawler is blocked, " +
						"since this token shares the rules of the * group",
					remedy: "end the * group with a rule of its own, and give the token its own group below it",
				})
			}
		}
	},
}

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
