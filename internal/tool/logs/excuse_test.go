package logs

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/robots/robots/internal/read/accesslog"
)

const googlebot, gptbot = "Googlebot/2.1", "GPTBot/1.2"

// story writes a log from events such as "90m /cart 200". After the status may come a
// User-Agent, a method, and the host and client, to replace the usual ones.
func story(t *testing.T, agent, events string) (lines []string) {
	t.Helper()
	for event := range strings.SplitSeq(events, ",") {
		f := strings.Fields(event)
		f = append(f, []string{"", "", "", agent, "GET", "shop.example", "192.0.2.1"}[len(f):]...)
		at, err := time.ParseDuration(f[0])
		if err != nil {
			t.Fatal(err)
		}
		lines = append(lines, fmt.Sprintf("%s %s - - [%s] \"%s %s HTTP/1.1\" %s 5 \"-\" %q\n",
			f[5], f[6], epoch.Add(at).Format(accesslog.CommonTime), f[4], f[1], f[2], f[3]))
	}
	return lines
}

// inAnyOrder analyses the lines, and fails if their reverse gives another result.
func inAnyOrder(t *testing.T, config Config, lines []string) *Result {
	t.Helper()
	r := analyse(t, config, strings.Join(lines, ""))
	slices.Reverse(lines)
	if reversed := analyse(t, config, lines...); !reflect.DeepEqual(r, reversed) {
		t.Errorf("the order matters:\n%+v\n%+v", r, reversed)
	}
	return r
}

func TestACrawlerIsExcusedWhileItHadNoFile(t *testing.T) {
	ranges, err := readRanges(strings.NewReader("192.0.2.1"), "GPTBot", "")
	if err != nil {
		t.Fatal(err)
	}
	config := Config{Versions: []Version{undated("Disallow: /cart")}, Lists: []Ranges{ranges}}
	for _, c := range []struct {
		name, agent, events string
		excused             bool
	}{
		{"never asked", gptbot, "1h /cart 200", false},
		{"404", gptbot, "0s /robots.txt 404, 24h /cart 200", true},
		{"403", gptbot, "0s /robots.txt 403, 0s /cart 200", true},
		{"a stale 404", gptbot, "0s /robots.txt 404, 24h1s /cart 200", false},
		{"served since", gptbot, "0s /robots.txt 404, 1h /robots.txt 200, 1h1s /cart 200", false},
		{"served too late", gptbot, "0s /robots.txt 404, 1h /cart 200, 2h /robots.txt 200", true},
		{"lost later", gptbot, "0s /robots.txt 200, 1h /cart 200, 2h /robots.txt 404", false},
		{"lost since", gptbot, "0s /robots.txt 200, 1h /robots.txt 404, 2h /cart 200", true},
		{"a 404 from before the logs", gptbot, "0s /cart 200, 1h /robots.txt 404", true},
		{"came long before it asked", gptbot, "0s /cart 200, 25h /robots.txt 404", false},
		{"no one found a file", gptbot, "0s /robots.txt 404 CCBot, 1s /robots.txt 410 bingbot, 30h /cart 200", true},
		{"only some found none", gptbot, "0s /robots.txt 404 CCBot, 0s /robots.txt 404 bingbot, 0s /robots.txt 200 Applebot, 1h /cart 200", false},
		{"304", "YandexBot/3", "0s /robots.txt 304, 1h /cart 200", false},
		{"redirect", gptbot, "0s /robots.txt 301, 1h /cart 200", false},
		{"redirect to a 404", gptbot, "0s /robots.txt 404, 1s /robots.txt 301, 1h /cart 200", true},
		{"no status", "YandexBot/3", "0s /robots.txt -, 1h /cart 200", false},
		{"a POST", gptbot, "0s /robots.txt 405 GPTBot POST, 1h /cart 200", false},
		{"it hung up", gptbot, "0s /robots.txt 499, 1h /cart 200", false},
		{"503 blocks all", gptbot, "0s /robots.txt 503, 13h /cart 200", false},
		{"503 after a 404", gptbot, "0s /robots.txt 404, 20h /robots.txt 503, 30h /cart 200", true},
		{"503 is no file to Yandex", "YandexBot/3", "0s /robots.txt 503, 1h /cart 200", true},
		{"Google waits", googlebot, "0s /robots.txt 503, 11h /cart 200", false},
		{"Google gives up waiting", googlebot, "0s /robots.txt 503, 6h /robots.txt 503, 12h /cart 200", true},
		{"Google has a copy", googlebot, "0s /robots.txt 200, 1h /robots.txt 503, 14h /cart 200", false},
		{"another crawler's 404", gptbot, "0s /robots.txt 404 ChatGPT-User/1, 1h /cart 200", false},
		{"a sibling's 404", "Googlebot-Image/1", "0s /robots.txt 404 Googlebot/2, 1h /cart 200", true},
		{"a follower is no sibling", "Applebot/1", "0s /robots.txt 404 Googlebot/2, 1h /cart 200", false},
		{"another host's 404", gptbot, "0s /robots.txt 404 GPTBot GET blog.example, 1h /cart 200", false},
		{"an impostor's 403", gptbot, "0s /robots.txt 403 GPTBot GET shop.example 192.0.2.9, 1h /cart 200", false},
		{"an impostor's 200", gptbot,
			"0s /robots.txt 404, 1s /robots.txt 200 GPTBot GET shop.example 192.0.2.9, 1h /cart 200", true},
	} {
		r := inAnyOrder(t, config, story(t, c.agent, c.events))
		blocked, excused := r.Total.Blocked, 0
		for _, crawler := range r.Crawlers {
			excused += crawler.Excused
		}
		if blocked+excused != 1 || (excused == 1) != c.excused || r.Breached() == c.excused {
			t.Errorf("%s: %d blocked, %d excused", c.name, blocked, excused)
		}
		if c.excused && !strings.Contains(strings.Join(r.Caveats, ""), "was not served") {
			t.Errorf("%s: no warning in %q", c.name, r.Caveats)
		}
	}
}

