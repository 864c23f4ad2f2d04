package enforce

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/verdict"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/source"
)

func TestWhoIsRefused(t *testing.T) {
	const chatGPT = "Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko); compatible; ChatGPT-User/1.0; +https://openai.com/bot"
	for _, c := range []struct {
		why, file, only, except, header string
		refused                         bool
	}{
		{"the * group binds a stranger", "@*|Disallow: /", "", "", stranger, true},
		{"but not one with a group", "@*|Disallow: /|@PriceBot|Allow: /", "", "", stranger, false},
		{"nor an unlisted member of a family", "@*|Disallow: /|@Yandex|Allow: /", "", "", "Mozilla/5.0 (compatible; YandexNewBot/1.0)", false},
		{"nor one that reads only its own", "@*|Disallow: /", "ads", "", "AdsBot-Google (+http://www.google.com/adsbot.html)", false},
		{"nor a plain library", "@*|Disallow: /", "", "", "curl/8.5.0", false},
		{"nor a cron job", "@*|Disallow: /", "", "", "Wget/1.21.3", false},
		{"nor a monitor", "@*|Disallow: /", "", "", "Mozilla/5.0+(compatible; UptimeRobot/2.0; http://www.uptimerobot.com/)", false},
		{"nor a check of a shop's cart", "@*|Disallow: /", "", "", "Mozilla/5.0 (X11; Linux x86_64; Storebot-Google/1.0) Chrome/140", false},
		{"nor a person's fetcher", "@*|Disallow: /", "", "", chatGPT, false},
		{"nor a link preview", "@*|Disallow: /", "", "", "facebookexternalhit/1.1", false},
		{"a person's fetcher by name", "@ChatGPT-User|Disallow: /", "", "", chatGPT, true},
		{"a library by name", "@curl|Disallow: /", "", "", "curl/8.5.0", true},
		{"a name of several words", "@Offline Explorer|Disallow: /", "", "", "Offline Explorer/2.5", true},
		{"a longer name", "@Zeus|Disallow: /", "", "", "Zeus Maps/2.5", false},
		{"a fallback", "@Googlebot|Disallow: /", "search", "", "Googlebot-Image/1.0", true},
		{"a token", "@Google-Extended|Disallow: /", "all,search", "", googlebot, false},
		{"a shared header", "@Googlebot-News|Disallow: /", "Googlebot-News", "", googlebot, false},
		{"a mention", "@Googlebot|Disallow: /", "search", "", "ShopBot/1.0 (Googlebot compatible)", false},
		{"a retired name", "@*|Disallow: /", "", "", "anthropic-ai", true},
		{"a chosen class", "@*|Disallow: /", "ai-training", "", gptbot, true},
		{"another class", "@*|Disallow: /", "ai-training", "", bingbot, false},
		{"a stranger that was not chosen", "@*|Disallow: /", "ai-training", "", stranger, false},
		{"a chosen stranger", "@*|Disallow: /", "Hoover", "", "Hoover/2 (+https://h.example)", true},
		{"one known by its link", "@*|Disallow: /", "owl.example", "", chrome + " (+https://www.owl.example/)", true},
		{"a chosen browser", "@*|Disallow: /", "Instagram", "", inApp, false},
		{"strangers alone", "@*|Disallow: /", "*", "", bingbot, false},
		{"an exception", "@*|Disallow: /", "search", "bingbot", bingbot, false},
		{"a search engine", "@*|Disallow: /", "", "", googlebot, false},
		{"one that the file names", "@Googlebot|Disallow: /", "", "", googlebot, false},
		{"one among all", "@*|Disallow: /", "all", "", googlebot, false},
		{"one by name", "@*|Disallow: /", "googlebot", "", googlebot, true},
		{"one by class", "@*|Disallow: /", "Search", "", googlebot, true},
		{"one beside all", "@*|Disallow: /", "all,bingbot", "", bingbot, true},
		{"the rest beside it", "@*|Disallow: /", "all,bingbot", "", stranger, true},
		{"but not its peers", "@*|Disallow: /", "all,bingbot", "", googlebot, false},
		{"nor for a word of its header", "@*|Disallow: /", "www.bing.com", "", bingbot, false},
		{"a variant that the file names", "@msnbot-media|Disallow: /", "", "", "msnbot-media/1.1", false},
		{"an advertising crawler", "@AdsBot-Google|Disallow: /", "search", "", "AdsBot-Google", false},
		{"one by class", "@AdsBot-Google|Disallow: /", "ads", "", "AdsBot-Google", true},
		{"AI search", "@*|Disallow: /", "", "", "OAI-SearchBot/1.0", false},
		{"AI search that the file names", "@OAI-SearchBot|Disallow: /", "", "", "OAI-SearchBot/1.0", true},
		{"AI search by class", "@*|Disallow: /", "ai-search", "", "OAI-SearchBot/1.0", true},
		{"an unlisted search crawler", "@*|Disallow: /", "", "", "OwlBot/1.0 (+https://owl.example/search)", false},
		{"one by name", "@*|Disallow: /", "all,OwlBot", "", "OwlBot/1.0 (+https://owl.example/search)", true},
		{"an unlisted advertising crawler", "@*|Disallow: /", "", "", "Owl-AdsBot/1.0", false},
		{"a search engine's new crawler", "@*|Disallow: /", "", "", "NewBot/1 (+http://www.google.com/bot.html)", false},
		{"research is no search", "@*|Disallow: /", "", "", "OwlResearchBot/1.0", true},
		{"a stranger that was added to all", "@*|Disallow: /", "all,Hoover", "", "Hoover/2", true},
		{"an excepted stranger", "@*|Disallow: /", "", "PriceBot", stranger, false},
	} {
		r := Request{Source: fileOf(c.file)}
		if c.only != "" {
			r.Crawlers.Names = strings.Split(c.only, ",")
		}
		if c.except != "" {
			r.Except = []string{c.except}
		}
		if got := modelOf(t, r).refuses(c.header, "/a"); got != c.refused {
			t.Errorf("%s: refused is %v", c.why, got)
		}
	}
}

