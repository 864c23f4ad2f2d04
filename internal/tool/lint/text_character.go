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

// An unmasked line is the text that a line appears to hold.
type unmasked struct {
	text string
	// first is the first character that is not what it seems, at offset at, which
	// is -1 if there is none.
	first rune
	at    int
}

func unmask(code string) unmasked {
	if rest, found := strings.CutPrefix(code, garbledBOM); found {
		return unmasked{unmask(rest).text, '\ufeff', 0}
	}
	if !utf8.ValidString(code) {
		return unmasked{code, 0, -1}
	}
	var b strings.Builder
	u, runes, offset := unmasked{at: -1}, []rune(code), 0
	inKey, latin := true, false
	for i, r := range runes {
		if unicode.IsLetter(r) && (i == 0 || !unicode.IsLetter(runes[i-1])) {
			latin = isLatinWord(runes[i:])
		}
		seen := appearance(runes, i, inKey, latin)
		if seen != r && u.at < 0 {
			u.first, u.at = r, offset
		}
		if seen >= 0 {
			b.WriteRune(seen)
		}
		inKey, offset = inKey && seen != ':', offset+utf8.RuneLen(r)
	}
	u.text = strings.Trim(b.String(), " \t")
	return u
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
	u := unmask(code)
	if u.at < 0 || u.text != "" && !syntax.Scan(u.text).Line(1).Field.Known() {
		return nil
	}
	_, size := utf8.DecodeRuneInString(code[u.at:])
	i := &issue{span: subspan(span, u.at, u.at+size), remedy: "retype the line as " + cite(u.text)}
	patch, kind := rewrite.Replace(span, u.text), "a look-alike"
	if isUnseen(u.first) {
		kind = "an invisible"
	}
	cause := fmt.Sprintf(", since it holds %s character (%U)", kind, u.first)
	if u.text == "" {
		i.message = "crawlers skip this line" + cause
		i.severity, i.remedy, i.tidy = report.Hint, "delete the character", patch
		return i
	}
	i.message, i.repair = "crawlers may not read "+cite(u.text)+" as it appears"+cause, patch
	if l.Field.IsRule() && i.span.Start >= l.Value.Start {
		return l.weighed(i, syntax.Scan(u.text).Value(1))
	}
	return i
}
