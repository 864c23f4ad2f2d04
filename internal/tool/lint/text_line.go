package lint

import (
	"slices"
	"strings"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/tool/rewrite"
)

var ruleBeforeGroup = &Check{
	Name: "rule-before-group", Severity: report.Error,
	Summary: "A rule stands above the first User-agent line.",
	Doc: "A rule binds only the crawlers that are named above it, so one at the top of the file binds none. " +
		"A `Crawl-delay` or a content signal in that place is a warning.",
	Bad:  "Disallow: /cart\n\nUser-agent: *\nDisallow: /search\n",
	Good: "User-agent: *\nDisallow: /cart\nDisallow: /search\n",
	run:  checkPreamble,
}

var gluedLines = &Check{
	Name: "glued-lines", Severity: report.Error,
	Summary: "Two directives share a line.",
	Doc: "Crawlers take all the rest of a line for the first field's value, so that value is wrong and the second " +
		"directive is lost. It happens when files are joined and the first does not end in a line break.",
	Bad:  "User-agent: *\nDisallow: /cartDisallow: /search\n",
	Good: "User-agent: *\nDisallow: /cart\nDisallow: /search\n",
	run:  eachLine(findGlue),
}

func checkPreamble(p *pass) {
	var rules, extras []int
	for n := 1; n <= len(p.doc.Lines); n++ {
		l := p.textLine(n)
		if l.meansUserAgent() {
			break
		}
		if l.Field.IsRule() && l.Quirk&syntax.Cut == 0 {
			rules = append(rules, n)
		} else if l.Field.IsExtra() && l.Field != syntax.License {
			extras = append(extras, n)
		}
	}
	const remedy = `move it into a group, or put "User-agent: *" above it`
	const cause = ", since no User-agent line stands above"
	if len(rules) == 0 {
		for _, n := range extras {
			message := "no crawler obeys " + cite(p.code(n)) + cause
			p.report(issue{line: n, severity: report.Warning, message: message, remedy: remedy})
		}
		return
	}
	what := cite(p.code(rules[0]))
	if len(rules) > 1 {
		what += " or the " + words.Count(len(rules)-1, "rule") + " after it"
	}
	i := issue{line: rules[0], message: "no crawler obeys " + what + cause, remedy: remedy}
	// Above another crawler's group, they may as well be meant for that one.
	if below := p.view.AgentLines; len(below) == 0 || p.view.Value(int(below[0].Line)) == dialect.Everyone {
		i.repair = rewrite.InsertAfter(p.doc, slices.Min(append(extras, rules[0]))-1, "User-agent: *")
	}
	p.report(i)
}

// meansUserAgent reports whether the line holds a User-agent, be it one so
// damaged that another check reports it.
func (l textLine) meansUserAgent() bool {
	field, _ := l.colonless()
	if l.Field == syntax.UserAgent || field == syntax.UserAgent || l.respelt() == syntax.UserAgent {
		return true
	}
	if slices.ContainsFunc(l.missingBreaks(), func(b missingBreak) bool { return b.field == syntax.UserAgent }) {
		return true
	}
	return l.strange() && startsFold(unmask(l.code()).text, syntax.UserAgent.Key())
}

// A missingBreak is the gap before a second directive on one line.
type missingBreak struct {
	gap   syntax.Span
	field syntax.Field
}

// missingBreaks returns the places at which further directives start inside the line.
func (l textLine) missingBreaks() []missingBreak {
	if l.Field == syntax.Comment {
		return l.breakInComment()
	}
	if l.Field.Known() && l.Quirk == 0 && !strings.Contains(l.value, ":") {
		return nil
	}
	var breaks []missingBreak
	code, span := l.code(), l.parts().Code
	for from := 0; ; {
		colon := strings.IndexByte(code[from:], ':')
		if colon < 0 {
			return breaks
		}
		before, after := code[from:from+colon], code[from+colon+1:]
		field := gluedField(before, after)
		lead := before[:len(before)-len(field.Key())]
		// Before the first colon only "User-agent * Disallow:" holds two.
		if field.Known() && (from > 0 || l.Field.Known() && strings.Contains(strings.TrimSpace(lead), " ")) {
			breaks = append(breaks, missingBreak{subspan(span, from+len(trimGlue(lead)), from+len(lead)), field})
		}
		from += colon + 1
	}
}

