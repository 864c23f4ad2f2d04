package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/robots/robots/internal/engine/catalogue"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/pattern"
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/tool/rewrite"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/harm"
)

var agentEmpty = &Check{
	Name: "agent-empty", Severity: report.Error,
	Summary: "A User-agent line names no crawler.",
	Doc:     "An empty name does not mean everyone: `*` does. The rules of such a group bind nobody.",
	Bad:     "User-agent:\nDisallow: /cart\n",
	Good:    "User-agent: *\nDisallow: /cart\n",
	run:     eachValue(findEmptyAgent),
}

var agentWildcard = &Check{
	Name: "agent-wildcard", Severity: report.Error,
	Summary: "A crawler's name holds a wildcard.",
	Doc: "`*` means every crawler when it stands alone, and nothing inside a name. Give each crawler a line. It is " +
		"an error if a leading search crawler is missed, a warning for another known one, and otherwise a hint: " +
		"most parsers drop a star after a whole name.",
	Bad:  "User-agent: Google*\nDisallow: /cart\n",
	Good: "User-agent: Googlebot\nDisallow: /cart\n",
	run:  eachValue(findAgentWildcard, findMisspeltToken),
}

var agentNotAToken = &Check{
	Name: "agent-not-a-token", Severity: report.Warning,
	Summary: "A User-agent line holds more than one name of letters, hyphens and underscores.",
	Doc: "Most crawlers keep only the first word of a header, a list or a name with a version, and Yandex compares " +
		"the whole value. So `Googlebot Image` binds Googlebot itself. Catalogued names with a space or a dot are " +
		"not reported. It is a hint unless a known crawler gets other rules than were meant for it.",
	Bad:  "User-agent: Googlebot Image\nDisallow: /\n",
	Good: "User-agent: Googlebot-Image\nDisallow: /\n",
	run:  eachValue(findNonToken, findAgentWildcard, findMisspeltAgent, findMisspeltToken),
}

var agentMisspelt = &Check{
	Name: "agent-misspelt", Severity: report.Warning,
	Summary: "A name is a slip away from that of a well-known crawler.",
	Doc: "A crawler obeys a group only under its exact name, in any letter case. " +
		"Where the crawler gets such rules anyway, or is little known, this is a hint.",
	Bad:  "User-agent: GPT-Bot\nDisallow: /\n",
	Good: "User-agent: GPTBot\nDisallow: /\n",
	run:  eachValue(findMisspeltAgent, findAgentWildcard),
}

var agentRetired = &Check{
	Name: "agent-retired", Severity: report.Warning,
	Summary: "A crawler now goes by another name.",
	Doc: "Its operator no longer lists the old name, so a group for it cannot be relied on. " +
		"Where the crawler gets such rules anyway, this is a hint. The fix adds the new name, and keeps the old.",
	Bad:  "User-agent: anthropic-ai\nDisallow: /\n",
	Good: "User-agent: ClaudeBot\nDisallow: /\n",
	run:  eachValue(findRetiredAgent),
}

func findEmptyAgent(l textLine) *issue {
	if l.Field != syntax.UserAgent || l.value != "" || l.isContinued() {
		return nil
	}
	return &issue{
		message: "no crawler obeys a group on account of this line, since it names none",
		remedy:  `write a crawler's name, or "User-agent: *" for all`,
	}
}

func findAgentWildcard(l textLine) *issue {
	if l.Field != syntax.UserAgent || !strings.Contains(l.value, "*") ||
		dialect.RFC9309.Token(l.value) == dialect.Everyone || strings.Contains(l.value, ",") {
		return nil
	}
	const cause = "a * in a name is no wildcard"
	name := strings.Trim(l.value, "*./{}: ")
	if name == "" {
		return l.fixTo("no crawler obeys the group for "+cite(l.value)+", since only a * that stands alone "+
			"means them all", dialect.Everyone)
	}
	if e := lookUp(name); e != nil {
		return l.misnamed(cause, e)
	}
	var meant []*catalogue.Entry
	if glob := pattern.NewGlob(syntax.Fold(l.value), true); l.budget.Spend(costCatalogueSearch) {
		for _, c := range catalogue.InUse().All() {
			if isProminent(c) && glob.Match(syntax.Fold(c.Name)) {
				meant = append(meant, c)
			}
		}
	}
	i := l.misnamed(cause, meant...)
	i.remedy, i.repair = "give each crawler's full name a User-agent line of its own", nil
	if i.harm.Who == harm.Leading {
		i.severity = report.Error
	}
	return i
}

