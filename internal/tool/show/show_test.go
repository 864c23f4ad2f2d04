package show

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/robots/robots/internal/crawl/store"
	"github.com/robots/robots/internal/verdict"
	"github.com/robots/robots/internal/verdict/source"
)

func TestAnOutageIsNoRefusal(t *testing.T) {
	const (
		day     = 24 * time.Hour
		stops   = `Googlebot[^;]* may crawl nothing for now, as robots.txt is unreachable`
		byCopy  = `Googlebot[^;]* may crawl the whole site, by the last good copy`
		without = `Googlebot[^;]* may crawl the whole site, for want of a robots.txt`
	)
	for name, c := range map[string]struct {
		lastGood, status int
		length           time.Duration
		want             string
	}{
		"no answer":       {0, 0, 0, stops + `.* Every crawler `},
		"never seen":      {0, 503, 0, stops + `.* Each of Googlebot .* Each of YandexBot `},
		"a fresh copy":    {200, 503, time.Hour, stops + `.*bingbot may crawl the whole site, by the last good copy`},
		"after the pause": {200, 503, 2 * day, byCopy + `.* Each of YandexBot `},
		"an expired copy": {200, 503, 40 * day, `bingbot may crawl nothing for now.*` + without},
		"no file before":  {404, 503, 2 * day, without + `.* Every crawler `},
	} {
		since := time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC)
		src := source.New("robots.txt", []byte("User-agent: GPTBot\nDisallow: /\n"))
		src.Record = &store.Record{Outage: &store.Outage{Since: since, Status: c.status}}
		if c.lastGood != 0 {
			src.Record.Answer = store.Answer{Status: c.lastGood, Confirmed: since}
		}
		site := verdict.SiteAt(src, since.Add(c.length))
		if got := strings.Join(Opening(t.Context(), site), " "); !regexp.MustCompile("^" + c.want).MatchString(got) {
			t.Errorf("%s: %s", name, got)
		}
		search, _ := site.Search()
		if training := site.Training(t.Context())[0]; !strings.Contains(training, "not known") ||
			!strings.Contains(search, "robots.txt") || strings.Contains(search, "drop out") || strings.Contains(search, "is blocked") {
			t.Errorf("%s: %s %s", name, training, search)
		}
	}
}

func TestNothingIsSaidOfASiteThatTheArchiveLacks(t *testing.T) {
	site := verdict.SiteOf(source.New("robots.txt", nil))
	site.Copy = new(verdict.Copy)
	for _, sentence := range Opening(t.Context(), site) {
		if !strings.Contains(sentence, "is not known, since the archive has no robots.txt") {
			t.Error(sentence)
		}
	}
}
