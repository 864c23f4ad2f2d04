package logs

import (
	"strings"
	"testing"
	"time"
)

func TestWhetherTrainingIsNowKeptOut(t *testing.T) {
	get := func(at time.Duration, target, status string) string {
		return strings.Replace(line("192.0.2.1", at, target, "GPTBot/1.2"), " 200 ", " "+status+" ", 1)
	}
	for _, c := range []struct{ rules, log, want string }{
		{"Disallow: /", get(time.Hour, "/b", "403") + get(0, "/a", "200"), "are now kept out: GPTBot"},
		{"Disallow: /", get(0, "/b", "403") + get(time.Hour, "/a", "200"), "not kept out: GPTBot still got blocked pages"},
		{"Disallow: /", get(0, "/robots.txt", "200"), "are now kept out: GPTBot"},
		{"Disallow: /", get(0, "/a", "200") + get(50*time.Hour, "/robots.txt", "200"), "are now kept out: GPTBot"},
		{"Disallow: /b", get(0, "/b", "403"), "not kept out: robots.txt lets in GPTBot"},
		{"Disallow: /b", get(0, "/a", "403"), "are now kept out: GPTBot"},
		{"Disallow: /b", get(0, "/a", "200") + get(time.Hour, "/b", "403"), "not kept out: robots.txt lets in GPTBot"},
	} {
		r := analyse(t, Config{Versions: []Version{undated(c.rules)}}, c.log)
		if !strings.Contains(r.Verdict(), c.want) {
			t.Errorf("want %q in %q", c.want, r.Verdict())
		}
	}
}

func TestARefusalInPlaceIsNotAdvisedAgain(t *testing.T) {
	served := line("192.0.2.1", 0, "/a", "GPTBot/1.2")
	refused := strings.Replace(line("192.0.2.1", time.Hour, "/a", "GPTBot/1.2"), " 200 ", " 403 ", 1)
	for log, advised := range map[string]bool{served: true, served + refused: false} {
		r := analyse(t, Config{Versions: []Version{undated("Disallow: /a")}}, log)
		if strings.Contains(r.Action(), "enforce") != advised {
			t.Error(r.Action())
		}
	}
}

func TestABreachIsDated(t *testing.T) {
	log := line("192.0.2.1", 50*time.Hour, "/a", "GPTBot/1.2") + line("192.0.2.1", time.Hour, "/a", "GPTBot/1.2")
	b := analyse(t, Config{Versions: []Version{undated("Disallow: /")}}, log).Crawlers[0].Rules[0]
	if got := period(b.First, b.Last); got != "2026-03-01 01:00 to 2026-03-03 02:00" {
		t.Error(got)
	}
}
