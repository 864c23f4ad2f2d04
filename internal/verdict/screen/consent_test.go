package screen_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/robots/robots/internal/crawl/archive"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/testutil/corpus"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/index"
	"github.com/robots/robots/internal/verdict/screen"
)

const (
	challengePage = "<html><title>Just a moment...</title></html>"
	banFile       = "User-agent: GPTBot\nDisallow: /\n"
	openFile      = "User-agent: *\nDisallow: /admin\n"
)

// A reply is an answer, with what it means: "ban", "open", "gone", "page", "wait", or "" for nothing.
type reply struct {
	means    string
	status   int
	body     string
	location string
}

var replies = []reply{
	{"ban", 200, banFile, ""}, {"ban", 200, banFile, "https://cdn.example/rules"}, {"ban", 203, "junk\n" + banFile, ""},
	{"open", 200, openFile, ""}, {"open", 200, "", ""}, {"open", 200, "# Welcome\n", ""},
	{"gone", 404, "", ""}, {"gone", 410, "", "https://cdn.example/robots.txt"},
	{"page", 200, "<!doctype html>\n<style>\nhost: 1\n</style>", ""}, {"page", 200, `{"error": "busy"}`, ""},
	{"page", 404, "", "https://s.example/login"}, {"page", 200, "", "https://s.example/"},
	{"", 401, "", ""}, {"", 403, "", ""}, {"", 451, "", ""}, {"", 202, "", ""}, {"", 200, challengePage, ""},
	{"", 0, "", ""}, {"", 429, "", ""}, {"", 503, "", ""}, {"", 302, "", ""}, {"", 200, "\x1f\x8b\x08\x00cut", ""},
	{"wait", 301, "", "https://never.example/robots.txt"},
}

func (r reply) store(tx *archive.Tx, origin string, at time.Time) {
	if r.means == "wait" {
		tx.AddCapture(archive.Capture{URL: origin + "/robots.txt", At: at, Status: r.status, Location: r.location})
		return
	}
	answer := archive.Answer{Status: r.status, Location: r.location}
	if r.location != "" {
		answer.Redirects = 1
	}
	if r.status/100 == 2 {
		answer.Body = tx.Keep(archive.NewBody([]byte(r.body)))
	}
	tx.Add(origin, at, answer)
}

// A word is what the reference believes of an origin.
type word struct {
	means, origin string
	day           int
	basis         index.Basis
}

func (w word) isFile() bool { return w.means == "ban" || w.means == "open" }

// replay goes through an origin's days in order, where the screen searches backwards.
func replay(origin string, days map[int]reply, until int) (w word) {
	for day := 0; day <= until; day++ {
		r, answered := days[day]
		switch {
		case !answered:
		case r.means != "" && r.means != "wait" && (r.means != "page" || !w.isFile()):
			w = word{r.means, origin, day, index.Own}
		case w.means != "":
			w.basis = index.Earlier
		}
	}
	return w
}

// reference takes the words of an origin and of its twins, nearest first.
func reference(words []word) word {
	current := slices.DeleteFunc(slices.Clone(words), func(w word) bool {
		outdates := func(other word) bool { return other.isFile() && other.day-w.day >= 365 }
		return w.means == "" || slices.ContainsFunc(words, outdates)
	})
	if len(current) == 0 {
		return word{}
	}
	if current[0] == words[0] {
		return words[0]
	}
	twin := current[max(0, slices.IndexFunc(current, word.isFile))]
	twin.basis = index.Twin
	return twin
}

// spelling gives the four origins of a site, so that n^1 is the other scheme and n^2 the other host.
func spelling(site, n int) string {
	return fmt.Sprint([]string{"https://", "http://", "https://www.", "http://www."}[n], "s", site, ".example")
}

func judge(t *testing.T, s subject, url string, at time.Time) (dialect.Reason, index.Evidence) {
	t.Helper()
	queries := []index.Query{{At: at}}
	queries[0].URL, _ = weburl.Parse(url)
	if err := new(index.Judge).Judge(s.source, queries); err != nil {
		t.Fatal(err)
	}
	return append(queries[0].Refusals, index.Refusal{})[0].Reason, queries[0].Evidence()
}

func asking(names ...string) screen.Question {
	members, _ := crawlers.Selection{Names: names}.Resolve()
	return screen.Question{Crawlers: members}
}