func TestEmptyListsAreNoChoice(t *testing.T) {
	r := Request{Source: fileOf("@*|Disallow: /"), Except: []string{}, Crawlers: crawlers.Selection{Names: []string{}}}
	if m := modelOf(t, r); !m.refuses(stranger, "/") || !m.refuses(gptbot, "/") || m.refuses(googlebot, "/") {
		t.Error("want the default")
	}
}

func TestANearMissIsAnError(t *testing.T) {
	for _, name := range []string{"CCBto", "Google", "serach", "GPTBot,CCBot"} {
		for _, r := range []Request{{Except: []string{name}}, {Crawlers: crawlers.Selection{Names: []string{"all", name}}}} {
			r.Source, r.Server = fileOf("@*|Disallow: /"), "nginx"
			if _, err := Run(t.Context(), r); err == nil {
				t.Errorf("%v, except %v: no error", r.Crawlers.Names, r.Except)
			}
		}
	}
}

func TestNoWordOfABrowserBansIt(t *testing.T) {
	file := "@*|"
	for _, header := range browserHeaders {
		file += "@" + header + "|"
		for _, word := range strings.FieldsFunc(header, func(r rune) bool { return strings.ContainsRune(" /;()[]", r) }) {
			file += "@" + word + "|"
		}
	}
	m := modelOf(t, Request{Source: fileOf(file + "Disallow: /")})
	for _, header := range browserHeaders {
		if m.refuses(header, "/") {
			t.Error(header)
		}
	}
}

