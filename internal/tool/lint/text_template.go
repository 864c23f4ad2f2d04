package lint

import (
	"regexp"
	"strings"

	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/output/report"
)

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