// isOddName reports whether the line is a User-agent with an uncatalogued name.
func (l textLine) isOddName() bool {
	if l.Field != syntax.UserAgent || l.value == "" || l.value == dialect.Everyone || dialect.IsTrainingToken(l.value) {
		return false
	}
	return lookUp(l.value) == nil
}

func lookUp(name string) *catalogue.Entry { return catalogue.InUse().Lookup(name) }

func findNonToken(l textLine) *issue {
	if l.Field != syntax.UserAgent || dialect.RFC9309.Token(l.value) == l.value || !l.isOddName() {
		return nil
	}
	token := dialect.RFC9309.Token(l.value)
	cause := "most crawlers take only " + cite(token) + " for the name"
	if token == "" {
		cause = "it does not start with a name"
	}
	if names := listedNames(l.value); len(names) > 1 {
		var known []*catalogue.Entry
		for _, name := range names {
			known = append(known, lookUp(name))
		}
		i := l.misnamed(cause, slices.DeleteFunc(known, func(e *catalogue.Entry) bool { return e == nil })...)
		return l.fixTo(i.message, names...).lowered(i.severity)
	}
	parts := strings.Fields(l.value)
	e := cmp.Or(lookUp(strings.Join(parts, "-")), lookUp(strings.Join(parts, "")),
		lookUp(strings.Trim(dialect.Product(l.value), `"'“”`)))
	plain := e != nil
	// "Yandex.Gazeta Bot" is not Yandex, and to rename its ban so would lose the site an engine.
	e = cmp.Or(e, catalogue.InUse().Identify(l.value))
	if e == nil || !plain && e == lookUp(token) {
		return l.misnamed(cause)
	}
	i := l.misnamed(cause, e)
	if caught := lookUp(token); matters(caught) && caught != e {
		i = l.fixTo("the group for "+cite(l.value)+" is read as one for "+caught.Name+", not "+e.Name+", since "+cause,
			e.Name)
	}
	if !plain {
		i.repair = nil
	}
	return i
}

// listedNames returns the names in a list, or nil if value is none. Spaces part
// only names that are catalogued, since one name may have several words.
func listedNames(value string) []string {
	names := strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(",;|", r) })
	spaced := len(names) == 1
	if spaced {
		names = strings.Fields(value)
	}
	for i := range names {
		names[i] = strings.TrimSpace(names[i])
		if lookUp(names[i]) == nil && (spaced || names[i] == "" || dialect.RFC9309.Token(names[i]) != names[i]) {
			return nil
		}
	}
	return names
}

func findMisspeltAgent(l textLine) *issue {
	if !l.isOddName() {
		return nil
	}
	if e := crawlers.Respelt(l.value); e != nil {
		return l.misnamed("the name must be exact", e)
	}
	return nil
}

func successorOf(name string) string {
	hadName := func(e *catalogue.Entry) bool { return containsName(e.FormerNames, name) }
	if e := catalogue.InUse().Find(hadName); e != nil {
		return e.Name
	}
	return ""
}

func containsName(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return syntax.EqualFold(other, name) })
}

func findRetiredAgent(l textLine) *issue {
	if l.Field != syntax.UserAgent || successorOf(l.value) == "" {
		return nil
	}
	name := successorOf(l.value)
	i := l.misnamed("its operator has retired that name", lookUp(name))
	if i.repair != nil {
		i.remedy = "add " + cite("User-agent: "+name) + " below it"
		i.repair = rewrite.InsertAfter(l.doc, l.n, "User-agent: "+name)
	}
	return i
}
