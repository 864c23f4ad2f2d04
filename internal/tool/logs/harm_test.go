package logs

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// series gives n events, so far apart, in which %d is the event's number.
func series(start, step time.Duration, n int, event string) string {
	var events []string
	for i := range n {
		events = append(events, fmt.Sprint(start+time.Duration(i)*step, " ", strings.ReplaceAll(event, "%d", fmt.Sprint(i))))
	}
	return strings.Join(events, ",")
}

func TestHarmIsToldFromStrayErrors(t *testing.T) {
	const h, m, s = time.Hour, time.Minute, time.Second
	crawl := series(0, m, 30, "/shoes/%d 200") + ","
	for _, c := range []struct {
		name, agent, events, want string
		grave                     bool
	}{
		{"an outage", googlebot, "0s /robots.txt 503, 1h /robots.txt 429", "robots-txt-failed (429, 503): 2, ongoing", true},
		{"an outage that ended", googlebot, "0s /robots.txt 500, 1h /robots.txt 500, 2h /robots.txt 304",
			"robots-txt-failed (500): 2, ended", true},
		{"timeouts", googlebot, "0s /robots.txt 499, 1h /robots.txt 499", "robots-txt-failed (499): 2, ongoing", true},
		{"a failure, then silence", googlebot, "0s /robots.txt 503", "robots-txt-failed (503): 1, ongoing", true},
		{"a failure, then crawling", googlebot, "0s /robots.txt 503, 1m /a 200", "robots-txt-failed (503): 1, ongoing", false},
		{"a stray failure", googlebot, "0s /robots.txt 503, 1h /robots.txt 200", "", false},
		{"a restart", googlebot, "0s /robots.txt 502, 5s /robots.txt 502, 1m /robots.txt 200 GPTBot", "", false},
		{"flapping", googlebot, series(0, h, 10, "/robots.txt 503") + "," + series(m, h, 10, "/robots.txt 200"),
			"robots-txt-failed (503): 10, intermittent", true},
		{"no file", googlebot, "0s /robots.txt 404, 1h /robots.txt 404", "", false},
		{"an outage for another class", gptbot, "0s /robots.txt 503, 1h /robots.txt 503",
			"robots-txt-failed (503): 2, ongoing", false},

		{"a firewall", "OAI-SearchBot/1", "0s /p/1 403, 1m /p/2 403", "pages-refused (403): 2, ongoing", true},
		{"a firewall for another class", gptbot, "0s /p/1 403, 1m /p/2 403", "pages-refused (403): 2, ongoing", false},
		{"a firewall for a stranger", "OddBot/1", "0s /p/1 403, 1m /p/2 403", "", false},
		{"a password on the site", googlebot, "0s / 401, 1h / 401", "pages-refused (401): 2, ongoing", true},
		{"a new firewall", googlebot, crawl + series(h, 5*m, 3, "/shoes/%d 403"), "pages-refused (403): 3, ongoing", true},
		{"a burst", googlebot, crawl + series(h, s, 90, "/%d.php 403"), "pages-refused (403): 90, ongoing", false},
		{"only a burst", googlebot, series(h, s, 4, "/%d.php 444"), "pages-refused (444): 4, ongoing", false},
		{"probes", googlebot, "0s /backup.sql 403, 1h /config.php.bak 403, 2h /a.yml 403", "", false},
		{"a folder that others get", googlebot, crawl + series(h, h, 10, "/p/%d 403") + ", 0s /p/1 200 Mozilla/5.0",
			"pages-refused (403): 10, ongoing", true},
		{"such a folder among good answers", googlebot,
			series(s, 2*m, 10, "/p/%d 403") + "," + crawl + "0s /p/1 200 Mozilla/5.0",
			"pages-refused (403): 10, ongoing", true},
		{"a large closed area", googlebot, crawl + series(h, m, 50, "/p/%d 403"), "pages-refused (403): 50, ongoing", false},
		{"a folder that is open elsewhere", googlebot,
			crawl + series(h, h, 20, "/p/%d 403") + ", 0s /p/1 200 Mozilla/5.0 GET blog.example", "", false},
		{"a folder with a password", googlebot,
			crawl + series(h, m, 50, "/p/%d 401") + ", 0s /p/1 200 Mozilla/5.0", "", false},
		{"a firewall behind a redirect", googlebot, series(0, m, 3, "/%d 301") + "," + series(s, m, 3, "/%d 403"),
			"pages-refused (403): 3, ongoing", true},
		{"a firewall that was lifted", googlebot, crawl + series(h, h, 12, "/%d 403") + ", 20h / 200",
			"pages-refused (403): 12, ended", true},
		{"a site that is down", googlebot, crawl + series(h, m, 5, "/%d 502"), "pages-failed (502): 5, ongoing", true},
		{"a rate limit", googlebot, series(-s, 2*m, 10, "/%d 429") + "," + crawl + "1h / 200",
			"pages-refused (429): 10, intermittent", true},
		{"perhaps impostors", googlebot, series(-s, 2*m, 10, "/%d 403") + "," + crawl + "1h / 200",
			"pages-refused (403): 10, intermittent", false},
		{"one refusal", googlebot, "0s /a 403", "", false},
		{"one broken page", googlebot, crawl + series(h, h, 20, "/broken 500"), "", false},
		{"a deployment", googlebot, crawl + series(h, s, 20, "/%d 502") + ", 2h / 200", "", false},
		{"a login", googlebot, "0s /wp-login.php 403, 1m /account/orders 401, 2m /.env 403", "", false},
		{"a closed area", googlebot, crawl + series(h, h, 20, "/staff/%d 403"), "", false},
		{"only a closed area", googlebot, series(h, h, 20, "/staff/%d 401"), "", false},
		{"forms", googlebot, series(0, h, 5, "/%d 403 Googlebot POST"), "", false},
		{"blocked URLs", googlebot, series(0, h, 5, "/cart/%d 403"), "", false},
	} {
		r := inAnyOrder(t, Config{Versions: []Version{undated("Disallow: /cart")}}, story(t, c.agent, c.events))
		if got := r.Crawlers[0].Harms.String(); got != c.want || (r.Alarm() != "") != c.grave {
			t.Errorf("%s: got %q, want %q; alarm %q", c.name, got, c.want, r.Alarm())
		}
		if c.grave && strings.Contains(r.Verdict(), "No crawler") {
			t.Errorf("%s: an all-clear in %q", c.name, r.Verdict())
		}
	}
}