// Nothing that is allowed is ever refused, however it is spelt. What is blocked is refused if it has no escape.
func TestPatternsAgreeWithTheMatcher(t *testing.T) {
	parts := strings.Fields("/ / a c C 3 A 7 e ~ ? . $ * * % %7E %7e %41 %61 %c3 %C3 %2F %2f %2A %24 %25 %3F")
	random := rand.New(rand.NewPCG(1, 2))
	text := func(most int) (s string) {
		for range random.IntN(most + 1) {
			s += parts[random.IntN(len(parts))]
		}
		return s
	}
	refused := 0
	for range 600 {
		file, stems := "User-agent: *\n", []string{"/"}
		for range 1 + random.IntN(4) {
			written := "/" + text(3)
			file += []string{"Allow: ", "Disallow: ", "Disallow: "}[random.IntN(3)] + written + "\n"
			stems = append(stems, strings.ReplaceAll(strings.TrimSuffix(written, "$"), "*", text(2)))
		}
		src := source.New("robots.txt", []byte(file))
		for _, d := range dialect.All {
			m := modelOf(t, Request{Source: src, Crawlers: crawlers.Selection{Names: []string{stranger}, Dialects: []dialect.Dialect{d}}})
			judge := verdict.SiteOf(src).Judge(crawlers.Named(stranger).In(d))
			for range 60 {
				target := stems[random.IntN(len(stems))] + text(3)
				got, allowed := m.refuses(stranger, target), checkAllows(t, judge, target)
				if got && allowed || !got && !allowed && !strings.Contains(target, "%") {
					t.Fatalf("%v: %s is refused: %v, under\n%s", d, target, got, file)
				} else if got {
					refused++
				}
			}
		}
	}
	if refused < 10_000 {
		t.Errorf("only %d were refused", refused)
	}
}

func TestSpellingsThatClientsUse(t *testing.T) {
	m := modelOf(t, Request{Source: fileOf("@*|Disallow: /café|Disallow: /~joe|Disallow: /a%2Db|Disallow: /*?s=|Allow: /café/menu")})
	for target, refused := range map[string]bool{
		"/caf%C3%A9": true, "/caf%c3%a9": true, "/caf%c3%a9/menu": false, "/%7ejoe": true, "/~joe": true,
		"/a-b": true, "/a%2db": true, "/?s=%e4%b8%ad": true, "/cafe": false, "/caf%C3%A9/%6Denu": false,
	} {
		if m.refuses(gptbot, target) != refused {
			t.Errorf("%s: want refused to be %v", target, refused)
		}
	}
}

func TestWhatIsTooLargeIsRefused(t *testing.T) {
	long := fileOf("@*|Disallow: /a|Disallow: /" + strings.Repeat("x", 5000))
	if _, err := Run(t.Context(), Request{Source: long, Server: "nginx"}); !errors.Is(err, errTooLarge) || !strings.Contains(err.Error(), "line 3") {
		t.Errorf("a long rule: %v", err)
	}
	if _, err := Run(t.Context(), Request{Source: long, Server: "apache"}); err != nil {
		t.Errorf("a rule that Apache takes: %v", err)
	}
	var shared, own strings.Builder
	for i := range 500 {
		fmt.Fprintf(&shared, "@Bot%d|", i)
		fmt.Fprintf(&own, "@Bot%d|Disallow: /own%[1]d/|", i)
	}
	for i := range 5000 {
		fmt.Fprintf(&shared, "Disallow: /folder%d/|", i)
	}
	if _, err := Run(t.Context(), Request{Source: fileOf(shared.String() + own.String()), Server: "caddy"}); !errors.Is(err, errTooLarge) {
		t.Errorf("many groups of many rules: %v", err)
	}
}

func TestANameThatMayBeAWebhookGetsAWarning(t *testing.T) {
	for name, want := range map[string]bool{
		"Stripe": true, "PayPal IPN": true, "WordPress": true, "ShopWebhookBot": true,
		"Bytespider": false, "PriceBot": false, "Hoover": false, "ai-training": false, "*": false, "all": false,
	} {
		r := Request{Source: fileOf("@*|@Hoover|Disallow: /checkout"), Server: "nginx"}
		r.Crawlers.Names = []string{name}
		got, err := Run(t.Context(), r)
		if err != nil || strings.Contains(fmt.Sprint(got.Warnings), "may be a webhook") != want {
			t.Errorf("%s: %q, %v", name, got.Warnings, err)
		}
	}
}
