package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/prove"
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/harm"
)

// signalReaders parts the crawlers by the signals that they are given. Most files have none, and need no parting.
func (s *subject) signalReaders() [][]crawlers.Crawler {
	isSignal := func(l syntax.Line) bool { return l.Field == syntax.ContentSignal || l.Field == syntax.ContentUsage }
	if !slices.ContainsFunc(s.doc.Lines, isSignal) {
		return nil
	}
	return crawlers.FoldBy(s.members, s.file.ExtrasKey)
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
	run: func(p *pass) {
		for _, alike := range p.signalReaders() {
			terms := p.file.Terms(alike[0])
			terms.Tokens = p.file.SharedToken()
			if terms.Runs != nil && !p.budget.Spent() {
				for _, purpose := range dialect.Purposes {
					p.reportContradiction(alike[0], terms, purpose)
				}
			}
		}
	},
}

func (p *pass) reportContradiction(m crawlers.Crawler, terms dialect.Terms, purpose dialect.Purpose) {
	// Lines of one kind contradict only where they have the same path, so those paths are tried too.
	var urls []string
	for _, v := range dialect.Vocabularies {
		for s := range v.In(terms) {
			if p.budget.Spend(costSampleURL) && len(urls) < mostCopied {
				urls = append(urls, plainURL(s.Path))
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
	run: func(p *pass) {
		for _, alike := range p.signalReaders() {
			m := alike[0]
			terms := p.file.Terms(m)
			terms.Tokens = p.file.SharedToken()
			for _, v := range dialect.Vocabularies {
				for s := range v.In(terms) {
					if s.Path != "" && p.budget.Spend(costSignalLine*p.file.LinesRead(m)) {
						p.reportHiddenSignal(m, terms, v, s)
					}
				}
			}
		}
	},
}

func (p *pass) reportHiddenSignal(m crawlers.Crawler, terms dialect.Terms, v dialect.Vocabulary, s dialect.Statement) {
	url := plainURL(s.Path)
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

// plainURL returns a URL that a signal's path matches.
func plainURL(path string) string {
	return strings.NewReplacer("*", "", "$", "").Replace(cmp.Or(path, "/"))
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
