package lint

import (
	"regexp"
	"strings"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/output/report"
)

var regexSyntax = &Check{
	Name: "regex-syntax", Severity: report.Warning,
	Summary: "A rule is written as a regular expression.",
	Doc: "A rule has two special characters: `*` for any text, and a final `$` for the end of the URL. " +
		"Brackets, bars, dots and backslashes stand for themselves. Write a rule for each alternative.",
	Bad:  "User-agent: *\nDisallow: /(en|de)/.+\n",
	Good: "User-agent: *\nDisallow: /en/\nDisallow: /de/\n",
	run:  eachValue(findRegex, findAbsoluteURL),
}

var dollarInside = &Check{
	Name: "dollar-inside", Severity: report.Warning,
	Summary: "A $ stands before the end of a rule.",
	Doc: "Only as the last character does `$` mean the end of the URL. Elsewhere it is a dollar sign that the URL " +
		"must hold. A name that starts with one, as in `/$metadata`, is taken to be meant.",
	Bad:  "User-agent: *\nDisallow: /*.pdf$/\n",
	Good: "User-agent: *\nDisallow: /*.pdf$\n",
	run:  eachValue(findDollar, findRegex, findSeveralPaths),
}

var badEscape = &Check{
	Name: "bad-escape", Severity: report.Warning,
	Summary: "A path has a broken percent-escape, is escaped twice, or holds an HTML entity.",
	Doc: "`%` must be followed by two hexadecimal digits, `%25C3` is `%C3` escaped once too often, and `&amp;` is " +
		"how a page's source spells `&`. Such a rule misses the URL that was meant. One that hunts for malformed " +
		"URLs, as `/*%2520` does, is not reported.",
	Bad:  "User-agent: *\nDisallow: /caf%25C3%25A9\n",
	Good: "User-agent: *\nDisallow: /caf%C3%A9\n",
	run:  eachValue(findBadEscape),
}

// regexSign matches what only a regular expression would hold. Real URLs have
// brackets, bars and plus signs too, as in ?a[b]=c|d+e, and /.* means dotfiles.
var regexSign = regexp.MustCompile(`^/?\^|\([^()|]*\|[^()]*\)|\[\^[^\]]+\]|\[(?:a-z|A-Z|0-9|1-9|a-f)[^\]]*\]|` +
	`\\[.?/*+$-]|\\[dwsS](?:[+*{/]|$)|\(\.[*+]\??\)|[/=]\.\+|[^*]/\.\*|^/\.\*[^$]|=\.\*`)

var regexToGlob = strings.NewReplacer(`\.`, ".", `\?`, "?", `\/`, "/", `\-`, "-", "(.*)", "*", ".*", "*")

func findRegex(l textLine) *issue {
	// Few rules pass the first test, which spares the rest a slow expression.
	mayBe := strings.ContainsAny(l.value, `^([\`) || strings.Contains(l.value, ".*") || strings.Contains(l.value, ".+")
	if !l.Field.IsRule() || !mayBe || !regexSign.MatchString(l.value) {
		return nil
	}
	message := cite(l.code()) + " misses the URLs that it is meant for, since crawlers know no regular expressions"
	glob := regexToGlob.Replace(strings.TrimPrefix(l.value, "^"))
	if startsPath(glob) && !strings.ContainsAny(glob, `^([\|+`) && !regexSign.MatchString(glob) {
		return l.fixPath(message, glob)
	}
	return l.fault(message, "use * for any text and a final $ for the end, with a rule for each alternative")
}

// dollarName matches a $ that starts a name, as in /$file/, ?$filter= and
// /${id}, one in a price, and those that part the name of an ASP.NET control.
var dollarName = regexp.MustCompile(`[/?&=*]\$+(?:[A-Za-z{(*]|%7[Bb])|[/=-]\$\d|ctl\d\d\$[\w$]*`)

func findDollar(l textLine) *issue {
	body := strings.TrimSuffix(l.value, "$")
	if !l.Field.IsRule() || !strings.Contains(body, "$") ||
		!strings.Contains(dollarName.ReplaceAllString(body, ""), "$") {
		return nil
	}
	return l.fault(cite(l.code())+" matches only URLs with a dollar sign in them, "+
		"since $ means the end of the URL only as the last character",
		"move the $ to the end, or remove it")
}

var escapedTwice = regexp.MustCompile(`%(?:25)+([0-9A-Fa-f]{2})`)

func findBadEscape(l textLine) *issue {
	if !l.Field.IsRule() || !strings.ContainsAny(l.value, "%;") {
		return nil
	}
	// In a query, a URL that is the value of a parameter is rightly escaped twice.
	path, _, _ := strings.Cut(l.value, "?")
	path, _, _ = strings.Cut(path, "%3F")
	if at := escapedTwice.FindStringIndex(path); at != nil && !strings.ContainsAny(path[:at[0]], "*=") {
		message := "a rule misses the URL as it is normally spelt, since " + cite(path[at[0]:at[1]]) +
			" is escaped twice"
		once := escapedTwice.ReplaceAllString(path, "%$1") + l.value[len(path):]
		// Sites do block a malformed twin of a page, and to correct that would block the page.
		remedy := "unless it is the malformed URL that is meant, write " + cite(l.Field.Key()+": "+once)
		return l.weighed(l.fault(message, remedy), once)
	}
	if before, _, found := strings.Cut(l.value, "&amp;"); found && strings.Trim(before, "/*?") != "" {
		return l.fixPath(cite(l.code())+` misses URLs that have a plain &, since crawlers do not decode "&amp;"`,
			ampersands.ReplaceAllString(l.value, "&"))
	}
	for at := range len(l.value) {
		if _, ok := dialect.Unescape(l.value[at:]); l.value[at] == '%' && !ok && !isEscapePrefix(l.value[at+1:]) {
			i := l.fault(cite(l.code())+" matches only malformed URLs, since this % starts no percent-escape",
				"write %25 for a percent sign, or complete the escape")
			i.span = subspan(l.Value, at, at+1)
			if strings.HasSuffix(l.value[:at], "*") {
				i.severity = report.Hint // it hunts for them
			}
			return i
		}
	}
	return nil
}

var (
	ampersands = regexp.MustCompile(`&(?:amp;)+`)
	// isEscapePrefix accepts what follows the % in /*% and /%E*, which rightly
	// match the start of many escapes.
	isEscapePrefix = regexp.MustCompile(`^[0-9A-Fa-f]?(?:\*|$)`).MatchString
)
