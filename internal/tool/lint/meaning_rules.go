package lint

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/prove"
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/tool/rewrite"
)

var overriddenRule = &Check{
	Name: "overridden-rule", Severity: report.Warning,
	Summary: "A rule never wins, and its opposite does.",
	Doc: "The longest matching pattern decides, wherever it stands, and Allow wins a tie. This rule loses for " +
		"every URL that it matches. A common cause is a CDN that adds `Allow: /` above a site's own `Disallow: /`.",
	Bad:  "User-agent: *\nAllow: /\n\nUser-agent: *\nDisallow: /\n",
	Good: "User-agent: *\nDisallow: /\n",
	run: func(p *pass) {
		for members, policy := range p.eachCohort() {
			if !hasBothKinds(policy) {
				continue
			}
			lines, who := prove.LinesOf(policy, p.budget), sync.OnceValue(func() string { return whom(members) })
			for rule := range rulesOf(policy) {
				if p.budget.Spent() {
					return
				}
				if url, by, ok := lines.Overruled(int(rule.Line)); ok && by.Allow != rule.Allow && by.Line > 0 {
					p.report(issue{
						line: int(rule.Line), url: url,
						message: fmt.Sprintf("%s %s for %s, since %s covers it and wins",
							cite(p.code(int(rule.Line))), idle(rule.Allow), who(), p.cite(by.Line)),
						remedy: "remove the one of the two that is not meant",
					})
				}
			}
		}
	},
}

func hasBothKinds(policy *dialect.Policy) bool {
	var allows, disallows bool
	for rule := range rulesOf(policy) {
		allows = allows || rule.Allow
		disallows = disallows || !rule.Allow
	}
	return allows && disallows
}

var duplicateRule = &Check{
	Name: "duplicate-rule", Severity: report.Hint,
	Summary: "A rule stands twice in one group.",
	Doc:     "The second copy does nothing, and whoever removes one later will be surprised by the other.",
	Bad:     "User-agent: *\nDisallow: /cart/\nDisallow: /cart/\n",
	Good:    "User-agent: *\nDisallow: /cart/\n",
	run: func(p *pass) {
		for n, first := range p.duplicates() {
			p.report(issue{
				line: n, message: fmt.Sprintf("this rule repeats line %d", first), remedy: "remove it",
				tidy: rewrite.Delete(p.doc, n),
			})
		}
	},
}

// duplicates maps each rule line that repeats one of its group to that line.
func (p *pass) duplicates() map[int]int {
	type rule struct {
		group dialect.Range
		field syntax.Field
		value string
	}
	first, repeats := map[rule]int{}, map[int]int{}
	for group := range (dialect.Choice{AgentLines: p.view.AgentLines}).Groups() {
		for n := int(group.First); n <= int(group.Last); n++ {
			if r := (rule{group, p.view.Field(n), p.view.Value(n)}); r.field.IsRule() && first[r] > 0 {
				repeats[n] = first[r]
			} else if r.field.IsRule() {
				first[r] = n
			}
		}
	}
	return repeats
}

var redundantRule = &Check{
	Name: "redundant-rule", Severity: report.Hint,
	Summary: "A rule changes no verdict.",
	Doc: "It is proved, wildcards included, that no crawler gets another verdict for any URL without this rule, " +
		"under `rfc9309`, `google` and `yandex`. `robots fmt --minimize --dialect rfc9309` removes all such rules.",
	Bad:  "User-agent: *\nDisallow: /*.pdf\nDisallow: /docs/*.pdf$\n",
	Good: "User-agent: *\nDisallow: /*.pdf\n",
	run: func(p *pass) {
		idle, err := rewrite.Redundant(p.file, p.budget)
		p.decided(err)
		duplicates := p.duplicates()
		for _, rule := range idle {
			field, message := p.view.Field(rule.Line), "this rule changes no verdict"
			// A Disallow that nothing covers is idle only by a mistake, which a check of the text names.
			isSpare := field == syntax.Allow && p.isSound(rule.Line)
			if rule.CoveredBy > 0 {
				isSpare = p.view.Field(rule.CoveredBy) == field // if not, it is for overridden-rule
				message += ": " + p.cite(int32(rule.CoveredBy)) + " already covers it"
			}
			if isSpare && duplicates[rule.Line] == 0 {
				p.report(issue{
					line: rule.Line, message: message, remedy: "remove it", tidy: rewrite.Delete(p.doc, rule.Line),
				})
			}
		}
	},
}

