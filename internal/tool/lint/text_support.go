package lint

import (
	"slices"
	"strings"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/verdict/crawlers"
)

var noindexField = &Check{
	Name: "noindex-field", Severity: report.Warning,
	Summary: "Noindex, Nofollow and Noarchive do nothing in a robots.txt.",
	Doc: "They belong in the page's `<meta name=\"robots\">` or its `X-Robots-Tag` header. " +
		"Do not block such a page, or crawlers will never see the tag.",
	Bad:  "User-agent: *\nDisallow: /cart\nNoindex: /drafts/\n",
	Good: "User-agent: *\nDisallow: /cart\n",
	run:  eachLine(findNoindex, findGlue),
}

var ignoredField = &Check{
	Name: "ignored-field", Severity: report.Hint,
	Summary: "A valid extension is ignored by crawlers that it may be meant for.",
	Doc: "Google and Yandex ignore `Crawl-delay`, Yandex retired `Host` in 2018, and few crawlers ever read " +
		"`Request-rate` or `Visit-time`. The lines do no harm, so long as nothing depends on them.",
	Bad:  "User-agent: Googlebot\nCrawl-delay: 5\nDisallow: /cart\n",
	Good: "User-agent: bingbot\nCrawl-delay: 5\nDisallow: /cart\n",
	run: func(p *pass) {
		checkIgnoredDelays(p)
		firstOfEach(p, findIgnoredExtension)
	},
}

var notPortable = &Check{
	Name: "not-portable", Severity: report.Hint,
	Summary: "A parser of the 1994 standard reads the file differently.",
	Doc: "That standard has no `Allow` and no wildcards, and a blank line ends its groups. " +
		"Today's search crawlers are not affected, but old libraries are. Each of the three is reported once.",
	Bad:  "User-agent: *\nDisallow: /*.pdf$\n",
	Good: "User-agent: *\nDisallow: /pdf/\n",
	run:  checkPortability,
}

func findNoindex(l textLine) *issue {
	if l.Field != syntax.Unknown {
		return nil
	}
	directive := crawlers.Skeleton(l.key())
	if !slices.Contains([]string{"noindex", "nofollow", "noarchive", "nosnippet"}, directive) {
		return nil
	}
	return &issue{
		span: l.parts().Key,
		message: words.Capital(directive) +
			" lines have no effect, since search engines stopped reading them in a robots.txt, or never did",
		remedy: `put <meta name="robots" content="` + directive +
			`"> in those pages, or send an X-Robots-Tag header, and leave them unblocked`,
	}
}

// firstOfEach reports each message that test gives on its first line only.
func firstOfEach(p *pass, test lineTest) {
	said := map[string]bool{}
	eachLine(func(l textLine) *issue {
		i := test(l)
		if i == nil || said[i.message] {
			return nil
		}
		said[i.message] = true
		return i
	})(p)
}

func checkIgnoredDelays(p *pass) {
	if len(p.lines(syntax.CrawlDelay)) == 0 {
		return
	}
	delayLine := func(m crawlers.Crawler) int { return p.file.Extras(m).DelayLine }
	for _, alike := range crawlers.FoldBy(those(p.members, crawlers.Crawler.IgnoresCrawlDelay), delayLine) {
		if n := delayLine(alike[0]); n > 0 {
			p.report(issue{
				line: n, message: "this Crawl-delay is ignored by " + whom(alike),
				remedy: "to slow a crawler that ignores it, answer 429 or 503 while the server is overloaded",
			})
		}
	}
}

func findIgnoredExtension(l textLine) *issue {
	key := l.Field.Key()
	switch {
	case l.Field == syntax.Host && dialect.ValidHost(l.value):
	case (l.Field == syntax.RequestRate || l.Field == syntax.VisitTime) && findBadPace(l) == nil:
	case l.hasUnknownKey() && rareExtension.MatchString(l.key()):
		key = l.key()
	default:
		return nil
	}
	return &issue{
		message: "Google, Yandex and most other crawlers ignore " + cite(key),
		remedy:  "keep it only for a crawler that documents it",
	}
}

func checkPortability(p *pass) {
	const old = "a parser of the 1994 standard "
	var inGroup, afterBlank bool
	said := map[string]bool{}
	say := func(n int, message, remedy string) {
		if !said[message] {
			said[message] = true
			p.report(issue{line: n, message: old + message, remedy: remedy})
		}
	}
	blocks := slices.ContainsFunc(p.lines(syntax.Disallow), func(n int) bool { return p.doc.Value(n) != "" })
	for n := 1; n <= len(p.doc.Lines); n++ {
		switch l := p.textLine(n); {
		case l.Field == syntax.UserAgent:
			inGroup, afterBlank = true, false
		case l.Field == syntax.Blank:
			afterBlank = true
		case !inGroup || !l.Field.IsRule() || l.value == "":
		case l.Field == syntax.Allow && blocks:
			say(n, "skips Allow, and stays out of whatever a Disallow covers",
				"if such crawlers matter, write Disallow lines that cover only what should be blocked")
		case l.Field == syntax.Allow:
		case afterBlank:
			say(n, "ends the group at the blank line above, and loses the rules from here on",
				"remove the blank line, or start it with #")
		case strings.Contains(l.value, "*") || strings.HasSuffix(l.value, "$"):
			say(n, "takes * and $ for plain characters, and fetches what this rule blocks",
				"if such crawlers matter, add rules with plain prefixes")
		}
	}
}
