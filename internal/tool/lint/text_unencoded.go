package lint

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/tool/rewrite"
	"github.com/robots/robots/internal/verdict/crawlers"
)

var unencodedPath = &Check{
	Name: "unencoded-path", Severity: report.Warning,
	Summary: "A rule does nothing for Yandex, since its path is not percent-encoded.",
	Doc: "Yandex compares a rule as it is written with the URL as it is sent, so a path with characters outside " +
		"ASCII matches nothing, even in UTF-8. Every crawler reads the percent-encoded form. It is a warning if " +
		"the path is in Cyrillic or the group names the crawler, and otherwise a hint. A rule is not reported " +
		"where another does its job, as when the file has both forms.",
	Bad:  "User-agent: *\nDisallow: /поиск\n",
	Good: "User-agent: *\nDisallow: /%D0%BF%D0%BE%D0%B8%D1%81%D0%BA\n",
	run:  checkUnencoded,
}

// verbatim returns the dialects in which a rule must be percent-encoded to match.
var verbatim = sync.OnceValue(func() (dialects []dialect.Dialect) {
	const path = "/é"
	file := crawlers.Open(syntax.Scan("User-agent: *\nDisallow: " + path))
	for _, d := range dialect.Current {
		if file.Policy(crawlers.Unnamed.In(d)).Allowed(dialect.Encode(path)) {
			dialects = append(dialects, d)
		}
	}
	return dialects
})

// A miss is the crawlers for which a rule fails.
type miss struct {
	who []crawlers.Crawler
	// named is set if the rule is in a group that was written for one of them.
	named bool
	url   string
}

func checkUnencoded(p *pass) {
	misses := map[int]miss{}
	p.findMisses(syntax.Disallow, syntax.Allow, misses)
	p.findMisses(syntax.Allow, syntax.Disallow, misses)
	if len(misses) == 0 {
		return
	}
	eachValue(func(l textLine) *issue {
		m, missed := misses[l.n]
		if !missed || strings.ContainsRune(l.value, utf8.RuneError) { // a letter that was lost cannot be encoded
			return nil
		}
		i := l.fixTo(l.idleRule()+" for "+whom(m.who)+", since only a percent-encoded path works there",
			dialect.Encode(l.value))
		// One finding has one fix: a Disallow must not come to work without the Allow that is its exception.
		i.fold, i.url = l.check.Name, m.url
		if !m.named && !strings.ContainsFunc(l.value, func(r rune) bool { return unicode.Is(unicode.Cyrillic, r) }) {
			return i.lowered(report.Hint)
		}
		return i
	}, findSlashless, findAbsoluteURL, findRegex, findSeveralPaths, findSpace, findHash)(p)
}

// findMisses adds the unencoded rules of a field whose job no other rule does, once those of the opposite field work.
func (p *pass) findMisses(field, opposite syntax.Field, misses map[int]miss) {
	lines := p.unencodedLines(field)
	if len(lines) == 0 {
		return
	}
	var patches []rewrite.Patch
	for _, n := range p.unencodedLines(opposite) {
		patches = append(patches, rewrite.Replace(p.doc.Line(n).Value, dialect.Encode(p.doc.Value(n))))
	}
	text, _ := rewrite.Apply(p.doc.Text, patches)
	mended := crawlers.Open(syntax.Scan(text))
	strict := those(p.members, func(m crawlers.Crawler) bool { return slices.Contains(verbatim(), m.Agent.Dialect) })
	for _, cohort := range crawlers.Fold(strict, p.file) {
		if p.budget.Spent() {
			return
		}
		choice, view := p.file.Choose(cohort[0]), p.file.View(cohort[0].Agent.Dialect)
		policy := mended.PaidPolicy(cohort[0], p.budget)
		for group := range choice.Groups() {
			from, _ := slices.BinarySearch(lines, int(group.First))
			to, _ := slices.BinarySearch(lines, int(group.Last)+1)
			for _, n := range lines[from:to] {
				url := dialect.Encode(sampleURL(p.doc.Value(n)))
				if view.Field(n) == field && !p.budget.Spent() &&
					p.decide(policy, url).Allowed != (field == syntax.Allow) {
					m := misses[n]
					misses[n] = miss{append(m.who, cohort...), m.named || choice.Name != dialect.Everyone, url}
				}
			}
		}
	}
}

func (p *pass) unencodedLines(field syntax.Field) []int {
	return slices.DeleteFunc(p.lines(field), func(n int) bool {
		return !strings.ContainsFunc(p.doc.Value(n), func(r rune) bool { return r >= utf8.RuneSelf })
	})
}
