package enforce

import (
	"regexp"
	"strings"
	"testing"

	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/verdict"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/source"
)

const (
	googlebot = "Mozilla/5.0 (Linux; Android 6.0.1; Nexus 5X Build/MMB29P) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 " +
		"Mobile Safari/537.36 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)"
	gptbot   = "Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko); compatible; GPTBot/1.2; +https://openai.com/gptbot"
	bingbot  = "Mozilla/5.0 (compatible; bingbot/2.0; +http://www.bing.com/bingbot.htm)"
	yandex   = "Mozilla/5.0 (compatible; YandexBot/3.0; +http://yandex.com/bots)"
	stranger = "PriceBot/1.0"
	chrome   = "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36"
	inApp    = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Mobile/22F76 Instagram 390.0.0 (iPhone14,5; iOS 18_5; en_US)"
)

var crawlerHeaders = []string{
	googlebot, gptbot, bingbot, yandex, stranger, "Googlebot-Image/1.0", "AdsBot-Google (+http://www.google.com/adsbot.html)",
	"Mozilla/5.0 (compatible; MJ12bot/v1.4.8; http://mj12bot.com/)",
}

var browserHeaders = []string{
	chrome, inApp, "", "Mozilla/5.0", "Opera/9.80 (Android; Opera Mini/36.2/119; U; en) Presto/2.12 Version/12.16",
	"Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0",
	"Mozilla/4.0 (compatible; MSIE 6.0; Windows NT 5.1; Fetch API Request)",
	"Mozilla/5.0 (compatible; Konqueror/4.5; Linux) KHTML/4.5.4 (like Gecko)",
	"Mozilla/5.0 (Linux; Android 11; CUBOT KingKong 5 Build/RP1A; wv) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/120.0 Mobile Safari/537.36",
	"Mozilla/5.0 (Linux; Android 14; Pixel 8) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/130.0 Mobile Safari/537.36 [Pinterest/Android]",
	"Lynx/2.9.0 libwww-FM/2.14 SSL-MM/1.4.1", "Microsoft Office/16.0 (Windows NT 10.0; Microsoft Outlook 16.0)",
	"Scrapbot/7 CFNetwork/1498 Darwin/23.6.0",
}

// fileOf reads a file in which | ends a line and @ starts a User-agent line.
func fileOf(text string) *source.Source {
	return source.New("robots.txt", []byte(strings.NewReplacer("|", "\n", "@", "User-agent: ").Replace(text)))
}

// A model is a plan's two lists, as Go's regular expressions match them.
type model struct{ headers, targets []compiled }

type compiled struct {
	*regexp.Regexp
	outcome string
}

func modelOf(t testing.TB, r Request) model {
	t.Helper()
	p, err := newPlan(t.Context(), r, server{longestPattern: MaxSize})
	if err != nil {
		t.Fatal(err)
	}
	compile := func(cases []choice) (list []compiled) {
		for _, c := range cases {
			list = append(list, compiled{regexp.MustCompile(c.pattern), c.outcome})
		}
		return list
	}
	return model{compile(p.headerCases()), compile(p.targetCases())}
}

func firstMatch(list []compiled, subject string) string {
	for _, c := range list {
		if c.MatchString(subject) {
			return c.outcome
		}
	}
	return ""
}

func (m model) refuses(header, target string) bool {
	group := firstMatch(m.headers, header)
	request := group + ":" + target
	for range dotSteps {
		request = firstDotSegment.ReplaceAllString(request, withoutDotSegment("${%d}"))
	}
	return group != "" && firstMatch(m.targets, request) == refuse
}

var firstDotSegment = regexp.MustCompile(dotSegment)

// everyClass chooses every crawler, with those that are let through by default.
var everyClass = crawlers.Selection{Names: crawlers.ClassNames()}

// checkAllows is the verdict of the check command.
func checkAllows(t testing.TB, judge verdict.Judge, target string) bool {
	u, err := weburl.Parse("http://a.example" + target)
	if err != nil {
		t.Fatal(err)
	}
	return judge.Allowed(u.Sent())
}

func isRobotsTxt(target string) bool { return strings.HasPrefix(target+"?", "/robots.txt?") }
