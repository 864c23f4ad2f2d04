package lint

import (
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/tool/rewrite"
)

var notRobotsTxt = &Check{
	Name: "not-robots-txt", Severity: report.Error,
	Summary: "The file is something else: HTML, RTF, UTF-16, binary data or a server's output.",
	Doc: "Crawlers obey whatever lines they can read in it, which is mostly none, and so fetch everything. " +
		"No other check is run on such a file.",
	Bad:  "<!DOCTYPE html>\n<html><body>Not found</body></html>\n",
	Good: "User-agent: *\nDisallow:\n",
	run:  checkForeign,
}

var badEncoding = &Check{
	Name: "encoding", Severity: report.Warning,
	Summary: "The file is not plain UTF-8.",
	Doc: "A path saved in Latin-1 or Windows-1251 has other bytes than the UTF-8 in a URL, so the rule misses it, " +
		"and a parser that decodes strictly gives up on the file even for a byte in a comment. That is a hint, and " +
		"so is a byte order mark: today's search crawlers skip it, and simple parsers lose the first line. For " +
		"Yandex, UTF-8 is not enough: see `unencoded-path`.",
	run: checkEncoding,
}

var tooLarge = &Check{
	Name: "too-large", Severity: report.Error,
	Summary: "The file goes past what crawlers read.",
	Doc: "Crawlers stop at 500 KiB, and Yandex takes a larger file to allow everything. " +
		"Yandex also documents limits of 2,048 rules and 1,024 characters in a rule, which are a warning. " +
		"One rule for a folder, or one with a wildcard, can replace many.",
	run: checkSize,
}

var fileName = &Check{
	Name: "file-name", Severity: report.Warning,
	Summary: "The file is not where crawlers look for it.",
	Doc: "Crawlers ask for `/robots.txt`, in lower case and at the root of the site. They never see `Robots.txt`, " +
		"`robot.txt`, `robots.txt.txt` or `/blog/robots.txt`. A local file with an unrelated name is taken for a " +
		"draft.",
	run: checkFileName,
}

func checkForeign(p *pass) {
	foreign := p.doc.Foreign()
	if foreign == "" {
		return
	}
	cause := ", since this is " + string(foreign) + ", not a robots.txt" + p.src.Redirect()
	i := issue{
		line:    1,
		message: "crawlers find no rules and may fetch everything" + cause,
		remedy:  "serve a plain text file at /robots.txt, or answer 404 if there are no rules",
	}
	if len(p.view.AgentLines) > 0 && len(p.lines(syntax.Allow, syntax.Disallow)) > 0 {
		i.message = "crawlers obey only the lines that they happen to read" + cause
	}
	if foreign == syntax.UTF16 || foreign == syntax.RTF {
		i.remedy = "save it as plain text in UTF-8"
	}
	p.report(i)
}

func checkEncoding(p *pass) {
	if len(p.doc.Lines) == 0 {
		return
	}
	mark := syntax.Span{End: p.doc.Content(1).Start}
	i := issue{line: 1, span: mark, remedy: "save the file as UTF-8 without a byte order mark"}
	isPartial := p.doc.Quirks&syntax.PartialBOM != 0
	// A character such as a full-width letter starts with the same byte as a mark.
	if r, size := utf8.DecodeRuneInString(p.doc.Text); isPartial && r == utf8.RuneError && size == 1 {
		i.message = "strict crawlers lose the first line, since the file starts with a broken byte order mark"
		i.repair = rewrite.Replace(mark, "")
		p.report(i)
	} else if !isPartial && mark.End > 0 {
		i.message = "simple parsers lose the first line, since the file starts with a byte order mark"
		i.severity, i.tidy = report.Hint, rewrite.Replace(mark, "")
		p.report(i)
	}
	if !utf8.ValidString(p.doc.Text) {
		eachLine(findBadByte)(p)
	}
}