func TestConsentAgreesWithAPlainReference(t *testing.T) {
	const sites, step, steps = 250, 73, 14 // five steps are a year to the day
	random := rand.New(rand.NewPCG(25, 1))
	history := map[string]map[int]reply{}
	a := newArchive(t, func(tx *archive.Tx) {
		for i := range 4 * sites {
			origin := spelling(i/4, i%4)
			history[origin] = map[int]reply{}
			for _, n := range random.Perm(steps)[:random.IntN(5)] {
				r := replies[random.IntN(len(replies))]
				history[origin][n*step] = r
				r.store(tx, origin, epoch.AddDate(0, 0, n*step))
			}
		}
	})
	latest, dated := asking("GPTBot"), asking("GPTBot")
	dated.At = epoch.AddDate(0, 0, 8*step)
	subjects := []subject{
		onDemand(t, a, latest, false), indexed(t, a, latest), onDemand(t, a, dated, false), indexed(t, a, dated),
		onDemand(t, a, latest, true),
	}
	came := map[string]bool{}
	for i := range 4 * sites {
		untils := []int{steps * step, steps * step, 8 * step, 8 * step, random.IntN(steps * step)}
		for mode, s := range subjects {
			var words []word
			for n := range 4 {
				origin := spelling(i/4, i%4^n)
				words = append(words, replay(origin, history[origin], untils[mode]))
			}
			url, want := spelling(i/4, i%4)+"/a", reference(words)
			reason, got := judge(t, s, url, epoch.AddDate(0, 0, untils[mode]))
			came[fmt.Sprint(want.basis, want.means)] = true
			right := got.Basis == want.basis && (reason == dialect.ByRule) == (want.means == "ban")
			if want.means != "" {
				right = right && got.Origin.String() == want.origin && (got.Digest() != "") == want.isFile() &&
					got.FetchedAt.Equal(epoch.AddDate(0, 0, want.day))
			}
			if !right || (reason == "") != (want.means != "" && want.means != "ban") {
				t.Fatalf("%s on day %d, after %v: got %q by %+v, want %+v", url, untils[mode], words, reason, got, want)
			}
			// Whatever the reference says: a ban gives way only to a later file of the same site.
			lifts := func(w word) bool { return w.means == "open" && w.day > words[0].day }
			if words[0].means == "ban" && !slices.ContainsFunc(words, lifts) && reason != dialect.ByRule {
				t.Fatalf("%s is %q after %v", url, reason, words)
			}
		}
	}
	if len(came) != 3*4+1 {
		t.Errorf("of each basis with each meaning, only %v came up", came)
	}
}

func TestADisguisedFileAddsRefusalsAndLiftsNone(t *testing.T) {
	disguises := map[string]func(string) string{
		"gzip": func(text string) string {
			var packed bytes.Buffer
			w := gzip.NewWriter(&packed)
			w.Write([]byte(text))
			w.Close()
			return packed.String()
		},
		"utf16": func(text string) string {
			return "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00"
		},
		"html": func(text string) string { return "<html><pre>\n" + text + "</pre></html>" },
	}
	for name, disguise := range disguises {
		sites := []struct {
			bodies []string
			want   dialect.Reason
			basis  index.Basis
		}{
			{[]string{disguise(openFile)}, "", index.Own},
			{[]string{disguise(banFile)}, dialect.ByRule, index.Own},
			{[]string{openFile, disguise(banFile)}, dialect.ByRule, index.Own},
			{[]string{banFile, disguise(openFile)}, dialect.ByRule, index.Earlier},
			{[]string{banFile, disguise("")}, dialect.ByRule, index.Earlier},
			{[]string{banFile, disguise(challengePage)}, dialect.ByRule, index.Earlier},
			{[]string{disguise(banFile), openFile}, "", index.Own},
		}
		s := indexed(t, newArchive(t, func(tx *archive.Tx) {
			for i, site := range sites {
				for day, body := range site.bodies {
					tx.Add(spelling(i, 0), epoch.AddDate(0, 0, day), served(tx, []byte(body)))
				}
			}
		}), asking("GPTBot"))
		for i, site := range sites {
			if reason, by := judge(t, s, spelling(i, 0)+"/a", epoch); reason != site.want || by.Basis != site.basis {
				t.Errorf("%s, site %d: got %q by %v", name, i, reason, by.Basis)
			}
		}
	}
}

