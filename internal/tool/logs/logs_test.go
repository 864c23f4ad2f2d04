package logs

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/robots/robots/internal/read/accesslog"
	"github.com/robots/robots/internal/verdict"
	"github.com/robots/robots/internal/verdict/source"
)

var epoch = time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)

func undated(rules string) Version {
	return Version{Site: verdict.SiteOf(source.New("robots.txt", []byte("User-agent: *\n"+rules)))}
}

func dated(rules string, since time.Duration) Version {
	return Version{Site: undated(rules).Site, Since: epoch.Add(since)}
}

func line(who string, at time.Duration, target, agent string) string {
	return fmt.Sprintf("%s - - [%s] \"GET %s HTTP/1.1\" 200 5 \"-\" %q\n", who, epoch.Add(at).Format(accesslog.CommonTime), target, agent)
}

func analyse(t testing.TB, config Config, logs ...string) *Result {
	t.Helper()
	a, err := newAnalysis(config)
	if err != nil {
		t.Fatal(err)
	}
	for _, log := range logs {
		if _, err := a.Read(t.Context(), strings.NewReader(log)); err != nil {
			t.Fatal(err)
		}
	}
	r, err := a.Result()
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestOnlyWhatEveryHeldVersionBlocksIsBlamed(t *testing.T) {
	const h, strict, lax = time.Hour, "Disallow: /a\nCrawl-delay: 5", "Disallow: /b"
	for _, c := range []struct {
		name     string
		versions []Version
		at       time.Duration
		want     int
	}{
		{"one undated file", []Version{undated(strict)}, 0, 1},
		{"before the change", []Version{dated(lax, -99*h), dated(strict, 0)}, -h, 0},
		{"last second of grace", []Version{dated(lax, -99*h), dated(strict, 0)}, 24*h - time.Second, 0},
		{"grace over", []Version{dated(strict, 0), dated(lax, -99*h)}, 24 * h, 1},
		{"blocked by both", []Version{dated(strict, -99*h), dated(strict, 0)}, h, 1},
		{"allowed at once", []Version{dated(strict, -99*h), dated(lax, 0)}, 0, 0},
		{"before it was allowed", []Version{dated(strict, -99*h), dated(lax, 0)}, -time.Second, 1},
		{"allowed for an hour", []Version{dated(strict, -99*h), dated(lax, 0), dated(strict, h)}, 24 * h, 0},
		{"first day of the first version", []Version{dated(strict, 0)}, 23 * h, 0},
		{"before the first version", []Version{undated(strict), dated(strict, 0)}, -h, 0},
		{"current file may not be live", []Version{undated(strict), dated(lax, 0)}, 99 * h, 0},
		{"current file may be live", []Version{undated(lax), dated(strict, 0)}, 99 * h, 0},
		{"current file is not live yet", []Version{undated(lax), dated(strict, 0), dated(strict, 99*h)}, 50 * h, 1},
	} {
		got := analyse(t, Config{Versions: c.versions}, strings.Repeat(line("192.0.2.1", c.at, "/a", "GPTBot/1"), 2)).Crawlers[0]
		if got.Blocked != 2*c.want || got.TooFast != c.want || got.Broke != (c.want > 0) {
			t.Errorf("%s: %d blocked, %d too fast, broke %t", c.name, got.Blocked, got.TooFast, got.Broke)
		}
	}
}

func TestPaceIsTheSameInAnyOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, delay := range []float64{0.5, 1, 2.5, 10, 100} {
		config := Config{Versions: []Version{undated(fmt.Sprint("Crawl-delay: ", delay))}, Request: Request{Host: "all"}}
		for _, obedient := range []bool{true, false} {
			var lines []string
			want := 0
			for _, host := range []string{"a.example", "b.example"} {
				now := 0.0
				for i := range 500 {
					gap := delay * 2 * random.Float64()
					if obedient {
						gap = delay + gap/100
					}
					if logged := int(now+gap) - int(now); i > 0 && float64(logged+1) <= delay {
						want++
					}
					now += gap
					at := time.Duration(now) * time.Second
					lines = append(lines, line(host+" 192.0.2.1", at, "/", "bingbot/2"), line(host+" 192.0.2.1", at, "/robots.txt", "bingbot/2"))
				}
			}
			random.Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
			got := analyse(t, config, strings.Join(lines[:700], ""), strings.Join(lines[700:], "")).Crawlers[0].TooFast
			if got != want || obedient && got > 0 || !obedient && delay >= 1 && got == 0 {
				t.Errorf("delay %g, obedient %t: %d too fast, want %d", delay, obedient, got, want)
			}
		}
	}
}

