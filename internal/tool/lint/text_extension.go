package lint

import (
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/verdict/crawlers"
)

var delayInvalid = &Check{
	Name: "delay-invalid", Severity: report.Warning,
	Summary: "A Crawl-delay, Request-rate or Visit-time cannot be read.",
	Doc: "`Crawl-delay` takes a number of seconds without a unit, such as `10` or `0.5`. `Request-rate` takes " +
		"pages and a period, such as `1/10s`, and `Visit-time` a time of day in UTC, such as `0600-0845`. Crawlers " +
		"drop anything else.",
	Bad:  "User-agent: *\nCrawl-delay: 1s\nDisallow: /cart\n",
	Good: "User-agent: *\nCrawl-delay: 1\nDisallow: /cart\n",
	run:  checkForm(syntax.CrawlDelay, syntax.RequestRate, syntax.VisitTime),
}

var delayHuge = &Check{
	Name: "delay-huge", Severity: report.Warning,
	Summary: "A Crawl-delay is longer than a minute.",
	Doc: "The delay is in seconds, not milliseconds, and applies to every request. A long one keeps a crawler that " +
		"obeys it from most of the site. It is a hint unless a search crawler obeys it.",
	Bad:  "User-agent: *\nCrawl-delay: 3600\nDisallow: /cart\n",
	Good: "User-agent: *\nCrawl-delay: 10\nDisallow: /cart\n",
	run:  checkHugeDelays,
}

var sitemapInvalid = &Check{
	Name: "sitemap-invalid", Severity: report.Error,
	Summary: "A Sitemap line does not hold one full http or https URL.",
	Doc: "Unlike a rule, a sitemap needs its scheme and host. Search engines do not resolve a bare path. Give " +
		"each sitemap a line.",
	Bad:  "Sitemap: /sitemap.xml\n",
	Good: "Sitemap: https://example.com/sitemap.xml\n",
	run:  eachValue(findBadSitemap),
}

var hostInvalid = &Check{
	Name: "host-invalid", Severity: report.Hint,
	Summary: "A Host line does not name one host, or contradicts an earlier one.",
	Doc: "`Host` takes one DNS name, with an optional scheme and port, and no path or final slash. Only the first " +
		"valid line counts. Yandex, which defined it, has followed redirects instead since 2018.",
	Bad:  "User-agent: *\nDisallow:\nHost: https://example.com/\n",
	Good: "User-agent: *\nDisallow:\nHost: https://example.com\n",
	run:  checkHosts,
}

var cleanParamInvalid = &Check{
	Name: "clean-param-invalid", Severity: report.Warning,
	Summary: "A Clean-param line cannot be read.",
	Doc: "Yandex wants parameter names joined by `&`, then an optional path of letters, digits and `.-/*_,;:%`, " +
		"in at most 500 characters. Any other character voids the line.",
	Bad:  "User-agent: Yandex\nDisallow:\nClean-param: ref, sid /shop/\n",
	Good: "User-agent: Yandex\nDisallow:\nClean-param: ref&sid /shop/\n",
	run:  checkForm(syntax.CleanParam),
}

var signalInvalid = &Check{
	Name: "signal-invalid", Severity: report.Warning,
	Summary: "A Content-Signal, Content-Usage or License line does not say what it means to.",
	Doc: "`Content-Signal` sets `search`, `ai-input` and `ai-train` to `yes` or `no`. `Content-Usage` sets " +
		"`train-ai`, `ai-use` and `search` to `y` or `n`, in lower case. `License` takes an absolute URL. What a " +
		"crawler cannot read states no preference.",
	Bad:  "User-agent: *\nContent-Signal: ai-train=false\nAllow: /\n",
	Good: "User-agent: *\nContent-Signal: ai-train=no\nAllow: /\n",
	run:  checkForm(syntax.ContentSignal, syntax.ContentUsage, syntax.License),
}

// forms has, for each field whose value has a fixed form, its test, what comes of another value, and what to write.
var forms = map[syntax.Field]struct {
	accepts      func(value string) bool
	effect, want string
}{
	syntax.CrawlDelay: {parses(dialect.RFC9309.ParseDelay), "crawlers may keep their own pace",
		`a number of seconds without a unit, as in "Crawl-delay: 10"`},
	syntax.RequestRate: {parses(dialect.ParseRate), "crawlers keep their own pace",
		`pages and a period, as in "Request-rate: 1/10s"`},
	syntax.VisitTime: {parses(dialect.ParseWindow), "crawlers come at any hour",
		`a span in UTC, as in "Visit-time: 0600-0845"`},
	syntax.CleanParam: {parses(dialect.ParseCleanParam), "Yandex goes on crawling each variant of a URL",
		`names joined by & and then a plain path, in at most 500 characters, as in "Clean-param: ref&sid /shop/"`},
	syntax.ContentSignal: {states(dialect.RFC9309.ParseSignal, "search", "ai-input", "ai-train", "use"),
		"a preference is not stated", `it like "Content-Signal: search=yes, ai-input=yes, ai-train=no"`},
	syntax.ContentUsage: {states(dialect.RFC9309.ParseUsage, "search", "train-ai", "ai-use"),
		"a preference is not stated", `it like "Content-Usage: search=y, train-ai=n"`},
	syntax.License: {dialect.IsAbsoluteURI, "crawlers find no licence",
		`an absolute URL, as in "License: https://example.com/license.xml"`},
}

