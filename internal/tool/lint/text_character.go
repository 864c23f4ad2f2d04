package lint

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/tool/rewrite"
)

var invisibleCharacter = &Check{
	Name: "invisible-character", Severity: report.Error,
	Summary: "A field or a value holds a character that cannot be seen, or that passes for another.",
	Doc: "Zero-width and no-break spaces, full-width colons and Cyrillic letters among Latin ones come with text " +
		"that is pasted from a page or a word processor. Crawlers compare bytes, so the line does not say what it " +
		"shows. A path that is written in another script is not reported here.",
	Bad:  "User-agent: *\nDisallow： /cart\n",
	Good: "User-agent: *\nDisallow: /καλάθι\n",
	run:  eachLine(findInvisible, findGlue),
}

// garbledBOM is a byte order mark that was read as Latin-1 and saved again.
const garbledBOM = "ï»¿"

// latinFor maps Cyrillic and Greek letters to the Latin ones that they look like.
var latinFor = func() map[rune]rune {
	const latin = "aceijopsxyABCEHIKMOPSTXovABEHIKMNOPTXYZ"
	m := map[rune]rune{}
	for i, r := range []rune("асеіјорѕхуАВСЕНІКМОРЅТХονΑΒΕΗΙΚΜΝΟΡΤΧΥΖ") {
		m[r] = rune(latin[i])
	}
	return m
}()

// fullWidth is how far the full-width forms lie above ASCII.
const fullWidth = '！' - '!'

func isFullWidth(r rune) bool { return '！' <= r && r <= '～' }

func isUnseen(r rune) bool {
	return r != ' ' && r != '\t' &&
		(unicode.IsControl(r) || r >= utf8.RuneSelf && (unicode.IsSpace(r) || unicode.Is(unicode.Cf, r)))
}

func isForeignLetter(r rune) bool {
	return r > unicode.MaxLatin1 && (unicode.IsLetter(r) || unicode.IsMark(r))
}

// unmask returns the text that code appears to hold.
func unmask(code string) string {
	if !utf8.ValidString(code) {
		return code
	}
	var b strings.Builder
	runes := []rune(strings.TrimPrefix(code, garbledBOM))
	inKey, latin := true, false
	for i, r := range runes {
		if unicode.IsLetter(r) && (i == 0 || !unicode.IsLetter(runes[i-1])) {
			latin = isLatinWord(runes[i:])
		}
		seen := appearance(runes, i, inKey, latin)
		if seen >= 0 {
			b.WriteRune(seen)
		}
		inKey = inKey && seen != ':'
	}
	return b.String()
}

// isLatinWord reports whether the word that runes start with has ASCII letters,
// and otherwise only letters that pass for them.
func isLatinWord(runes []rune) bool {
	ascii := 0
	for _, r := range runes {
		if !unicode.IsLetter(r) {
			break
		}
		if r < utf8.RuneSelf {
			ascii++
		} else if latinFor[r] == 0 && !isFullWidth(r) {
			return false
		}
	}
	return ascii > 0
}

// appearance returns the character that runes[i] passes for, or -1 for none.
func appearance(runes []rune, i int, inKey, inLatinWord bool) rune {
	r := runes[i]
	// Persian and Indic words hold joiners, and Japanese ones wide spaces and signs.
	inScript := i > 0 && i+1 < len(runes) && isForeignLetter(runes[i-1]) && isForeignLetter(runes[i+1])
	startsValue := i > 0 && strings.ContainsRune(": \t：", runes[i-1])
	switch {
	case inScript && (r == '\u200c' || r == '\u200d' || r == '\u3000'):
		return r
	case isUnseen(r) && unicode.IsSpace(r):
		return ' '
	case isUnseen(r):
		return -1
	case isFullWidth(r) && (inKey || r == '＊' || r == '／' && startsValue || inLatinWord && unicode.IsLetter(r)):
		return r - fullWidth
	case inKey && unicode.Is(unicode.Pd, r), r == '\u2010', r == '\u2011':
		return '-'
	case inLatinWord && latinFor[r] != 0:
		return latinFor[r]
	}
	return r
}

func isPlainASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r > '~' || r < ' ' && r != '\t' })
}

func findInvisible(l textLine) *issue {
	if l.Field == syntax.Comment || isPlainASCII(l.doc.Slice(l.doc.Content(l.n))) {
		return nil
	}
	code, span := l.code(), l.parts().Code
	seen := unmask(code)
	meant := strings.Trim(seen, " \t")
	if seen == code || meant != "" && !syntax.Scan(meant).Line(1).Field.Known() {
		return nil
	}
	at, odd := firstDifference(code, seen)
	i := &issue{
		span: subspan(span, at, at+utf8.RuneLen(odd)), remedy: "retype the line as " + cite(meant),
		message: fmt.Sprintf("crawlers may not read %s as it appears, "+
			"since it holds an invisible or look-alike character (%U)", cite(meant), odd),
		repair: rewrite.Replace(span, meant),
	}
	switch {
	case meant == "":
		i.message = fmt.Sprintf("crawlers skip this line, since it holds an invisible character (%U)", odd)
		i.severity, i.remedy, i.tidy, i.repair = report.Hint, "delete the character", i.repair, nil
	case l.Field.IsRule() && i.span.Start >= l.Value.Start:
		return l.weighed(i, syntax.Scan(meant).Value(1))
	}
	return i
}

// firstDifference returns the first character of code that other does not have in its place.
func firstDifference(code, other string) (at int, r rune) {
	for at, r = range code {
		if !strings.HasPrefix(other[at:], string(r)) {
			break
		}
	}
	return at, r
}