func findBadByte(l textLine) *issue {
	span := l.doc.Content(l.n)
	text := l.doc.Slice(span)
	for at, r := range text {
		if r != utf8.RuneError || strings.HasPrefix(text[at:], string(utf8.RuneError)) {
			continue
		}
		i := &issue{
			span:    subspan(span, at, at+1),
			message: "crawlers may not read a value as it is meant, since this byte is not UTF-8",
			remedy:  "save the file as UTF-8",
		}
		if !l.Field.Known() || i.span.Start >= l.Value.End {
			i.severity = report.Hint
			i.message = "a parser that decodes strictly gives up on the file, since this byte is not UTF-8"
		} else if l.Field.IsRule() {
			i.remedy = "retype the line in UTF-8 and percent-encode the path, without which Yandex still misses it"
		}
		return i
	}
	return nil
}

func findBadByteInCode(l textLine) *issue {
	if utf8.ValidString(l.code()) {
		return nil
	}
	return findBadByte(l)
}

func checkSize(p *pass) {
	if p.doc.Truncated {
		p.report(truncation(p))
		return
	}
	for _, d := range dialect.Where(func(t dialect.Traits) bool { return t.MostRules > 0 }) {
		checkRuleLimits(p, d)
	}
}

func checkRuleLimits(p *pass, d dialect.Dialect) {
	limits, readers := d.Traits(), words.Capital(d.String())
	rules := p.lines(syntax.Allow, syntax.Disallow)
	if len(rules) > limits.MostRules {
		p.report(issue{
			line: rules[limits.MostRules], severity: report.Warning,
			message: readers + " may ignore the whole file, since it has " + words.Count(len(rules), "rule") +
				", past its documented limit of " + words.Number(limits.MostRules),
			remedy: "replace rules for single pages with rules for their folders",
		})
	}
	for _, n := range rules {
		if length := utf8.RuneCountInString(p.doc.Value(n)); length > limits.LongestRule {
			p.report(issue{
				line: n, severity: report.Warning,
				message: readers + " may ignore a rule, since it has " + words.Count(length, "character") +
					", past its documented limit of " + words.Number(limits.LongestRule),
				remedy: "keep only the start of the path: a rule matches all that begins with it",
			})
		}
	}
}

func truncation(p *pass) issue {
	last, lost := len(p.doc.Lines), p.src.Lost
	if p.doc.Line(last).Quirk&syntax.Cut != 0 {
		lost = p.doc.Slice(p.doc.Whole(last)) + lost
	}
	loss, rest := "", syntax.Scan(lost)
	for i, line := range rest.Lines {
		if line.Field.IsRule() {
			loss = " and lose every rule from " + cite(rest.Written(i+1)) + " on"
			break
		}
	}
	return issue{
		line: last,
		message: "crawlers stop reading before the end" + loss + ", and Yandex ignores the whole file, " +
			"since it is over " + words.Number(syntax.MaxSize>>10) + " KiB",
		remedy: "drop comments, and replace rules for single pages with rules for their folders",
	}
}

// nearName matches attempts at the name robots.txt, and not the names of drafts.
var nearName = regexp.MustCompile(`(?i)^(?:robots?|robts|robtos|robbots|robotos)(?:[.,]te?xt)+(?:\.(?:rtf|docx?))?$`)

func checkFileName(p *pass) {
	if path := p.src.URL.Path(); path != "" {
		if path != dialect.RobotsTxt {
			p.report(issue{
				message: "no crawler reads " + cite(path) + ", since they ask only for " + dialect.RobotsTxt,
				remedy: "serve these rules at " + p.src.URL.Origin.String() + dialect.RobotsTxt +
					", with paths that start at the root",
			})
		}
	} else if name := filepath.Base(p.src.Name); "/"+name != dialect.RobotsTxt && nearName.MatchString(name) {
		p.report(issue{
			message: "no crawler asks for a file named " + cite(name),
			remedy:  `rename it to "robots.txt", in lower case`,
		})
	}
}
