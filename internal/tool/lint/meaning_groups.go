package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/robots/robots/internal/engine/catalogue"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/prove"
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/tool/rewrite"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/harm"
)

func (p *pass) general() *dialect.Policy { return p.policy(crawlers.Unnamed.In(p.view.Dialect)) }

// mostCopied keeps the repairs of one check from burying the file in copies.
const mostCopied = 100

// limitCopies withdraws the repairs that copy the * group, if together they would add too many lines.
// It is all or none, so that a second run does not go on where the first stopped.
func (p *pass) limitCopies() {
	copied := 0
	for _, i := range p.issues {
		copied += i.copies
	}
	for at, i := range p.issues {
		if i.copies > 0 && copied > mostCopied {
			p.issues[at].repair = nil
		}
	}
}

// copyGeneral makes the issue's repair a copy of the * group's rules, below a line.
func (p *pass) copyGeneral(i *issue, below int) {
	general := p.general()
	i.copies = general.Set.Len()
	if i.copies > mostCopied {
		return
	}
	var lines []int
	for rule := range rulesOf(general) {
		lines = append(lines, int(rule.Line))
	}
	slices.Sort(lines)
	rules := []string{}
	for _, n := range slices.Compact(lines) {
		rules = append(rules, p.view.Field(n).Key()+": "+p.view.Value(n))
	}
	i.copies, i.repair = len(rules), rewrite.InsertAfter(p.doc, below, rules...)
}

var namedGroupDropsRules = &Check{
	Name: "named-group-drops-rules", Severity: report.Warning,
	Summary: "A crawler's own group allows URLs that the * group blocks.",
	Doc: "A crawler obeys one group only. Once it has its own, nothing under `User-agent: *` binds it, so the " +
		"general rules must be repeated there. A group that plainly allows everything, with `Allow: /` or an empty " +
		"`Disallow:`, is taken to mean it. So is an advertising crawler's. It is a warning where the group has no " +
		"rules at all. So it is where the group lacks half of the general ones or more, and either is a well-known " +
		"search crawler's or has no rule of its own. Otherwise the difference may well be meant, and it is a hint. " +
		"The rules are copied for you only into a group without any, and never a search crawler's.",
	Bad:  "User-agent: *\nDisallow: /cart\n\nUser-agent: Googlebot\nDisallow: /drafts/\n",
	Good: "User-agent: *\nDisallow: /cart\n\nUser-agent: Googlebot\nDisallow: /cart\nDisallow: /drafts/\n",
	run: func(p *pass) {
		general := p.general()
		// Where * blocks nearly all, named groups are there to let some crawlers in.
		if !p.decide(general, harm.AnyPage).Allowed {
			return
		}
		// Most large files have no named group, and need no such proof.
		blocked := sync.OnceValue(func() []prove.Change { return p.blockedURLs(general) })
		for _, cohort := range p.cohorts {
			if !p.hasOwnGroup(cohort[0]) {
				continue
			}
			// Those that ignore * lose nothing, and advertising crawlers are let past it so that ads keep running.
			members := those(cohort, func(m crawlers.Crawler) bool {
				return !m.Agent.NamedOnly && m.Class() != catalogue.Ads && !p.file.IsFragment(m)
			})
			if members != nil && !p.budget.Spent() {
				p.reportDropped(members, blocked)
			}
		}
		p.limitCopies()
	},
}