func parses[T any](parse func(string) (T, bool)) func(string) bool {
	return func(value string) bool {
		_, ok := parse(value)
		return ok
	}
}

// states accepts a signal that can be read, and has no other keys than these.
func states(parse func(string) (dialect.Statement, bool), keys ...string) func(string) bool {
	return func(value string) bool {
		s, ok := parse(value)
		for key := range s.Values {
			ok = ok && slices.Contains(keys, key)
		}
		return ok
	}
}

// checkForm reports the lines of these fields whose values lack their form.
func checkForm(fields ...syntax.Field) func(*pass) {
	return eachValue(func(l textLine) *issue {
		if !slices.Contains(fields, l.Field) || forms[l.Field].accepts(l.value) || l.isContinued() {
			return nil
		}
		form := forms[l.Field]
		return l.fault(form.effect+", since "+cite(l.code())+" is not valid", "write "+form.want)
	})
}

// byDelayLine parts crawlers by the Crawl-delay line that is addressed to them.
func (p *pass) byDelayLine(members []crawlers.Crawler) map[int][]crawlers.Crawler {
	byLine := map[int][]crawlers.Crawler{}
	for _, alike := range crawlers.FoldBy(members, p.file.ExtrasKey) {
		if line := p.file.Extras(alike[0]).DelayLine; line > 0 {
			byLine[line] = append(byLine[line], alike...)
		}
	}
	return byLine
}

func checkHugeDelays(p *pass) {
	slowed := sync.OnceValue(func() map[int][]crawlers.Crawler {
		return p.byDelayLine(those(p.searchers, func(m crawlers.Crawler) bool { return !m.IgnoresCrawlDelay() }))
	})
	eachValue(func(l textLine) *issue {
		if l.Field != syntax.CrawlDelay {
			return nil
		}
		delay, _ := dialect.RFC9309.ParseDelay(l.value)
		if delay <= time.Minute {
			return nil
		}
		pages := "at most " + words.Count(max(24*time.Hour/delay, 1), "page")
		const cause, remedy = " a day, since the delay is in seconds and applies to every request", "write 30 or less"
		if searchers := slowed()[l.n]; searchers != nil {
			return l.fault(whom(searchers)+" may fetch "+pages+cause, remedy)
		}
		return l.fault("a crawler that obeys this line may fetch "+pages+cause,
			remedy+", or block the crawler").lowered(report.Hint)
	})(p)
}

func isSitemapURL(value string) bool {
	_, err := weburl.ParseAbsolute(value)
	return err == nil && weburl.IsWeb(value) && !strings.ContainsAny(value, " \t")
}

func findBadSitemap(l textLine) *issue {
	if l.Field != syntax.Sitemap || isSitemapURL(l.value) || l.isContinued() {
		return nil
	}
	const remedy = `write one full URL on each line, as in "Sitemap: https://example.com/sitemap.xml"`
	if l.value == "" {
		return &issue{severity: report.Warning, message: "an empty Sitemap line names no sitemap", remedy: remedy}
	}
	message := "search engines skip the sitemap " + cite(l.value) + ", since it is not one absolute http or https URL"
	if strings.HasPrefix(l.value, "//") && isSitemapURL("https:"+l.value) {
		return l.fixTo(message, "https:"+l.value)
	}
	return l.fault(message, remedy)
}

func checkHosts(p *pass) {
	first := dialect.Host(p.doc)
	eachValue(func(l textLine) *issue {
		const message = "this is not one host name with at most a scheme and a port, " +
			"so a crawler that reads Host drops it"
		switch bare := strings.TrimRight(l.value, "/."); {
		case l.Field != syntax.Host || syntax.EqualFold(l.value, first) && first != "":
			return nil
		case dialect.ValidHost(l.value):
			return l.fault("only the first Host line counts, and that names "+cite(first), "keep one Host line")
		case dialect.ValidHost(bare) && first == "":
			return l.fixTo(message, bare)
		}
		return l.fault(message, "remove the line, and redirect mirrors to the main host")
	})(p)
}