func TestPacePastItsCapBlamesNoOneAndSaysSo(t *testing.T) {
	var log strings.Builder
	for i := range mostStretches + 2000 {
		log.WriteString(line("192.0.2.1", -time.Duration(i)*64*time.Second, "/", "bingbot/2"))
	}
	r := analyse(t, Config{Versions: []Version{undated("Crawl-delay: 64")}}, log.String())
	charted := 0
	for _, n := range r.Activity[0] {
		charted += n
	}
	if r.Crawlers[0].TooFast != 0 || len(r.Caveats) != 1 || charted != r.Requests || len(r.Activity[0]) > 122 {
		t.Errorf("%d too fast; %d of %d charted in %d periods; %q", r.Crawlers[0].TooFast, charted, r.Requests, len(r.Activity[0]), r.Caveats)
	}
}

func TestNames(t *testing.T) {
	for header, want := range map[string]string{
		"Mozilla/5.0 (compatible; Bingbot/2.0)":                                    "bingbot",
		"Mozilla/5.0 (compatible; Linux x86_64; Shop_Bot/2.0; +http://a.example/)": "Shop_Bot",
		"Mozilla/5.0 (X11) Firefox/3.5 SurveyBot/2.3":                              "SurveyBot",
		"Tiny web crawler/1":                                            "Tiny web crawler",
		"Finder/1 (+https://a.example/bot.html)":                        "Finder",
		"Mozilla/4.0 (compatible; MSIE 6.0; http://a.example/bot.html)": "a.example",
		"Wget/1.21": "Wget",
		"curl/8.5":  "",
		"Mozilla/5.0 (Linux; Android 9; CUBOT P30) Chrome/120.0 Mobile Safari/537.36": "",
		"-": "",
	} {
		r := analyse(t, Config{Versions: []Version{undated("User-agent: wget\nUser-agent: Mozilla\nDisallow: /")}},
			line("192.0.2.1", 0, "/", header), line("192.0.2.1", 0, "/", "curl/8"))
		got := ""
		if r.Crawlers != nil {
			got = r.Crawlers[0].Agent
		}
		if got != want {
			t.Errorf("%s is %q, want %q", header, got, want)
		}
	}
}

func TestBotsPastTheCapArePooled(t *testing.T) {
	var log strings.Builder
	for i := range mostStrangers + 5 {
		log.WriteString(line("192.0.2.1", 0, "/a", fmt.Sprintf("bot%d/1", i)))
	}
	r := analyse(t, Config{Versions: []Version{undated("Crawl-delay: 5\nDisallow: /a")}}, log.String(), line("192.0.2.1", 0, "/", "GPTBot/1"))
	pool := r.Crawlers[0]
	if pool.Agent != otherBots || pool.Blocked != 5 || pool.TooFast != 0 ||
		!slices.ContainsFunc(r.Crawlers, func(c Crawler) bool { return c.Agent == "GPTBot" }) {
		t.Errorf("got %+v among %d crawlers", pool, len(r.Crawlers))
	}
}

func TestSplitDate(t *testing.T) {
	const name = "https://me@shop.example/robots.txt"
	for _, date := range []string{"2026-03-01", "2026/3/1", "20260301", "1 March 2026", "March 1, 2026", "mar 1 2026", "01-Mar-2026",
		"2026-03-01T01:00+01:00", "2026-03-01 00:00", "01/Mar/2026:01:00:00 +0100", "Sun, 01 Mar 2026 00:00:00 GMT"} {
		if got, since, err := splitDate(name + "@" + date); got != name || !since.Equal(epoch) || err != nil {
			t.Errorf("%s: got %s, %v, %v", date, got, since, err)
		}
	}
	for _, date := range []string{"01/03/2026", "1.3.26", "2026", "2026-03", "2026-02-30", "03/01/2026 10:00"} {
		if _, since, err := splitDate(name + "@" + date); err == nil {
			t.Errorf("%s is taken for %v", date, since)
		}
	}
	if got, since, err := splitDate(name); got != name || !since.IsZero() || err != nil {
		t.Errorf("got %s, %v, %v", got, since, err)
	}
}
