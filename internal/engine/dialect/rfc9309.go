package dialect

import (
	"strings"

	"github.com/robots/robots/internal/engine/pattern"
	"github.com/robots/robots/internal/engine/syntax"
)

// rfc9309 is the RFC read politely: where it leaves a choice, the owner's
// evident wish is obeyed.
var rfc9309 = grammar{
	name:     "rfc9309",
	Traits:   Traits{Current: true, Wildcards: true, Allow: true, ExemptsRobotsTxt: true},
	statuses: statusTable{redirects: MaxRedirects},
	// Half a rule can mean far more than the whole did, so a cut line is dropped.
	lines:      func(doc *syntax.Document) []syntax.Line { return refusing(doc, syntax.Cut) },
	separators: ruleFields,
	isGlobal:   startsWithStar,
	token:      leadingToken,
	names: func(value, name string) bool {
		if len(value) < len(name) || !syntax.EqualFold(value[:len(name)], name) {
			return false
		}
		return len(value) == len(name) || len(leadingToken(value)) == len(name)
	},
	addRule:  addRFC9309Rule,
	urls:     rfc9309Escapes,
	patterns: rfc9309Escapes,
}

// %2A and %24 are decoded because they are the RFC's way to name a plain * or $. Other reserved characters are
// compared as written: the RFC's figure 4 encodes ?u=https://a, but Google and crawler-commons do not.
var rfc9309Escapes = newCodec(Unsendable, func(c byte) bool {
	return isLetter(c) || isDigit(c) || strings.IndexByte("-._~*$", c) >= 0
})

func addRFC9309Rule(rules []pattern.Rule, r pattern.Rule) []pattern.Rule {
	if r.Written == "" {
		return rules
	}
	text, anchored := strings.CutSuffix(r.Written, "$")
	r.Glob, r.Rank = pattern.Glob{Text: text, Anchored: anchored}, int32(len(r.Written))
	touched := rfc9309Escapes.touched(text)
	if touched == 0 { // neither a wildcard nor an escape, as in most rules
		return append(rules, r)
	}
	normal := text
	if touched&inPattern != 0 {
		normal = rfc9309Escapes.pattern(text)
	}
	r.Glob = pattern.NewGlob(normal, anchored)
	if normal != text {
		// An escaped * or $ stays escaped in the normalised pattern that is measured.
		stillEscaped := strings.Count(normal, string(pattern.LiteralStar)) + strings.Count(text, "%24")
		r.Rank += int32(len(normal) - len(text) + 2*stillEscaped)
	}
	return append(rules, r)
}

// leadingToken admits digits, which the RFC does not: MJ12bot must see its ban.
func leadingToken(value string) string {
	return leadingRun(value, func(c byte) bool { return isLetter(c) || isDigit(c) || c == '_' || c == '-' })
}

func leadingRun(s string, belongs func(byte) bool) string {
	for i := range len(s) {
		if !belongs(s[i]) {
			return s[:i]
		}
	}
	return s
}

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }
func isDigit(c byte) bool  { return c-'0' < 10 }
