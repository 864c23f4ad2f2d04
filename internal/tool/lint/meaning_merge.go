package lint

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/prove"
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/tool/rewrite"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/harm"
)

var groupsMerge = &Check{
	Name: "groups-merge", Severity: report.Error,
	Summary: "A group without rules joins the group below it.",
	Doc: "Only an Allow or Disallow line ends a list of names. Crawl-delay, Sitemap and blank lines do not, so the " +
		"names above them take the rules of the next group. It is an error when that blocks the whole site for a " +
		"search crawler, a hint when the crawler ends up with the general rules anyway or reads as one more in a " +
		"list of bans, and otherwise a warning. Give the group a rule of its own: the general rules again, or an " +
		"empty `Disallow:`.",
	Bad:  "User-agent: bingbot\nCrawl-delay: 5\n\nUser-agent: BadBot\nDisallow: /\n",
	Good: "User-agent: bingbot\nCrawl-delay: 5\nDisallow:\n\nUser-agent: BadBot\nDisallow: /\n",
	run: func(p *pass) {
		stranded := p.strandedLines()
		if len(stranded) == 0 {
			return
		}
		general := mergesKey(p.file.Choose(crawlers.Unnamed.In(p.view.Dialect)), stranded)
		// Crawlers of one cohort can sit in different stacks of its group.
		for _, members := range crawlers.FoldBy(p.members, func(m crawlers.Crawler) string {
			key := fmt.Sprint(m.Agent.Dialect.Traits().TightStacks)
			m = m.In(p.view.Dialect)
			key += p.file.Key(m)
			if choice := p.file.Choose(m); choice.Name != dialect.Everyone {
				return key + mergesKey(choice, stranded)
			}
			return key + general
		}) {
			if !p.budget.Spent() {
				p.reportMerge(members, stranded)
			}
		}
		p.limitCopies()
	},
}

// A merge is a stack of names that looks like a group, and is not one.
type merge struct {
	last int32 // its last line
	next int32 // the User-agent line that it joins
	// apart is set if it was plainly meant to stand alone, and is no name in a list of bans.
	apart bool
}

// mergesKey is equal for choices whose lines are caught in the same merges.
func mergesKey(choice dialect.Choice, stranded map[int32]merge) string {
	digest := sha256.New()
	for _, agentLine := range choice.AgentLines {
		fmt.Fprint(digest, stranded[agentLine.Line])
	}
	return string(digest.Sum(nil))
}

// strandedLines returns the merge that each User-agent line is caught in, if any.
func (p *pass) strandedLines() map[int32]merge {
	stranded, agentLines, first := map[int32]merge{}, p.view.AgentLines, 0
	general := false // the open stack holds *
	for i := 0; i+1 < len(agentLines); i++ {
		here, next := agentLines[i], agentLines[i+1]
		general = general || p.view.Dialect.Token(p.view.Value(int(here.Line))) == dialect.Everyone
		if here.Group == next.Group {
			last, blank, hasExtra := here.Line, false, false
			for n := here.Line + 1; n < next.Line; n++ {
				if field := p.view.Field(int(n)); field == syntax.Blank {
					blank = true
				} else if field != syntax.Comment {
					last, hasExtra = n, hasExtra || field.IsExtra()
				}
			}
			// Lists of blocked names are often spaced out on purpose, but * is not
			// one of them, unless the whole file is double-spaced.
			spaced := int(next.Line) < len(p.view.Lines) && p.view.Field(int(next.Line)+1) == syntax.Blank
			if last == here.Line && !(blank && general && !spaced) {
				continue
			}
			for _, agentLine := range agentLines[first : i+1] {
				stranded[agentLine.Line] = merge{last, next.Line, general || hasExtra && blank}
			}
		}
		first, general = i+1, false
	}
	return stranded
}

func (p *pass) reportMerge(members []crawlers.Crawler, stranded map[int32]merge) {
	reader := members[0].In(p.view.Dialect)
	choice := p.file.Choose(reader)
	at := slices.IndexFunc(choice.AgentLines, func(s dialect.AgentLine) bool { return stranded[s.Line] != merge{} })
	if at < 0 {
		return
	}
	agentLine, m := choice.AgentLines[at], stranded[choice.AgentLines[at].Line]
	unmerged := slices.DeleteFunc(slices.Clone(choice.AgentLines), func(s dialect.AgentLine) bool {
		return stranded[s.Line] != merge{}
	})
	apart := p.file.Compile(p.view.Dialect, dialect.Choice{AgentLines: unmerged})
	p.budget.SpendOnPolicy(apart)
	merged := p.policy(reader)
	change, found, err := prove.First(prove.Diff(apart, merged, prove.Scope{}, p.budget))
	if !p.decided(err) || !found {
		return
	}
	extent := harm.Blocked(merged)
	i := issue{
		line: int(agentLine.Line), severity: report.Warning, url: change.URL,
		harm:   harm.Harm{Who: harm.AudienceOf(members...), Extent: extent},
		remedy: `end the group with a rule of its own, such as an empty "Disallow:"`,
	}
	effect := whom(members) + " must obey rules that were written for another crawler"
	general := choice.Name == dialect.Everyone
	joinsGeneral := p.view.Dialect.Token(p.view.Value(int(m.next))) == dialect.Everyone
	switch {
	case members[0].Agent.Dialect.Traits().TightStacks:
		i.severity = report.Hint
		effect = "most parsers, though not that of " + whom(members) + ", give this name another crawler's rules"
	case extent >= harm.NearlyAll:
		effect = extent.Noun() + " is blocked for " + whom(members)
		if i.harm.Who >= harm.Search {
			i.severity = report.Error
		}
	case !general && (joinsGeneral || p.sameVerdicts(merged, p.general())):
		i.severity, effect = report.Hint, whom(members)+" gets the general rules only by chance"
	}
	// An odd name that was not set apart is most likely one more in a list of bans.
	isKnown := func(m crawlers.Crawler) bool { return matters(m.Entry) }
	if allRetired(members) || !m.apart && !slices.ContainsFunc(members, isKnown) {
		i.severity = report.Hint
	}
	ruled := m.next
	for stranded[ruled] != (merge{}) && p.budget.Spend(prove.CostVisit) {
		ruled = stranded[ruled].next
	}
	i.message = fmt.Sprintf("%s, since this group has no rules and joins the one at %s", effect, p.cite(ruled))
	blocked := harm.Blocked(p.general())
	switch {
	case general || blocked == harm.None || blocked == harm.All:
		i.repair = rewrite.InsertAfter(p.doc, int(m.last), "Disallow:")
	default:
		i.remedy = "end the group with rules of its own, such as those of the * group"
		// A search crawler can only gain if it now has nothing.
		if p.readersAt(i.line).who == harm.Others || extent == harm.All {
			p.copyGeneral(&i, int(m.last))
		}
	}
	if !m.apart || i.severity == report.Hint {
		i.repair, i.copies = nil, 0
	}
	p.report(i)
}
