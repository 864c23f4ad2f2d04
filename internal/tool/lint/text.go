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

// textChecks look at how lines are written.
var textChecks = []*Check{
	Unseen, notServed,
	ruleBeforeGroup, missingColon, misspeltField, unknownField, unreadableLine, gluedLines, invisibleCharacter,
	notRobotsTxt, template, badEncoding, tooLarge, fileName,
	noLeadingSlash, absoluteURL, severalPaths, hashCutsRule, regexSyntax, dollarInside, badEscape, unencodedPath,
	agentEmpty, agentWildcard, agentNotAToken, agentMisspelt, agentRetired, tokenMisspelt,
	noindexField, delayInvalid, delayHuge, sitemapInvalid, sitemapNotPublic, hostInvalid, cleanParamInvalid,
	signalInvalid,
	ignoredField, notPortable,
}

// A textLine is the line that a check is looking at.
type textLine struct {
	*pass
	syntax.Line
	n     int
	value string
}

func (p *pass) textLine(n int) textLine { return textLine{p, p.doc.Line(n), n, p.doc.Value(n)} }

// A lineTest returns what is wrong with a line, or nil.
type lineTest func(textLine) *issue

// eachLine reports what test finds, but for lines that one of the more specific
// tests explains: one mistake gets one finding.
func eachLine(test lineTest, specific ...lineTest) func(*pass) {
	return func(p *pass) {
		for i, line := range p.doc.Lines {
			if line.Field == syntax.Blank || line.Quirk&syntax.Cut != 0 {
				continue
			}
			l := p.textLine(i + 1)
			if found := test(l); found != nil && !l.failsAny(specific...) {
				found.line = l.n
				p.report(*found)
			}
		}
	}
}

// eachValue is eachLine for a test that needs the line to have come apart into
// the key and the value that its author meant.
func eachValue(test lineTest, specific ...lineTest) func(*pass) {
	return eachLine(test, append(specific, findGlue, findInvisible, findSplitAtValue, findBadByteInCode)...)
}

func (l textLine) failsAny(tests ...lineTest) bool {
	return slices.ContainsFunc(tests, func(test lineTest) bool { return test(l) != nil })
}

func (l textLine) parts() syntax.Parts { return l.doc.Parts(l.n) }
func (l textLine) key() string         { return l.doc.Slice(l.parts().Key) }
func (l textLine) code() string        { return l.doc.Slice(l.parts().Code) }

// strange reports whether the line holds something, but no known field.
func (l textLine) strange() bool { return l.Field == syntax.Unknown || l.Field == syntax.Unreadable }

// fault returns an issue with the line's value.
func (l textLine) fault(message, remedy string) *issue {
	return &issue{span: l.Value, message: message, remedy: remedy}
}

// fixTo returns an issue whose repair is to give the line these values, each on
// a line of its own.
func (l textLine) fixTo(message string, values ...string) *issue {
	i := l.fault(message, `write "`+words.Shorten(l.Field.Key()+": "+values[0], 400)+`"`)
	if len(values) > 1 {
		i.remedy += ", and each of the others on a line of its own"
	}
	i.repair = rewrite.Replace(l.Value, strings.Join(values, l.doc.LineEnd()+l.Field.Key()+": "))
	return i
}

// lowered returns the issue with a severity below its check's.
func (i *issue) lowered(to report.Severity) *issue {
	i.severity = to
	return i
}

// skipped starts the message on a line that is damaged.
func (l textLine) skipped() string {
	// What RFC 9309 leaves open, only a crawler's own dialect can answer for.
	forgives := func(d dialect.Dialect) bool { return d != dialect.RFC9309 && l.file.View(d).Field(l.n).Known() }
	if slices.ContainsFunc(dialect.Current, forgives) {
		return "some crawlers skip " + cite(l.code())
	}
	return "every crawler skips " + cite(l.code())
}

// cite quotes text from the file, or for it, in a message.
func cite(text string) string { return `"` + words.Shorten(text, 80) + `"` }

// subspan returns the part of s between two offsets into its text.
func subspan(s syntax.Span, from, to int) syntax.Span {
	return syntax.Span{Start: s.Start + uint32(from), End: s.Start + uint32(to)}
}

func startsFold(s, prefix string) bool {
	return len(s) >= len(prefix) && syntax.EqualFold(s[:len(prefix)], prefix)
}

func endsFold(s, suffix string) bool {
	return len(s) >= len(suffix) && syntax.EqualFold(s[len(s)-len(suffix):], suffix)
}

func isAlphanumeric(r rune) bool { return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9' }
