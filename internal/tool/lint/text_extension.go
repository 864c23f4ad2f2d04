package lint

import (
	"regexp"
	"slices"
	"strconv"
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
	run:  eachValue(findBadPace),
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
	run:  eachValue(findBadCleanParam),
}

var signalInvalid = &Check{
	Name: "signal-invalid", Severity: report.Warning,
	Summary: "A Content-Signal, Content-Usage or License line does not say what it means to.",
	Doc: "`Content-Signal` sets `search`, `ai-input` and `ai-train` to `yes` or `no`. `Content-Usage` sets " +
		"`train-ai`, `ai-use` and `search` to `y` or `n`, in lower case. `License` takes an absolute URL. What a " +
		"crawler cannot read states no preference.",
	Bad:  "User-agent: *\nContent-Signal: ai-train=false\nAllow: /\n",
	Good: "User-agent: *\nContent-Signal: ai-train=no\nAllow: /\n",
	run:  eachValue(findBadSignal),
}

var (
	delayWithUnit = regexp.MustCompile(`(?i)^(\d{1,9}(?:\.\d{1,3}|,\d\d?)?) *` +
		`(ms|s|secs?|seconds?|m|mins?|minutes?|);?$`)
	secondsPer = map[string]float64{"ms": 0.001, "m": 60, "min": 60, "mins": 60, "minute": 60, "minutes": 60}
)

func findBadPace(l textLine) *issue {
	switch l.Field {
	case syntax.CrawlDelay:
		if _, ok := dialect.RFC9309.ParseDelay(l.value); !ok && !l.isContinued() {
			return badDelay(l)
		}
	case syntax.RequestRate:
		if _, ok := dialect.ParseRate(l.value); !ok {
			return l.fault("crawlers keep their own pace, since "+cite(l.value)+" is no rate",
				`write pages and a period, as in "Request-rate: 1/10s"`)
		}
	case syntax.VisitTime:
		if _, ok := dialect.ParseWindow(l.value); !ok {
			return l.fault("crawlers come at any hour, since "+cite(l.value)+" is no time of day",
				`write a span in UTC, as in "Visit-time: 0600-0845"`)
		}
	}
	return nil
}

func badDelay(l textLine) *issue {
	message := "crawlers may drop the delay and keep their own pace, since " + cite(l.value) +
		" is no plain number of seconds"
	m := delayWithUnit.FindStringSubmatch(l.value)
	if m == nil {
		return l.fault(message, `write a number, as in "Crawl-delay: 10"`)
	}
	seconds, _ := strconv.ParseFloat(strings.Replace(m[1], ",", ".", 1), 64)
	if factor, ok := secondsPer[syntax.Fold(m[2])]; ok {
		seconds *= factor
	}
	return l.fixTo(message, strconv.FormatFloat(seconds, 'f', -1, 32))
}

func checkHugeDelays(p *pass) {
	slowed := sync.OnceValue(func() map[int][]crawlers.Crawler {
		byLine := map[int][]crawlers.Crawler{}
		obeying := those(p.searchers, func(m crawlers.Crawler) bool { return !m.IgnoresCrawlDelay() })
		for _, alike := range crawlers.FoldBy(obeying, p.file.ExtrasKey) {
			line := p.file.Extras(alike[0]).DelayLine
			byLine[line] = append(byLine[line], alike...)
		}
		return byLine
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
	const remedy = `write a full URL, as in "Sitemap: https://example.com/sitemap.xml"`
	if l.value == "" {
		return &issue{severity: report.Warning, message: "an empty Sitemap line names no sitemap", remedy: remedy}
	}
	message := "search engines skip the sitemap " + cite(l.value) + ", since it is not one absolute http or https URL"
	urls := strings.Fields(strings.ReplaceAll(l.value, ", ", " "))
	if len(urls) > 1 && !slices.ContainsFunc(urls, func(url string) bool { return !isSitemapURL(url) }) {
		return l.fixTo(message, urls...)
	}
	guess := strings.Trim(l.value, `"'<>`)
	switch {
	case strings.HasPrefix(guess, "//"):
		guess = "https:" + guess
	case strings.HasPrefix(guess, "/") && l.src.URL.Origin.Host != "":
		guess = l.src.URL.Origin.String() + guess
	case !strings.Contains(guess, "://") && leadingOrigin.MatchString(guess):
		guess = "https://" + guess
	}
	if isSitemapURL(guess) {
		return l.fixTo(message, guess)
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

var nameSeparator = regexp.MustCompile(`[ \t]*[,&][ \t,&]*`)

func findBadCleanParam(l textLine) *issue {
	if l.Field != syntax.CleanParam || suits(l.Field, l.value) {
		return nil
	}
	const message = "Yandex goes on crawling each variant of a URL, since it cannot read this Clean-param"
	if joined := strings.Trim(nameSeparator.ReplaceAllString(l.value, "&"), "?&"); suits(l.Field, joined) {
		return l.fixTo(message, joined)
	}
	return l.fault(message,
		`write names joined by & and then a plain path, in at most 500 characters, as in "Clean-param: ref&sid /shop/"`)
}

func findBadSignal(l textLine) *issue {
	switch l.Field {
	case syntax.ContentSignal:
		s, ok := dialect.RFC9309.ParseSignal(l.value)
		return l.badStatement(s, ok, "search=yes, ai-input=yes, ai-train=no", "search", "ai-input", "ai-train", "use")
	case syntax.ContentUsage:
		s, ok := dialect.RFC9309.ParseUsage(l.value)
		return l.badStatement(s, ok, "search=y, train-ai=n", "search", "train-ai", "ai-use")
	case syntax.License:
		if !dialect.IsAbsoluteURI(l.value) {
			return l.fault("crawlers find no licence, since "+cite(l.value)+" is no absolute URL",
				`write one, as in "License: https://example.com/license.xml"`)
		}
	}
	return nil
}

func (l textLine) badStatement(s dialect.Statement, readable bool, example string, keys ...string) *issue {
	for key := range s.Values {
		readable = readable && slices.Contains(keys, key)
	}
	if readable {
		return nil
	}
	return l.fault("a preference is not stated, since crawlers cannot read all of "+cite(l.code()),
		"write it like "+cite(l.Field.Key()+": "+example))
}