func TestARefusalToEveryoneBindsACrawlerWithItsOwnGroup(t *testing.T) {
	const general = "User-agent: *\nContent-Signal: ai-train=no\nContent-Usage: /news ai-use=n\n\nUser-agent: CCBot\n"
	input, both := []dialect.Purpose{dialect.Input}, []dialect.Purpose{dialect.Training, dialect.Input}
	for _, c := range []struct {
		own, path string
		purposes  []dialect.Purpose
		want      dialect.Reason
	}{
		{"Crawl-delay: 5", "/", training, index.ByUsage},
		{"Content-Signal: search=yes", "/", training, index.ByUsage},
		{"Content-Signal: ai-train=yes", "/", training, ""},
		{"Content-Usage: train-ai=y", "/", both, ""},
		{"Content-Usage: train-ai=y", "/news", both, index.ByUsage},
		{"Crawl-delay: 5", "/", input, ""},
		{"Crawl-delay: 5", "/", nil, ""},
	} {
		a := newArchive(t, func(tx *archive.Tx) { tx.Add(spelling(0, 0), epoch, served(tx, []byte(general+c.own))) })
		s, exact := asking("CCBot"), asking("CCBot")
		s.Purposes, exact.Purposes, exact.Exact = c.purposes, c.purposes, true
		reason, _ := judge(t, indexed(t, a, s), spelling(0, 0)+c.path, epoch)
		exactly, _ := judge(t, indexed(t, a, exact), spelling(0, 0)+c.path, epoch)
		if reason != c.want || exactly != "" {
			t.Errorf("%+v: got %q, and exactly %q", c, reason, exactly)
		}
	}
}

func TestNoRealFileWithRulesIsTakenForNone(t *testing.T) {
	kinds := map[screen.Kind]int{}
	for _, f := range corpus.Zip(t, "robots.zip") {
		kind, _ := screen.ReadBody(200, f.Body)
		kinds[kind]++
		policy := dialect.Compile(syntax.Parse(f.Body), dialect.Agent{Name: "GPTBot", Dialect: dialect.RFC9309})
		if policy.Explain("/").Reason != dialect.NoGroup && kind != screen.File && kind != screen.Disguised {
			t.Errorf("%s is of kind %d", f.Name, kind)
		}
	}
	t.Log(kinds)
}

func TestAHostWithAFinalDotIsJudgedByItsSite(t *testing.T) {
	a := newArchive(t, func(tx *archive.Tx) {
		for _, origin := range []string{"https://ban.example", "https://ban.example:8443", "https://dot.example."} {
			tx.Add(origin, epoch, served(tx, []byte(banFile)))
		}
		tx.Add("https://dot.example", epoch, served(tx, []byte(openFile)))
		tx.Add("https://open.example", epoch, served(tx, []byte(openFile)))
		tx.Add("http://ban.example.", epoch, archive.Answer{Status: 404})
	})
	q := asking("GPTBot")
	for _, s := range []subject{onDemand(t, a, q, false), onDemand(t, a, q, true), indexed(t, a, q)} {
		for url, want := range map[string]string{
			"https://ban.example./a":      "rule twin https://ban.example",
			"http://www.ban.example./a":   "rule twin https://ban.example",
			"http://ban.example./a":       "rule twin https://ban.example",
			"https://ban.example.:8443/a": "rule twin https://ban.example:8443",
			"https://dot.example./a":      "rule own https://dot.example.",
			"https://open.example./a":     " twin https://open.example",
			"https://new.example./a":      "not-archived none ",
		} {
			reason, by := judge(t, s, url, epoch)
			if got := fmt.Sprintf("%s %s %s", reason, by.Basis, by.OriginText()); got != want {
				t.Errorf("%s: got %q, want %q", url, got, want)
			}
		}
	}
	q.Exact = true
	if reason, _ := judge(t, onDemand(t, a, q, false), "https://ban.example./a", epoch); reason != dialect.NotArchived {
		t.Errorf("judged alone, it is %q", reason)
	}
}

func TestARefusalAboveAllGroupsHoldsUnlessAGroupSpeaks(t *testing.T) {
	const signal = "Content-Signal: ai-train=no\n"
	for file, want := range map[string]dialect.Reason{
		signal:                             index.ByUsage,
		signal + "User-agent: *\nAllow: /": index.ByUsage,
		signal + "User-agent: CCBot\nContent-Signal: search=yes":   index.ByUsage,
		"Content-Usage: /a train-ai=n\n\nUser-agent: *\nAllow: /":  index.ByUsage,
		"Content-Usage: /b train-ai=n\n\nUser-agent: *\nAllow: /":  "",
		signal + "User-agent: CCBot\nContent-Signal: ai-train=yes": "",
		"User-agent: GPTBot\n" + signal:                            "",
	} {
		a := newArchive(t, func(tx *archive.Tx) { tx.Add(spelling(0, 0), epoch, served(tx, []byte(file))) })
		q := asking("CCBot")
		q.Purposes = training
		reason, _ := judge(t, indexed(t, a, q), spelling(0, 0)+"/a", epoch)
		q.Exact = true
		exactly, _ := judge(t, onDemand(t, a, q, false), spelling(0, 0)+"/a", epoch)
		if reason != want || exactly != "" {
			t.Errorf("%q: got %q, and exactly %q", file, reason, exactly)
		}
	}
}