// isSound reports whether a rule stands in a group and has a pattern that can match.
func (p *pass) isSound(line int) bool {
	return len(p.view.AgentLines) > 0 && int(p.view.AgentLines[0].Line) < line &&
		strings.IndexAny(p.view.Value(line), "/*") == 0
}

var allowLeaks = &Check{
	Name: "allow-leaks", Severity: report.Hint,
	Summary: "An Allow with a wildcard also allows part of a blocked folder that it does not mention.",
	Doc: "The longer pattern wins, so a long Allow with a wildcard beats a short Disallow wherever both match. " +
		"Narrow the Allow, or add a longer Disallow for the overlap.",
	Bad:  "User-agent: *\nDisallow: /admin/\nAllow: /*/images/\n",
	Good: "User-agent: *\nDisallow: /admin/\nAllow: /admin/*/images/\n",
	run: func(p *pass) {
		for members, policy := range p.eachCohort() {
			if !hasBothKinds(policy) {
				continue
			}
			lines, who := prove.LinesOf(policy, p.budget), sync.OnceValue(func() string { return whom(members) })
			for rule := range rulesOf(policy) {
				if !rule.Allow || !strings.Contains(rule.Glob.Text, "*") || p.budget.Spent() {
					continue
				}
				for effect, err := range lines.Effects(int(rule.Line)) {
					blocked := effect.New.Glob
					if p.decided(err) && blocked.Prefix() == blocked.Text &&
						len(blocked.Text) > max(len(rule.Glob.Prefix()), 1) {
						p.report(issue{
							line: int(rule.Line), url: effect.URL,
							message: fmt.Sprintf("this rule also allows some of the URLs that %s blocks, for %s",
								p.cite(effect.New.Line), who()),
							remedy: "narrow it, or add a longer Disallow for the overlap",
						})
						break
					}
				}
			}
		}
	},
}

var bareWord = regexp.MustCompile(`^/[A-Za-z]{1,8}$`)

var prefixOverreach = &Check{
	Name: "prefix-overreach", Severity: report.Hint,
	Summary: "A short Disallow also blocks longer paths that start the same way.",
	Doc: "A rule is a prefix, not a folder: `/help` also blocks `/help.html` and `/helpful-tips`. " +
		"To block only the page and what is under it, write `/help$`, `/help?` and `/help/`.",
	Bad:  "User-agent: *\nDisallow: /help\n",
	Good: "User-agent: *\nDisallow: /help/\n",
	run: func(p *pass) {
		for _, policy := range p.eachCohort() {
			for rule := range rulesOf(policy) {
				url := rule.Written + ".html"
				if !rule.Allow && bareWord.MatchString(rule.Written) && p.decide(policy, url).Rule.Line == rule.Line {
					p.report(issue{
						line: int(rule.Line), url: url,
						message: fmt.Sprintf("this rule blocks every path that starts with %s, "+
							"such as %[1]s.html and %[1]s-guide", rule.Written),
						remedy: fmt.Sprintf("for the folder alone, write %s/; for the page alone, %[1]s$",
							rule.Written),
					})
				}
			}
		}
	},
}

var firstParameter = regexp.MustCompile(`^([^?$]*\*)\?([\w.%\[\]-]+=)\*?$`)

var firstParameterOnly = &Check{
	Name: "first-parameter-only", Severity: report.Hint,
	Summary: "A rule catches a query parameter only when it comes first.",
	Doc:     "`?sort=` does not match `?page=2&sort=price`. Add the same rule with `&` in place of `?`.",
	Bad:     "User-agent: *\nDisallow: /*?sort=\n",
	Good:    "User-agent: *\nDisallow: /*?sort=\nDisallow: /*&sort=\n",
	run: func(p *pass) {
		for _, policy := range p.eachCohort() {
			for rule := range rulesOf(policy) {
				m := firstParameter.FindStringSubmatch(rule.Written)
				if m == nil || rule.Allow || p.budget.Spent() {
					continue
				}
				url := dialect.Encode("/" + strings.TrimPrefix(strings.ReplaceAll(m[1], "*", "x"), "/") + "?y=1&" +
					m[2])
				if twin := "Disallow: " + m[1] + "&" + m[2]; p.decide(policy, url).Reason == dialect.NoMatch {
					p.report(issue{
						line: int(rule.Line), url: url,
						message: fmt.Sprintf("this misses %s when another parameter comes before it",
							words.Shorten(m[2], 60)),
						remedy: fmt.Sprintf("add %q", words.Shorten(twin, 120)),
						repair: rewrite.InsertAfter(p.doc, int(rule.Line), twin),
					})
				}
			}
		}
	},
}
