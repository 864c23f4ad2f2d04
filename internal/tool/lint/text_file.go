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
	if strings.HasPrefix(p.doc.Text, syntax.BOM) {
		mark := syntax.Span{End: uint32(len(syntax.BOM))}
		p.report(issue{
			line: 1, span: mark, severity: report.Hint, tidy: rewrite.Replace(mark, ""),
			message: "simple parsers lose the first line, since the file starts with a byte order mark",
			remedy:  "save the file as UTF-8 without a byte order mark",
		})
	}
	if !utf8.ValidString(p.doc.Text) {
		eachLine(findBadByte)(p)
	}
}

func findBadByte(l textLine) *issue {
	span := l.doc.Whole(l.n)
	text := l.doc.Slice(span)
	for at, r := range text {
		if r != utf8.RuneError || strings.HasPrefix(text[at:], string(utf8.RuneError)) {
			continue
		}
		i := &issue{
			span:    subspan(span, at, at+1),
			message: "crawlers may not read this line as it is meant, since this byte is not UTF-8",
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

func checkSize(p *pass) {
	const remedy = "replace long rules, and those for single pages, with rules for their folders"
	if p.doc.Truncated {
		p.report(issue{
			line: len(p.doc.Lines), remedy: "drop comments, and " + remedy,
			message: "crawlers stop here and lose the rules below, and Yandex ignores the whole file, " +
				"since it is over " + words.Number(syntax.MaxSize>>10) + " KiB",
		})
		return
	}
	limits := dialect.Yandex.Traits()
	for count, n := range p.lines(syntax.Allow, syntax.Disallow) {
		i := issue{line: n, severity: report.Warning, remedy: remedy}
		switch {
		case count == limits.MostRules:
			i.message = "Yandex may ignore the whole file, since it has over " + words.Count(limits.MostRules, "rule")
		case utf8.RuneCountInString(p.doc.Value(n)) > limits.LongestRule:
			i.message = "Yandex may ignore a rule, since it has over " + words.Count(limits.LongestRule, "character")
		default:
			continue
		}
		p.report(i)
	}
}

// nearName matches attempts at the name robots.txt, and not the names of drafts.
var nearName = regexp.MustCompile(`(?i)^(?:robots?|robts|robtos|robbots|robotos)(?:[.,]te?xt)+(?:\.(?:rtf|docx?))?$`)

func checkFileName(p *pass) {
	if path, _, _ := strings.Cut(p.src.URL.Target, "?"); path != "" {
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

var template = &Check{
	Name: "template", Severity: report.Warning,
	Summary: "The file is a template, from which the real one is built.",
	Doc: "It has tags of Hugo, Liquid, Jinja or the like, so what crawlers get depends on the build. No other check " +
		"is run: lint the built file. A template that a site serves as it is gets every check, since crawlers read " +
		"all of its branches.",
	Bad:  "User-agent: *\n{{ if not hugo.IsProduction }}\nDisallow: /\n{{ end }}\n",
	Good: "User-agent: *\nDisallow: /{{id}}\nNoindex: *{{id}}\n",
	run: func(p *pass) {
		i := issue{
			line:    templateLine(p.doc),
			message: "this is a template and not the file that crawlers get, so its rules were not checked",
			remedy:  "build the site, and lint the robots.txt that comes out",
		}
		if p.src.Response != nil {
			i.message = "crawlers get an unbuilt template, and obey the rules of all its branches"
			i.remedy = "serve the file that the template builds"
		}
		if i.line > 0 {
			p.report(i)
		}
	},
}

var templateTag = regexp.MustCompile(`\{\{.*\}\}|\{%.*%\}|<%.*%>`)

// templateLine returns the first line that a template's tag makes, or 0. A tag inside a path does not count:
// real files block the URLs that a page's broken template leaks.
func templateLine(doc *syntax.Document) int {
	if !strings.ContainsAny(doc.Text, "{<") || doc.Foreign() != "" {
		return 0
	}
	for i := range doc.Lines {
		parts := doc.Parts(i + 1)
		opensWithTag := strings.IndexAny(doc.Slice(parts.Key), "{<") == 0
		isPath := strings.IndexAny(doc.Slice(parts.Value), "/*") == 0 && !opensWithTag
		if !isPath && templateTag.MatchString(doc.Slice(parts.Code)) {
			return i + 1
		}
	}
	return 0
}
