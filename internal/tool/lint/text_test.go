package lint

import (
	"slices"
	"strings"
	"testing"

	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/tool/rewrite"
	"github.com/robots/robots/internal/verdict/source"
)

// lintText returns the findings of the text checks.
func lintText(t testing.TB, src *source.Source, hints bool) []finding {
	t.Helper()
	o := Options{Hints: hints}
	for _, c := range meaningChecks {
		o.Disable = append(o.Disable, c.Name)
	}
	result, err := examined(t.Context(), src, o)
	if err != nil {
		t.Fatal(err)
	}
	return result.Findings
}

func draft(text string) *source.Source { return source.New("robots.txt", []byte(text)) }

const groupHead = "User-agent: *\nDisallow: /first\n"

// textMistakes are lines to follow groupHead, the one finding that each gets, and
// what its fix makes of it, if it has one.
var textMistakes = []struct{ line, finding, fixed string }{
	{"Disallow /cart", "missing-colon error", "Disallow: /cart"},
	{"Disallow/cart # why", "missing-colon error", "Disallow: /cart # why"},
	{"Disallow; /cart", "missing-colon error", "Disallow: /cart"},
	{"Disallow /wiki/Special:Search", "missing-colon error", "Disallow: /wiki/Special:Search"},
	{"Dissallow /cart", "missing-colon error", "Disallow: /cart"},
	{"Sitemap https://example.com/s.xml", "missing-colon error", "Sitemap: https://example.com/s.xml"},
	{"User-agent Sogou web spider", "missing-colon error", "User-agent: Sogou web spider"},
	{"Dissallow: /cart", "misspelt-field error", "Disallow: /cart"},
	{"Disalllow:/cart", "misspelt-field error", "Disallow: /cart"},
	{"Alow: /cart", "misspelt-field error", "Allow: /cart"},
	{"user-agnet: GPTBot", "misspelt-field error", "User-agent: GPTBot"},
	{"User agent: GPTBot", "misspelt-field error", "User-agent: GPTBot"},
	{"Crawl_delay: 5", "misspelt-field error", "Crawl-delay: 5"},
	{"DisallowAITraining: /", "misspelt-field warning", ""},
	{"Block: /a", "unknown-field warning", ""},
	{"Post: by hand", "unknown-field hint", ""},
	{"/continued/path", "unreadable-line warning", ""},
	{"Disallow:\n  /cart", "unreadable-line warning", "Disallow: /cart"},
	{"Sitemap:\nhttps://example.com/s.xml", "unreadable-line warning", "Sitemap: https://example.com/s.xml"},
	{"https://example.com/sitemap.xml", "unreadable-line warning", "Sitemap: https://example.com/sitemap.xml"},
	{"// a remark", "unreadable-line hint", "# // a remark"},
	{"Allow all good crawlers", "unreadable-line hint", ""},
	{"Disallow: /a Disallow: /b Allow: /c", "glued-lines error", "Disallow: /a\nDisallow: /b\nAllow: /c"},
	{"Disallow: /aUser-agent: GPTBot", "glued-lines error", "Disallow: /a\nUser-agent: GPTBot"},
	{"Disallow:Sitemap: https://example.com/s.xml", "glued-lines error", "Disallow:\nSitemap: https://example.com/s.xml"},
	{`User-agent: GPTBot\nDisallow: /`, "glued-lines error", "User-agent: GPTBot\nDisallow: /"},
	{"User-agent: * Disallow: /a", "glued-lines error", "User-agent: *\nDisallow: /a"},
	{"# the endUser-agent: GPTBot\nDisallow: /", "glued-lines error", "# the end\nUser-agent: GPTBot\nDisallow: /"},
	{"Dis\u200ballow: /a", "invisible-character error", "Disallow: /a"},
	{"Disallow:\u00a0/a", "invisible-character error", "Disallow: /a"},
	{"Disallow: /a\u200e", "invisible-character error", "Disallow: /a"},
	{"Disallow：/a", "invisible-character error", "Disallow:/a"},
	{"Disallow: /\u0430dmin", "invisible-character error", "Disallow: /admin"},
	{"Dis\u0430llow: /a", "invisible-character error", "Disallow: /a"},
	{"User–agent: GPTBot", "invisible-character error", "User-agent: GPTBot"},
	{"User-agent: Perplexity\u2011User", "invisible-character error", "User-agent: Perplexity-User"},
	{"ï»¿User-agent: GPTBot", "invisible-character error", "User-agent: GPTBot"},
	{"Disallow: /caf\xe9", "encoding warning", ""},
	{"User-agent: *\xa0", "encoding warning", ""},
	{"Disallow: /" + strings.Repeat("a", 1024), "too-large warning", ""},
	{strings.Repeat("Disallow: /a\n", 2048), "too-large warning", ""},
	{"Disallow: directory", "no-leading-slash error", "Disallow: /directory"},
	{"Disallow: ?sort=", "no-leading-slash error", "Disallow: /*?sort="},
	{`Disallow: "/a"`, "no-leading-slash error", "Disallow: /a"},
	{"Disallow: NULL", "no-leading-slash error", ""},
	{"Allow: open/", "no-leading-slash hint", ""},
	{"Disallow: first/second", "no-leading-slash hint", ""},
	{"Disallow: admin/ tmp/", "several-paths error", "Disallow: /admin/\nDisallow: /tmp/"},
	{"Disallow: all", "no-leading-slash error", ""},
	{"Disallow: https://example.com/a?b", "absolute-url error", "Disallow: /a?b"},
	{"Disallow: www.example.com/a", "absolute-url error", "Disallow: /a"},
	{"Disallow: https://staging.example.com/", "absolute-url error", ""},
	{"Disallow: /cgi-bin/ /tmp/", "several-paths error", "Disallow: /cgi-bin/\nDisallow: /tmp/"},
	{"Disallow: /a, /b,/c", "several-paths error", "Disallow: /a\nDisallow: /b\nDisallow: /c"},
	{"Disallow: /a to /b", "several-paths error", ""},
	{"Disallow: /my files/", "several-paths warning", "Disallow: /my%20files/"},
	{"Disallow: / admin", "several-paths warning", ""},
	{"Disallow: /#!/app", "hash-cuts-rule error", ""},
	{"Disallow: /page#top # a remark", "hash-cuts-rule error", ""},
	{"Disallow: /(en|de)/.+", "regex-syntax warning", ""},
	{"Disallow: /(a$|b$)", "regex-syntax warning", ""},
	{`Disallow: ^/.*\.pdf$`, "regex-syntax warning", "Disallow: /*.pdf$"},
	{"Disallow: /a$b", "dollar-inside warning", ""},
	{"Disallow: /100%sale", "bad-escape warning", ""},
	{"Disallow: /caf%25C3%25A9", "bad-escape warning", ""},
	{"Disallow: /?a=1&amp;b=2", "bad-escape warning", "Disallow: /?a=1&b=2"},
	{"Disallow: /корзина/", "unencoded-path warning", "Disallow: /%D0%BA%D0%BE%D1%80%D0%B7%D0%B8%D0%BD%D0%B0/"},
	{"Disallow: /ru/сор", "unencoded-path warning", "Disallow: /ru/%D1%81%D0%BE%D1%80"},
	{"Disallow: /*é$ # why", "unencoded-path hint", "Disallow: /*%C3%A9$ # why"},
	{"User-agent:", "agent-empty error", ""},
	{"User-agent: goo*bot", "agent-wildcard error", ""},
	{"User-agent: *GPTBot*", "agent-wildcard warning", "User-agent: GPTBot"},
	{"User-agent: Mediapartners-Google*", "agent-wildcard hint", "User-agent: Mediapartners-Google"},
	{"User-agent: gonzo*", "agent-wildcard hint", ""},
	{"User-agent: Googlebot Image", "agent-not-a-token warning", "User-agent: Googlebot-Image"},
	{"User-agent: Yandex.Gazeta Bot", "agent-not-a-token hint", ""},
	{"User-agent: GPTBot, CCBot", "agent-not-a-token warning", "User-agent: GPTBot\nUser-agent: CCBot"},
	{"User-agent: Mozilla/5.0 (compatible; bingbot/2.0)", "agent-not-a-token warning", "User-agent: bingbot"},
	{"User-agent: GPT-Bot", "agent-misspelt warning", "User-agent: GPTBot"},
	{"User-agent: GTPBot", "agent-misspelt warning", "User-agent: GPTBot"},
	{"User-agent: Goglebot", "agent-misspelt warning", "User-agent: Googlebot"},
	{"User-agent: Claude Bot", "agent-misspelt warning", "User-agent: ClaudeBot"},
	{"User-agent: anthropic-ai", "agent-retired warning", "User-agent: anthropic-ai\nUser-agent: ClaudeBot"},
	{"Noindex: /a", "noindex-field warning", ""},
	{"Crawl-delay: 1s", "delay-invalid warning", "Crawl-delay: 1"},
	{"Crawl-delay: 0,5", "delay-invalid warning", "Crawl-delay: 0.5"},
	{"Crawl-delay: 100 ms", "delay-invalid warning", "Crawl-delay: 0.1"},
	{"Crawl-delay: inf", "delay-invalid warning", ""},
	{"Request-rate: 10", "delay-invalid warning", ""},
	{"Crawl-delay: 86400", "delay-huge warning", ""},
	{"Sitemap: /s.xml", "sitemap-invalid error", ""},
	{"Sitemap:", "sitemap-invalid warning", ""},
	{"Sitemap: http://localhost:3000/sitemap.xml", "sitemap-not-public warning", ""},
	{"Sitemap: http://192.168.1.4/sitemap.xml", "sitemap-not-public warning", ""},
	{"Sitemap: https://staging.example.com/sitemap.xml", "sitemap-not-public warning", ""},
	{"Sitemap: ftp://example.com/s.xml", "sitemap-invalid error", ""},
	{"Sitemap: www.example.com/s.xml", "sitemap-invalid error", "Sitemap: https://www.example.com/s.xml"},
	{"Host: https://example.com/", "host-invalid hint", "Host: https://example.com"},
	{"Host: example.com\nHost: example.org", "host-invalid hint", ""},
	{"Clean-param: a, b /c", "clean-param-invalid warning", "Clean-param: a&b /c"},
	{"Content-Signal: ai_train=no", "signal-invalid warning", ""},
	{"Content-Usage: train-ai=no", "signal-invalid warning", ""},
	{"License: /license.xml", "signal-invalid warning", ""},
}

