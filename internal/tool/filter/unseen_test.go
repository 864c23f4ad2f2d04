package filter

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/robots/robots/internal/crawl/archive"
	"github.com/robots/robots/internal/crawl/unseen"
)

func TestAnUnseenSiteIsUnknown(t *testing.T) {
	type answer struct {
		status        int
		body, problem string
	}
	const page = "<html><title>Just a moment...</title></html>"
	open, ban := answer{200, "User-agent: *\nAllow: /\n", ""}, answer{200, "User-agent: *\nDisallow: /\n", ""}
	challenge := answer{403, "", unseen.Problem(403, nil, []byte(page), nil)}
	sites := []struct {
		reason  string
		answers []answer
	}{
		{"", []answer{{404, "", ""}}},
		{"", []answer{{200, "", ""}}},
		{"", []answer{{202, open.body, ""}}},
		{"", []answer{{200, "<html>Our shop</html>", ""}}},
		{"", []answer{challenge, open}},
		{"unseen", []answer{{401, "", ""}}},
		{"unseen", []answer{{403, "", ""}}},
		{"unseen", []answer{{407, "", ""}}},
		{"unseen", []answer{{451, "", ""}}},
		{"unseen", []answer{{202, "", ""}}},
		{"unseen", []answer{{200, page, ""}}},
		{"unseen", []answer{{0, "", unseen.Problem(0, nil, nil, unseen.ErrUndecodable)}}},
		{"unseen", []answer{challenge}},
		{"", []answer{open, challenge}},
		{"rule", []answer{ban, {403, "", ""}}},
		{"rule", []answer{ban, {200, page, ""}}},
		{"unseen", []answer{{200, page, ""}, {503, "", ""}}},
		{"rule", []answer{ban, challenge}},
		{"rule", []answer{ban, {503, "", ""}}},
		{"unreachable", []answer{{503, "", ""}, {0, "", "no such host"}}},
	}
	b, rows := newFixture(t), "url,date\n"
	for i, site := range sites {
		origin := fmt.Sprintf("https://s%d.example", i)
		rows += origin + "/,2026-01-01T05:00:00Z\n"
		for hour, a := range site.answers {
			at := newYear.Add(time.Duration(hour) * time.Hour)
			b.store(origin, at, archive.Answer{Status: a.status, Problem: a.problem}, a.body)
		}
	}
	input := b.write("rows.csv", []byte(rows))
	b.request.Crawlers.Names = []string{"Googlebot", "CCBot"}
	b.request.Outputs.Kept, b.request.Outputs.Rejected = b.path("out"), b.path("rejected")
	for _, when := range []string{"", "date"} {
		b := b.with("url", when)
		result, err := b.run(input)
		if err != nil || result.Unseen != 9 || !strings.Contains(fmt.Sprint(result.Notes(b.request)), "is not known") {
			t.Errorf("time field %q: %+v, %v", when, result, err)
		}
		out, _ := os.ReadFile(b.path("out"))
		why, _ := os.ReadFile(b.path("rejected"))
		b.request.KeepUnknown = true
		withUnknown, err := b.filter(input)
		b.must(err)
		for i, site := range sites {
			url := fmt.Sprintf("https://s%d.example/", i)
			_, line, _ := strings.Cut(string(why), url)
			_, line, _ = strings.Cut(line, `"reason":"`)
			reason, _, _ := strings.Cut(line, `"`)
			if reason != site.reason || strings.Contains(string(out), url) != (reason == "") ||
				strings.Contains(string(withUnknown), url) != (reason != "rule") {
				t.Errorf("time field %q: after %v, the reason is %q, want %q", when, site.answers, reason, site.reason)
			}
		}
	}
}

func TestAnArchiveNewerThanEveryRecordIsNamedAsTheCause(t *testing.T) {
	result := Result{Sums: Sums[int64]{Records: 2, Unknown: 2}, TooEarly: 2}
	err := result.nothingJudged(newFixture(t).with("url", "date").request)
	if !says(err, "leave out --time-field") || says(err, "--fetch") {
		t.Error(err)
	}
}