// gluedField returns the field whose key ends the text before a colon, or
// Unknown. A path such as /wiki/Sitemap:Help or localhost:80 holds none.
func gluedField(before, after string) syntax.Field {
	const enough = 100 // to judge a value by, however long the line
	value, _, _ := strings.Cut(strings.TrimLeft(after[:min(len(after), enough)], " \t"), " ")
	// Backwards, so that Disallow is tried before Allow.
	for f := syntax.CleanParam; f >= syntax.UserAgent; f-- {
		if !endsFold(before, f.Key()) {
			continue
		}
		lead := before[:len(before)-len(f.Key())]
		setOff := strings.HasPrefix(after, " ") || strings.HasSuffix(lead, " ")
		if setOff && f <= syntax.CrawlDelay || suits(f, value) && (setOff || f <= syntax.CrawlDelay) {
			return f
		}
	}
	return syntax.Unknown
}

// trimGlue drops what stands in for a line break at the end of s.
func trimGlue(s string) string {
	s = strings.TrimRight(s, " \t"+syntax.BOM)
	for _, glue := range []string{`\n`, `\r`, "<br>", "<br/>", "<br />"} {
		s = strings.TrimSuffix(s, glue)
	}
	return strings.TrimRight(s, " \t")
}

// breakInComment finds a User-agent that the last word of a comment runs into,
// where a rule below shows that it was not commented out on purpose.
func (l textLine) breakInComment() []missingBreak {
	if l.n == len(l.doc.Lines) || !l.doc.Line(l.n+1).Field.Known() {
		return nil
	}
	span := l.parts().Comment
	comment := l.doc.Slice(span)
	at := strings.LastIndex(syntax.Fold(comment), "user-agent:")
	if at < 1 || comment[at] != 'U' || !isAlphanumeric(rune(comment[at-1])) {
		return nil
	}
	return []missingBreak{{subspan(span, at, at), syntax.UserAgent}}
}

func findGlue(l textLine) *issue {
	breaks := l.missingBreaks()
	if len(breaks) == 0 {
		return nil
	}
	lost := syntax.Span{Start: breaks[0].gap.End, End: l.parts().Code.End}
	if l.Field == syntax.Comment {
		lost.End = l.parts().Comment.End
	}
	// Lines that lose the same text are one finding. So a list of bans is repaired as one:
	// alone, a later one would join the groups above it.
	i := &issue{
		span:    lost,
		message: "crawlers miss " + cite(l.doc.Slice(lost)) + ", since it has no line of its own",
		remedy:  "start a new line before " + cite(breaks[0].field.Key()+":"),
	}
	for _, b := range breaks {
		i.repair = append(i.repair, rewrite.Edit{Span: b.gap, Text: l.doc.LineEnd()})
	}
	// Such a line is a whole group. Parted, its rule would bind the names above it too.
	if l.Field == syntax.UserAgent && breaks[0].field.IsRule() && l.followsBareStar() {
		i.remedy = `end the * group above with "Disallow:", and ` + i.remedy
		i.repair = append(i.repair, rewrite.InsertAfter(l.doc, l.n-1, "Disallow:", "")...)
	}
	return i
}

// followsBareStar reports whether the nearest line above that says anything is "User-agent: *".
func (l textLine) followsBareStar() bool {
	for n := l.n - 1; n > 0; n-- {
		if above := l.textLine(n); above.Field != syntax.Blank && above.Field != syntax.Comment {
			return above.Field == syntax.UserAgent && above.value == dialect.Everyone
		}
	}
	return false
}