func TestADelayThatWasNotSeenIsNotBroken(t *testing.T) {
	lines := story(t, gptbot, "0s /robots.txt 404, 1s /a 200, 1s /b 200, 2s /c 200, 3s /robots.txt 200, 4s /d 200")
	if got := inAnyOrder(t, Config{Versions: []Version{undated("Crawl-delay: 10")}}, lines).Crawlers[0]; got.TooFast != 1 {
		t.Errorf("%d too fast, want 1", got.TooFast)
	}
}

func TestPastItsCapTheCounterErrsForTheCrawlerInAnyOrder(t *testing.T) {
	const requests, excused = 3 * mostEntries, 1001
	lines := story(t, gptbot, "0s /robots.txt 404, 1000s /robots.txt 200")
	for i := range requests {
		lines = append(lines, line("shop.example 192.0.2.1", time.Duration(i)*time.Second, fmt.Sprint("/", i), gptbot))
	}
	config := Config{Versions: []Version{undated("Disallow: /")}}
	r := analyse(t, config, strings.Join(lines, ""))
	got := r.Crawlers[0]
	if got.Blocked+got.Excused != requests || got.Excused <= excused || got.Excused > excused+4 ||
		!strings.Contains(strings.Join(r.Caveats, ""), "excused wrongly") {
		t.Errorf("%d blocked, %d excused; %q", got.Blocked, got.Excused, r.Caveats)
	}
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
	if shuffled := analyse(t, config, strings.Join(lines, "")).Crawlers[0]; !reflect.DeepEqual(got, shuffled) {
		t.Errorf("the order matters:\n%+v\n%+v", got, shuffled)
	}
}

func TestACounterOfTooManyKindsCountsWhatItLoses(t *testing.T) {
	var l timedCounter[int]
	for kind := range mostEntries + 5 {
		l.add(party{}, kind, 0, "")
	}
	if len(l.entries) != mostEntries || l.lost != 5 {
		t.Errorf("%d entries, %d lost", len(l.entries), l.lost)
	}
}
