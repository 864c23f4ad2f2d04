package diff

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/harm"
)

// headline says what happened and to whom, as in "newly blocked for Googlebot and
// 11 others, by line 14".
func (c *Change) headline() string {
	who := c.names.phrase()
	switch {
	case !c.New.Allowed:
		return fmt.Sprintf("newly blocked for %s, by line %d", who, c.New.Line)
	case c.New.Line > 0:
		return fmt.Sprintf("newly allowed for %s, by line %d", who, c.New.Line)
	}
	return fmt.Sprintf("newly allowed for %s, as old line %d no longer decides", who, c.Old.Line)
}

// editWords has, for each kind of edit, a sentence for lines of the new file and one for lines of the old.
// Each takes the lines, and then a quote.
var editWords = map[editKind]struct{ new, old string }{
	ruleEdited: {"%s added: %s", "%s removed: %s"},
	nameEdited: {"%s added: %s", "%s removed: %s"},
	ownGroup: {
		"%s added: User-agent %s, whose own rules replace any others",
		"%s removed: User-agent %s, whose own rules no longer apply",
	},
	ruleMoved: {
		"%s came into force for more crawlers or URLs: %s",
		"%s went out of force for some crawlers or URLs: %s",
	},
	ruleReread: {"%s, in only one of the two readings: %s", "%s, in only one of the two readings: %s"},
}

// text says what was edited.
func (e *Edit) text(old, new *syntax.Document) string {
	switch {
	case e.kind == overLimit:
		return "The file is now so large that some crawlers ignore it"
	case e.kind == underLimit:
		return "The file is no longer so large that some crawlers ignore it"
	case e.new == nil:
		return fmt.Sprintf(editWords[e.kind].old, "Old "+words.Lines(e.old), e.quote(old, e.old))
	}
	place := words.Capital(words.Lines(e.new))
	if e.old == nil {
		return fmt.Sprintf(editWords[e.kind].new, place, e.quote(new, e.new))
	}
	return fmt.Sprintf("%s changed: %s (was %s)", place, quotedAsRead(new, e.new[0]), quotedAsRead(old, e.old[0]))
}

// quote gives the values of lines that may differ, and otherwise the first of them whole.
func (e *Edit) quote(doc *syntax.Document, lines []int) string {
	if e.kind != ownGroup && (e.kind != ruleMoved || len(lines) == 1) {
		return quoted(doc, lines[0])
	}
	var values []string
	for _, line := range lines {
		values = append(values, words.Shorten(doc.Value(line), longestQuote))
	}
	return words.List(values, mostNamed)
}

const longestQuote = 200

// quoted spells out the characters that cannot be seen, which may be all that an edit changed.
func quoted(doc *syntax.Document, line int) string {
	var quote strings.Builder
	for text := words.Shorten(doc.Written(line), longestQuote); text != ""; {
		r, size := utf8.DecodeRuneInString(text)
		if r >= utf8.RuneSelf && (unicode.IsSpace(r) || unicode.Is(unicode.Cf, r)) {
			fmt.Fprintf(&quote, "<%U>", r)
		} else {
			quote.WriteString(text[:size])
		}
		text = text[size:]
	}
	return quote.String()
}

// quotedAsRead adds to a quote that not every crawler can read the line, if that is so.
func quotedAsRead(doc *syntax.Document, n int) string {
	switch line := doc.Line(n); {
	case line.Field == syntax.Unknown || line.Field == syntax.Unreadable:
		return quoted(doc, n) + ", which crawlers skip"
	case line.Quirk != 0:
		return quoted(doc, n) + ", which some crawlers skip"
	}
	return quoted(doc, n)
}

// headline says what an edit does, as in "newly blocked for Googlebot and 11 others: the whole site".
func (e *Effect) headline() string {
	return "newly " + verdictWord(e.Allowed) + " for " + e.names.phrase() + ": " + e.noun()
}

// noun names what turns, as in "part of the site (/a, /b, /c and 4 more)".
func (e *Effect) noun() string {
	if e.Extent == harm.Assets {
		return e.what[0] + ", which pages may need to render"
	}
	if e.what == nil {
		return e.Extent.Noun()
	}
	return e.Extent.Noun() + " (" + firstOf(e.what, e.patterns) + ")"
}

// firstOf lists the first few of so many patterns or URLs.
func firstOf(few []string, all int) string {
	var named []string
	for _, text := range few {
		named = append(named, words.Shorten(text, longestQuote))
	}
	if all > len(few) {
		named = append(named, words.Number(all-len(few))+" more")
	}
	return words.List(named, len(named))
}

func verdictWord(allowed bool) string {
	if allowed {
		return "allowed"
	}
	return "blocked"
}

func (s Side) String() string {
	if s.Line == 0 {
		return "no rule"
	}
	return fmt.Sprintf("line %d: %s", s.Line, words.Shorten(s.Rule, longestQuote))
}

func (s SettingChange) headline() string {
	who := ""
	if len(s.Agents) > 0 {
		who = " for " + s.who()
	}
	switch {
	case s.Field == usageField:
		cause := "by " + s.New.Source
		if s.New.Source == "" {
			cause = "it was by old " + s.Old.Source
		} else if s.Old.Value != string(dialect.Unstated) {
			cause += "; was " + s.Old.Value
		}
		return fmt.Sprintf("%s is %s%s, as on %s (%s)", s.Purpose.Noun(), s.stance(), who, s.Example, cause)
	case s.Old.Value == "":
		return s.Field + " added" + who + ": " + s.New.Value
	case s.New.Value == "":
		return s.Field + " removed" + who + ": " + s.Old.Value
	}
	return s.Field + " changed" + who + ": from " + s.Old.Value + " to " + s.New.Value
}

func (s SettingChange) stance() string { return stanceWords(s.Old.Value, s.New.Value) }

// stanceWords follows "is", for a use that has changed.
func stanceWords(old, new string) string {
	if new == string(dialect.Unstated) {
		return "no longer expressly " + old
	}
	return "now " + new
}

const twoDialectsNote = "between dialects, the proof covers the catalogue and the names in the files, on the URLs " +
	"that neither dialect rewrites; escapes and asterisks are only tried as the rules spell them"

func useNote(kind turn, labels []string) string {
	return fmt.Sprintf("%s is %s for %s; that counts as a change only when you ask about all crawlers, "+
		"or those made for it", kind.purpose.Noun(), stanceWords(string(kind.old), string(kind.new)),
		crawlers.Phrase(labels))
}

func (s SettingChange) who() string {
	if s.Field == usageField && s.Agents[0] == crawlers.Token.Label {
		return "operators that honour only " + crawlers.Token.Label
	}
	return crawlers.Phrase(s.Agents)
}