func TestRefusingImpostorsIsNoHarm(t *testing.T) {
	ranges, err := readRanges(strings.NewReader("198.51.100.0/24"), "", "common-crawlers.json")
	if err != nil {
		t.Fatal(err)
	}
	config := Config{Versions: []Version{undated("")}, Lists: []Ranges{ranges}}
	r := inAnyOrder(t, config, story(t, googlebot, series(0, time.Hour, 9, "/%d 403")))
	if got := r.Crawlers[0]; !got.Impostor || len(got.Harms) > 0 {
		t.Errorf("got %+v", got)
	}
}

func TestBehindACDNALockoutIsNoAllClear(t *testing.T) {
	ranges, err := readRanges(strings.NewReader("198.51.100.0/24"), "Googlebot", "")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		name, status, header, want string
		forwarded, advised         bool
	}{
		{"the header is logged", "403", "198.51.100.1", "The real Googlebot may be kept out", false, true},
		{"it is not", "403", "-", "The real Googlebot may be kept out", false, false},
		{"it repeats the client", "200", "192.0.2.1", "No crawler", false, false},
		{"nothing is refused", "200", "198.51.100.1", "No crawler", false, true},
		{"it is used, so even a burst is grave", "403", "198.51.100.1", "The site risks", true, false},
	} {
		log := strings.Join(story(t, googlebot, series(0, time.Second, 3, "/%d "+c.status)), "")
		config := Config{Versions: []Version{undated("")}, Lists: []Ranges{ranges}}
		config.Format.Forwarded = c.forwarded
		r := analyse(t, config, strings.ReplaceAll(log, "\n", ` "`+c.header+"\"\n"))
		advised := strings.Contains(fmt.Sprint(r.Caveats), "add --forwarded")
		if !strings.HasPrefix(r.Verdict(), c.want) || advised != c.advised {
			t.Errorf("%s: %q, %q", c.name, r.Verdict(), r.Caveats)
		}
	}
}

func TestAnOutageIsFoundAtTheEndOfALongLog(t *testing.T) {
	const pages = 3 * mostEntries
	log := series(0, time.Second, pages, "/%d 200") + "," + series(pages*time.Second, time.Second, 50, "/%d 503")
	r := analyse(t, Config{Versions: []Version{undated("")}}, strings.Join(story(t, googlebot, log), ""))
	if got := r.Crawlers[0].Harms.String(); got != "pages-failed (503): 50, ongoing" {
		t.Errorf("got %q", got)
	}
}