func TestOneMistakeGetsOneFinding(t *testing.T) {
	for _, c := range textMistakes {
		for _, end := range []string{"\n", "\r\n"} {
			file := func(line string) string { return strings.ReplaceAll(groupHead+line+"\n", "\n", end) }
			hints := strings.HasSuffix(c.finding, "hint")
			findings := slices.DeleteFunc(lintText(t, draft(file(c.line)), hints), func(f finding) bool {
				return f.Check == "not-portable" || f.Check == "ignored-field"
			})
			if len(findings) != 1 || findings[0].Check+" "+string(findings[0].Severity) != c.finding {
				t.Errorf("%.60q: want %s, got %+v", c.line, c.finding, findings)
				continue
			}
			want := c.fixed
			if want == "" {
				want = c.line
			}
			if got, _ := rewrite.Apply(file(c.line), findings[0].patches); got != file(want) {
				t.Errorf("%q was fixed as %q", c.line, got)
			}
			if again := lintText(t, draft(file(want)), false); c.fixed != "" && len(again) > 0 {
				t.Errorf("%q still has %+v", want, again[0].Finding)
			}
		}
	}
}

func TestSoundLinesAreQuiet(t *testing.T) {
	for _, line := range []string{
		"Disallow:", "Disallow: # nothing", "disallow :\t/a", "Disallow: /a # why", "Disallow: /a #why", "Disallow: /a# two words",
		"Disallow: /καλάθι/", "Allow: /ru/сор", "Disallow: /café", "Disallow: /商品（新）", "Disallow: /می\u200cخواهم", "# a\u00a0remark",
		"Disallow: /wiki/Sitemap:Help", "Disallow: /*?url=http://localhost:80/", "# User-agent: GPTBot\nDisallow: /a",
		"Disallow: /collections/*+*", "Disallow: /blogs/*%2B*", "Disallow: /*/collections/*%2b*", "Disallow: /?q=user/login/",
		"Allow: /wp-admin/admin-ajax.php", "Allow: /core/*.css$", "Disallow: *.pdf$", "Disallow: /.*", "Disallow: /*?a[b]=c|d",
		"Disallow: /a_(b)", "Disallow: /$metadata", "Disallow: /*%", "Disallow: /*%2520", "Disallow: /go?to=%252F", "Disallow: /100%25",
		"User-agent: MJ12bot", "User-agent: Screaming Frog SEO Spider", "User-agent: archive.org_bot", "User-agent: Offline Explorer",
		"User-agent: Pingbot", "User-agent: ICCrawler", "User-agent: cbBot", "User-agent: SemrushBot-SA", "User-agent: YandexNews",
		"User-agent: anthropic-ai\nUser-agent: ClaudeBot",
		"Crawl-delay: 0.5", "Request-rate: 1/10s 2200-0600", "Visit-time: 0600-0845", "Host: example.com:8080", "Clean-param: s&ref /forum*/a.php",
		"Content-Signal: search=yes,ai-train=no", "Content-Usage: /a train-ai=n", "License: https://example.com/l.xml", "ACAP-crawler: *",
		"Sitemap: HTTPS://example.com/s.xml?a=1",
	} {
		for _, f := range lintText(t, draft(groupHead+line+"\n"), false) {
			t.Errorf("%q: %s: %s", line, f.Check, f.Message)
		}
	}
}