func (p *pass) reportDropped(members []crawlers.Crawler, blocked func() []prove.Change) {
	choice, policy := p.file.Choose(members[0]), p.policy(members[0])
	if p.allowsAllOnPurpose(choice, policy) {
		return
	}
	// A group with none but general rules is a copy that has fallen behind.
	bare, copied := true, true
	for rule := range rulesOf(policy) {
		d := p.decide(p.general(), rule.Glob.Text)
		bare, copied = false, d.Rule.Glob == rule.Glob && d.Allowed == rule.Allow
		if !copied {
			break
		}
	}
	mayBeMeant := !copied && !hasProminentSearcher(members) || allRetired(members)
	if mayBeMeant && !p.hints {
		return
	}
	i := issue{line: int(choice.AgentLines[0].Line)}
	var dropped []string
	for _, c := range blocked() {
		d := p.decide(policy, c.URL)
		if d.Allowed && (d.Reason != dialect.ByRule || harm.OfPattern(d.Rule.Glob) == harm.All) {
			dropped = append(dropped, words.Shorten(c.New.Written, 40))
			i.url = cmp.Or(i.url, c.URL)
		}
		if p.budget.Spent() {
			break
		}
	}
	if dropped == nil {
		return
	}
	i.message = fmt.Sprintf(`%s may fetch %s, which the rules under "User-agent: *" block, `+
		"since a crawler with a group of its own obeys no other",
		whom(members), words.List(dropped, 3))
	i.remedy = `repeat the rules under "User-agent: *" here`
	who := harm.AudienceOf(members...)
	if who >= harm.Search {
		// A group of its own is a common way to let a search engine at what pages need.
		i.remedy += ", except any that block stylesheets, scripts or pages that should be found"
	}
	switch {
	case mayBeMeant || !bare && 2*len(dropped) < len(blocked()):
		i.severity, i.remedy = report.Hint, "unless that is meant, "+i.remedy
	case bare && who == harm.Others:
		p.copyGeneral(&i, p.lastOwnLine(choice.AgentLines[len(choice.AgentLines)-1].Group))
	}
	p.report(i)
}

// lastOwnLine returns the last line that is plainly part of a group.
func (p *pass) lastOwnLine(group dialect.Range) int {
	n := int(group.Last)
	for f := p.view.Field(n); f != syntax.UserAgent && !f.IsRule() && !f.IsExtra(); f = p.view.Field(n) {
		n--
	}
	return n
}

func (p *pass) allowsAllOnPurpose(choice dialect.Choice, policy *dialect.Policy) bool {
	for rule := range rulesOf(policy) {
		if !rule.Allow {
			return false
		}
	}
	for group := range choice.Groups() {
		for n := int(group.First); n <= int(group.Last); n++ {
			field, value := p.view.Field(n), p.view.Value(n)
			if field == syntax.Disallow || field == syntax.Allow && strings.Trim(value, "/*") == "" {
				return true
			}
		}
	}
	return false
}

var repeatedGroup = &Check{
	Name: "repeated-group", Severity: report.Hint,
	Summary: "A name heads more than one group.",
	Doc: "Today's crawlers merge the groups, so a rule far away can overrule one here. Crawlers that follow the " +
		"texts of 1994 and 1996 read only the first, and Yandex's analyser reports a second `*` group as an error.",
	Bad:  "User-agent: *\nDisallow: /a/\n\nUser-agent: *\nDisallow: /b/\n",
	Good: "User-agent: *\nDisallow: /a/\nDisallow: /b/\n",
	run: func(p *pass) {
		first := map[string]dialect.AgentLine{}
		for _, agentLine := range p.view.AgentLines {
			value := p.view.Value(int(agentLine.Line))
			if earlier, seen := first[syntax.Fold(value)]; !seen {
				first[syntax.Fold(value)] = agentLine
			} else if earlier.Group != agentLine.Group && value != "" {
				p.report(issue{
					line: int(agentLine.Line),
					message: fmt.Sprintf("%q already has a group at line %d; today's crawlers merge the two, "+
						"and older ones skip this one", words.Shorten(value, 60), earlier.Line),
					remedy: "keep each crawler's rules in one group",
				})
			}
		}
	},
}

var emptyGroup = &Check{
	Name: "empty-group", Severity: report.Hint,
	Summary: "A group has no lines.",
	Doc: "A name with nothing under it allows everything, since it also frees that crawler from the `*` group. " +
		"Say so with `Disallow:`, or remove the name.",
	Bad:  "User-agent: *\nDisallow: /cart/\n\nUser-agent: ShopBot\n",
	Good: "User-agent: *\nDisallow: /cart/\n\nUser-agent: ShopBot\nDisallow:\n",
	run: func(p *pass) {
		for group := range (dialect.Choice{AgentLines: p.view.AgentLines}).Groups() {
			saysSomething := func(l syntax.Line) bool { return l.Field.IsRule() || l.Field.IsExtra() }
			if !slices.ContainsFunc(p.view.Lines[group.First:group.Last], saysSomething) {
				p.report(issue{
					line:    int(group.First),
					message: "this group is empty, so it allows everything to the crawlers that it names",
					remedy:  `add an empty "Disallow:" if that is meant, or remove the group`,
				})
			}
		}
	},
}
