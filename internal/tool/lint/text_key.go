package lint

import (
	"regexp"
	"strings"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/tool/rewrite"
	"github.com/robots/robots/internal/verdict/crawlers"
)

var missingColon = &Check{
	Name: "missing-colon", Severity: report.Error,
	Summary: "A field has no colon after its name.",
	Doc: "Google's parser takes a line of exactly two words for a field and its value. " +
		"Strict parsers, Yandex's among them, skip it, and no parser reads a longer one. Put the colon in.",
	Bad:  "User-agent: *\nDisallow /cart\n",
	Good: "User-agent: *\nDisallow: /cart\n",
	run:  eachLine(findMissingColon, findGlue, findInvisible),
}

var misspeltField = &Check{
	Name: "misspelt-field", Severity: report.Error,
	Summary: "A field's name is misspelt.",
	Doc: "Google's parser forgives a short list of typos, such as `Dissallow`, and other parsers none. " +
		"When the skipped line is a `User-agent`, the rules below it go to the group above, or to nobody.",
	Bad:  "User-agent: *\nDissallow: /cart\n",
	Good: "User-agent: *\nDisallow: /cart\n",
	run:  eachLine(findMisspeltKey, findGlue, findInvisible, findMissingColon),
}

var unknownField = &Check{
	Name: "unknown-field", Severity: report.Warning,
	Summary: "No crawler knows this field.",
	Doc: "Crawlers skip a line whose field they do not know, so it has no effect. " +
		"Extensions that sites use on purpose, such as `Host` and `Content-Signal`, are not reported here.",
	Bad:  "User-agent: *\nBlock: /cart\n",
	Good: "User-agent: *\nDisallow: /cart\n",
	run:  eachLine(findUnknownKey, findGlue, findInvisible, findMissingColon, findMisspeltKey, findNoindex),
}

var unreadableLine = &Check{
	Name: "unreadable-line", Severity: report.Warning,
	Summary: "A line is neither a field nor a comment.",
	Doc: "Each line stands alone, as `Field: value`. Crawlers skip a path that is continued from the line above, " +
		"a sitemap's URL without `Sitemap:`, and a remark that does not start with `#`. A remark is a hint.",
	Bad:  "User-agent: *\nDisallow: /cart\nhttps://example.com/sitemap.xml\n",
	Good: "User-agent: *\nDisallow: /cart\nSitemap: https://example.com/sitemap.xml\n",
	run:  eachLine(findUnreadable, findGlue, findInvisible, findMissingColon, findMisspeltKey, findNoindex),
}

// suits reports whether value looks like one for the field, and so not like prose.
func suits(f syntax.Field, value string) bool {
	switch {
	case f.IsRule():
		return value == "" || startsPath(value) || weburl.IsWeb(value)
	case f == syntax.UserAgent:
		return value != ""
	case f == syntax.Sitemap || f == syntax.License:
		return startsPath(value) || weburl.IsWeb(value)
	case f == syntax.Host:
		return dialect.ValidHost(value)
	case f == syntax.CleanParam:
		_, ok := dialect.ParseCleanParam(value)
		return ok
	case f == syntax.ContentSignal || f == syntax.ContentUsage:
		return strings.Contains(value, "=")
	}
	return value != "" && '0' <= value[0] && value[0] <= '9'
}

// colonless reads a line whose field is followed by something else than a
// colon. The field is Unknown for any other line.
func (l textLine) colonless() (field syntax.Field, value string) {
	if !l.strange() && l.Quirk&(syntax.NoColon|syntax.Misspelt) == 0 {
		return syntax.Unknown, ""
	}
	code := l.code()
	for f := syntax.UserAgent; f <= syntax.CleanParam; f++ {
		if !startsFold(code, f.Key()) {
			continue
		}
		rest := code[len(f.Key()):]
		value := strings.TrimLeft(rest, " \t;=")
		// In "Sitemap index: …" and "User-agent name: …" the key runs on.
		word, _, hasColon := strings.Cut(value, ":")
		runsOn := rest != "" && isAlphanumeric(rune(rest[0])) || hasColon && !startsPath(word) && !weburl.IsWeb(value)
		if !runsOn && suits(f, value) {
			return f, value
		}
	}
	if l.Field.Known() && l.Quirk&syntax.NoColon != 0 {
		return l.Field, l.value
	}
	return syntax.Unknown, ""
}

func findMissingColon(l textLine) *issue {
	field, value := l.colonless()
	if !field.Known() {
		return nil
	}
	fixed := strings.TrimSpace(field.Key() + ": " + value)
	return &issue{
		message: "crawlers may skip or misread " + cite(l.code()) + ", since no colon follows " + field.Key(),
		remedy:  "write " + cite(fixed),
		repair:  rewrite.Replace(l.parts().Code, fixed),
	}
}

// findSplitAtValue finds a line that lacks its colon and so was split at one in
// its value, as "Sitemap https://…" is.
func findSplitAtValue(l textLine) *issue {
	if field, value := l.colonless(); field.Known() && value != l.value {
		return new(issue)
	}
	return nil
}

var keySkeletons = func() (skeletons [syntax.CleanParam + 1]string) {
	for f := range skeletons {
		skeletons[f] = crawlers.Skeleton(syntax.Field(f).Key())
	}
	return skeletons
}()