func TestWholeFiles(t *testing.T) {
	filler := "#" + strings.Repeat("x", syntax.MaxSize-len(groupHead)-len("#\nDisal")) + "\n"
	for _, c := range []struct{ text, check, says string }{
		{"Disallow: /a\nDisallow: /b\n" + groupHead, "rule-before-group", "or the 1 rule after it"},
		{"Crawl-delay: 5\n" + groupHead, "rule-before-group", `obeys "Crawl-delay: 5"`},
		{"user-agnet: *\nDisallow: /a\n", "misspelt-field", "every crawler skips"},
		{"Useragent: *\nDisallow: /a\n", "misspelt-field", "some crawlers skip"},
		{"\u200bUser-agent: *\nDisallow: /a\n", "invisible-character", "U+200B"},
		{"User-agent: *\nDisallow: /#!/app\n", "hash-cuts-rule", "the whole site"},
		{groupHead + "Crawl-delay: 3600\n", "delay-huge", "24 pages a day"},
		{"\xef\xbb" + groupHead, "encoding", "broken byte order mark"},
		{"\xff\xfeU\x00s\x00", "not-robots-txt", "UTF-16"},
		{groupHead + filler + "Disallow: /lost\nDisallow: /next\n", "too-large", `"Disallow: /lost"`},
	} {
		findings := lintText(t, draft(c.text), false)
		if len(findings) != 1 || findings[0].Check != c.check || !strings.Contains(findings[0].Message, c.says) {
			t.Errorf("%.60q: want %s saying %q, got %+v", c.text, c.check, c.says, findings)
		}
	}
}

func TestTextHints(t *testing.T) {
	var got []string
	for _, f := range lintText(t, draft(syntax.BOM+groupHead+"Allow: /a\nDisallow: /*b\nDisallow: /*c\n\nDisallow: /d\nHost: example.com\n"), true) {
		if f.Severity == report.Hint {
			got = append(got, f.Check+" "+words.Number(f.Line))
		}
	}
	if want := []string{"encoding 1", "not-portable 3", "not-portable 4", "not-portable 7", "ignored-field 8"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFileName(t *testing.T) {
	for name, want := range map[string]int{
		"site/Robots.txt": 1, "robot.txt": 1, "robots.txt.txt": 1, "https://example.com/blog/robots.txt": 1,
		"robots.txt": 0, "old.txt": 0, "-": 0, "robots-new.txt": 0, "robots.txt.bak": 0, "https://example.com/robots.txt?v=2": 0,
	} {
		src := source.New(name, []byte(groupHead))
		src.URL, _ = weburl.ParseAbsolute(name)
		if got := lintText(t, src, false); len(got) != want {
			t.Errorf("%s: %+v", name, got)
		}
	}
}