// respelt returns the field that a misspelt key stands for, or Unknown.
func (l textLine) respelt() syntax.Field {
	if l.Quirk&syntax.Misspelt != 0 {
		return l.Field
	}
	if l.Field != syntax.Unknown || !isFieldName(strings.Replace(l.key(), "=", "-", 1)) {
		return syntax.Unknown
	}
	key := crawlers.Skeleton(l.key())
	for f := syntax.UserAgent; f <= syntax.CleanParam; f++ {
		const longKey = len("disallow")
		slips := 1
		if len(keySkeletons[f]) >= longKey {
			slips = 2
		}
		if crawlers.WithinEdits(key, keySkeletons[f], slips) && (slips > 1 || suits(f, l.value)) {
			return f
		}
	}
	return syntax.Unknown
}

func findMisspeltKey(l textLine) *issue {
	field := l.respelt()
	if !field.Known() {
		return nil
	}
	key := l.parts().Key
	if endsFold(l.key(), "AITraining") && field.IsRule() {
		return &issue{
			span: key, severity: report.Warning,
			message: "Google takes " + cite(l.key()) + " for a plain " + field.Key() +
				", which governs search too",
			remedy: `name the training crawlers in a group of their own, or write "Content-Signal: ai-train=no"`,
		}
	}
	i := &issue{
		span:    key,
		message: l.skipped() + ", since " + cite(l.key()) + " is a misspelling of " + field.Key(),
		remedy:  "write " + cite(field.Key()+":") + " in place of " + cite(l.key()+":"),
		repair:  rewrite.Replace(syntax.Span{Start: key.Start, End: l.Value.Start}, field.Key()+": "),
	}
	if field == syntax.UserAgent {
		i.message += "; the rules below it then go to the group above, or to nobody"
	}
	return i
}

// isFieldName tells what could be a field from markup, prose and paths.
var isFieldName = regexp.MustCompile(`^[A-Za-z][\w.-]{0,30}(?: [\w-]{1,20})?$`).MatchString

// rareExtension matches fields that were proposed or that one operator reads,
// and that sites write on purpose.
var rareExtension = regexp.MustCompile(`(?i)^(?:acap-.*|domain|revisit-after|robot-version|` +
	`comment|cache-delay|indexpage|` +
	`schemamap|agentmap|llms?(?:[-.](?:txt|full|full-txt|content|policy))?|tdm-(?:reservation|policy))$`)

// hasUnknownKey reports whether the line has the form of a field, but of no known one.
func (l textLine) hasUnknownKey() bool {
	return l.Field == syntax.Unknown && l.Quirk&syntax.NoColon == 0 && isFieldName(l.key()) &&
		!strings.HasPrefix(l.value, "//")
}

func findUnknownKey(l textLine) *issue {
	if !l.hasUnknownKey() || rareExtension.MatchString(l.key()) {
		return nil
	}
	i := &issue{
		span:    l.parts().Key,
		message: "crawlers skip " + cite(l.code()) + ", since " + cite(l.key()) + " is no robots.txt field",
	}
	switch key := crawlers.Skeleton(l.key()); {
	case strings.Contains(key, "sitemap"):
		i.remedy = "write " + cite("Sitemap: "+l.value)
	case strings.HasSuffix(key, "agent"):
		i.remedy = "write " + cite("User-agent: "+l.value)
	case startsPath(l.value):
		i.remedy = "if the path should be blocked, write " + cite("Disallow: "+l.value)
	default:
		i.severity, i.remedy = report.Hint, "remove the line, or start it with # if it is a remark"
	}
	return i
}

// continues reports whether the line is the value that the line above lacks.
func (l textLine) continues() bool {
	if l.n == 1 || !l.strange() {
		return false
	}
	above := l.textLine(l.n - 1)
	return above.Field.Known() && above.value == "" && above.parts().Comment.Start == above.parts().Comment.End &&
		!strings.ContainsAny(l.code(), " \t") && suits(above.Field, l.code())
}

// isContinued reports whether the line's value stands on the next line.
func (l textLine) isContinued() bool { return l.n < len(l.doc.Lines) && l.textLine(l.n+1).continues() }

func findUnreadable(l textLine) *issue {
	if !l.strange() || l.hasUnknownKey() {
		return nil
	}
	code, span := l.code(), l.parts().Code
	start := subspan(span, 0, 0)
	i := &issue{
		message: "crawlers skip " + cite(code) + `, since it is not of the form "Field: value"`,
		remedy:  "remove it, or start it with # if it is a remark",
	}
	switch {
	case l.continues():
		above := l.textLine(l.n - 1)
		i.remedy = "write " + cite(above.Field.Key()+": "+code) + " on one line"
		i.repair = rewrite.Replace(syntax.Span{Start: above.parts().Code.End, End: span.Start}, " ")
	case weburl.IsWeb(code) && !strings.ContainsAny(code, " \t") &&
		(strings.Contains(syntax.Fold(code), "sitemap") || endsFold(code, ".xml")):
		i.remedy = "write " + cite("Sitemap: "+code)
		i.repair = rewrite.Replace(start, "Sitemap: ")
	case strings.HasPrefix(code, "//"), strings.HasPrefix(code, "/* "), strings.HasPrefix(code, "<!--"),
		strings.HasPrefix(code, ";"):
		i.message = "crawlers skip this remark as unreadable, since only # starts a comment"
		i.remedy = "start it with #"
		i.severity, i.tidy = report.Hint, rewrite.Replace(start, "# ")
	case code[0] == '/':
		i.remedy = "write " + cite("Disallow: "+code) + " if it should be blocked, or join it to the line above"
	case !strings.ContainsAny(code, "/*:"):
		i.severity = report.Hint
	}
	return i
}
