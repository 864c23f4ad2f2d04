package watch

import (
	"errors"
	"fmt"
	"html"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/robots/robots/internal/crawl/archive"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/tool/history"
	"github.com/robots/robots/internal/tool/intent"
)

func rules(lines ...string) answer {
	return answer{200, "User-agent: *\n" + strings.Join(lines, "\n") + "\n"}
}

// serveDaily makes one pass a day, with each answer in turn. The first is on 1 Jan 2000 in a synctest bubble.
func serveDaily(t *testing.T, w *watcher, net *web, answers ...answer) {
	for _, a := range answers {
		net.answers["a"] = []answer{a}
		pass(t, w)
		time.Sleep(24 * time.Hour)
	}
}

func dashboard(t *testing.T, w *watcher) report.Page {
	t.Helper()
	page, err := pageOf(t, w, nil)
	if err != nil {
		t.Fatal(err)
	}
	return page
}

var tags = regexp.MustCompile(`(?s)<style>.*</style>|<[^>]*>`)

func textOf(page report.Page) string {
	var b strings.Builder
	page.WriteHTML(&b)
	return strings.Join(strings.Fields(html.UnescapeString(tags.ReplaceAllString(b.String(), " "))), " ")
}

// wantText takes patterns that the text must match, and after a "!" those that it must not.
func wantText(t *testing.T, text string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		expression, absent := strings.CutPrefix(pattern, "!")
		if regexp.MustCompile(expression).MatchString(text) == absent {
			t.Errorf("%s does not hold of:\n%s", pattern, text)
		}
	}
}

func TestDashboard(t *testing.T) {
	const amber, red = report.Tone(report.Warning), report.Tone(report.Error)
	products := rules("Disallow: /cart", "Disallow: /products/")
	banned := rules("Disallow: /cart", "", "User-agent: GPTBot", "Disallow: /")
	busy := rules("Disallow: /cart", "Disallow: /old/", "Sitemap: https://a/map.xml")
	long := rules("Sitemap: https://a/map.xml")
	for n := range 2 * MostChanges {
		long.text += fmt.Sprintf("Disallow: /part-%d/\n", n)
	}
	repeat := func(n int, answers ...answer) (all []answer) {
		for range n {
			all = append(all, answers...)
		}
		return all
	}
	for name, c := range map[string]struct {
		days []answer
		tone report.Tone
		want []string
	}{
		"a plain list claims nothing of pages": {[]answer{cart, cartTidied}, report.Fine, []string{
			"robots.txt is fine", "Only robots.txt was checked", "Pages Not checked", "!listed page",
		}},
		"a block outlasts the next pass": {[]answer{cart, products, products}, amber, []string{
			`Look at a \(changed\)`, "Blocked Line 3 added: Disallow: /products/", "What to do If that was not meant",
		}},
		"an old block of content is never green": {
			append([]answer{cart}, repeat(lateDays+1, products)...), amber, []string{
				"Nothing new needs a look", "a Blocks /products/ 2 Jan 2000",
			},
		},
		"an old change of upkeep is": {append([]answer{open}, repeat(lateDays+1, cart)...), report.Fine, []string{
			"No site needs a look", "Line 2 .*Disallow: /cart",
		}},
		"a dropped AI ban": {[]answer{banned, cart, cart}, amber, []string{"Look at a", "Opened [^.]*GPTBot"}},
		"an emptied file":  {[]answer{banned, {200, ""}, {200, ""}}, amber, []string{"Look at a", "Opened .*/cart"}},
		"a block of it all": {
			[]answer{cart, closed}, red, []string{"blocks search", "Details Line 2: Disallow: /", "All blocked All"},
		},
		"all that an edit did": {
			[]answer{busy, rules("Disallow: /cart", "Disallow: /new/", "Crawl-delay: 30")}, amber,
			[]string{
				"Blocked [^.]*/new/", "Opened [^.]*/old/", "(?i)delay added[^.]*30", "(?i)sitemap removed: https://a/map",
			},
		},
		"a long edit hides no lost sitemap": {
			[]answer{long, open}, amber, []string{"(?i)sitemap removed", "Not shown"},
		},
		"a file that is back is no new block": {[]answer{cart, missing, cart}, report.Fine, []string{
			"Answering again.* 3 January 2000, 00:00 UTC.*robots.txt was not given.* 2 January 2000.*404",
			"!now blocked", "None since 1 Jan 2000",
		}},
		"a file that stays away": {[]answer{cart, missing, missing, missing}, amber, []string{
			"File lost · a · since 2 Jan 2000", "Put the file back",
		}},
		"a site that never had a file": {[]answer{down, missing}, report.Fine, []string{"a No robots.txt"}},
		"an outage moves no date":      {[]answer{open, cart, down, cart}, amber, []string{"a Changed 2 Jan 2000"}},
		"outages crowd nothing out": {append([]answer{cart, products}, repeat(30, down, products)...), amber, []string{
			"Line 3 added: Disallow: /products/", "robots.txt was not given", "Earlier events",
		}},
		"AI search": {
			[]answer{rules("Disallow:", "", "User-agent: OAI-SearchBot", "Disallow: /")}, report.Fine, []string{
				`1 of \d+ blocked None blocked`, "AI search The site is closed to OAI-SearchBot",
			},
		},
		"a dead site": {[]answer{cart, dead}, red, []string{
			"not answering", "the server refuses connections", "Not known Not known", "!unreachable",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				w, net := newWatcher(t, "a")
				serveDaily(t, w, net, c.days...)
				page := dashboard(t, w)
				if page.Tone != c.tone {
					t.Errorf("the page is %q, and not %q", page.Tone, c.tone)
				}
				wantText(t, textOf(page), c.want...)
			})
		})
	}
}

func TestAHangUpIsToldInPlainWords(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, _ := newWatcher(t, "a")
		w.Fetch.Transport = transport(func(*http.Request) (*http.Response, error) { return nil, io.EOF })
		pass(t, w)
		wantText(t, textOf(dashboard(t, w)), "the server hung up", "!EOF")
	})
}

func TestASiteThatThePassMissedIsNotGreen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, net := newWatcher(t, "a")
		serveDaily(t, w, net, cart)
		w.Fetch.Transport = transport(func(*http.Request) (*http.Response, error) { panic("oops") })
		Request{}.pass(t.Context(), w)
		wantText(t, textOf(dashboard(t, w)), `Look at a \(cannot tell\)`)
	})
}

func TestABrokenIntentHasItsReason(t *testing.T) {
	w, net := newWatcher(t, "a")
	var err error
	w.Intent, err = intent.Read(t.Context(), strings.NewReader("expect:\n- agents: Googlebot\n  allowed: /cart\n"))
	if err != nil {
		t.Fatal(err)
	}
	net.answers["a"] = []answer{cart}
	pass(t, w)
	wantText(t, textOf(dashboard(t, w)), "not as intended",
		"/cart should be allowed .* blocked by line 2: Disallow: /cart")
}

func TestWhatHidesPagesIsOnThePage(t *testing.T) {
	since := time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)
	noindex := Trouble{
		Cause: "noindex", Since: since, Summary: "The home page says noindex.", Action: "Remove the tag.",
		Examples: []string{"https://a/"}, Urgent: true,
	}
	stake := Stake{
		Pages: 472, Blocked: 400, Unit: "Clicks", Weight: 100, BlockedWeight: 63, Agent: "Googlebot", Much: true,
	}
	for name, c := range map[string]struct {
		site SiteStatus
		want string
	}{
		"cost": {
			SiteStatus{Pages: &Pages{Stake: stake}}, "blocks many pages.*400 of 472 listed pages, with 63% of the clicks",
		},
		"noindex": {
			SiteStatus{Pages: &Pages{Hidden: []Trouble{noindex}}}, "since 1 Mar 2026 The home page says.*Remove the tag",
		},
		"sample":  {SiteStatus{Pages: &Pages{Stake: Stake{Pages: 9, Blocked: 1, Sampled: true}}}, "1 of 9 sampled"},
		"unread":  {SiteStatus{Pages: &Pages{Unread: "A login stands in the way."}}, "pages not read.*A login stands"},
		"exposed": {SiteStatus{Staging: true, Pages: &Pages{Open: since}}, "staging site is open"},
		"staging": {SiteStatus{Staging: true, Pages: &Pages{Stake: stake}}, "No site needs a look.*Hidden, as meant"},
	} {
		t.Run(name, func(t *testing.T) {
			c.site.Rules = &Rules{}
			c.site.addStanding(time.Now())
			wantText(t, textOf(Report{Sites: []SiteStatus{c.site}}.Page()), c.want)
		})
	}
}

func TestTheLinesAreThoseThatBlockListedPages(t *testing.T) {
	w, net := newWatcher(t, "a")
	net.answers["a"] = []answer{rules("Disallow: /drafts/", "Disallow: /*?id=")}
	pass(t, w)
	now, err := history.LastSeen(w.Archive, w.Sites[0], time.Now())
	if err != nil {
		t.Fatal(err)
	}
	pages := &Pages{Stake: Stake{Pages: 9, Blocked: 1, Examples: []string{"https://a/item?id=1"}}}
	site := SiteStatus{Pages: pages, Rules: rulesOf(t.Context(), *now, pages)}
	site.addStanding(time.Now())
	wantText(t, textOf(Report{Sites: []SiteStatus{site}}.Page()), `Details Line 3: Disallow: /\*\?id= Such as`)
}

// withVersions returns a watcher of a site whose file has changed so often.
func withVersions(tb testing.TB, versions int) *watcher {
	kept, err := archive.Create(filepath.Join(tb.TempDir(), "a.db"))
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { kept.Close() })
	net := &web{answers: map[string][]answer{}, header: http.Header{}}
	w := &watcher{Archive: kept, Sites: []weburl.Origin{{Scheme: "https", Host: "a"}}}
	w.Fetch.Transport = net
	for n := range versions {
		net.answers["a"] = []answer{rules(fmt.Sprintf("Disallow: /part-%04d/", n))}
		if err := w.Pass(tb.Context()); err != nil {
			tb.Fatal(err)
		}
	}
	return w
}

func makePage(tb testing.TB, w *watcher) {
	sites, err := w.statuses(tb.Context(), time.Now())
	if err := errors.Join(err, Report{Time: time.Now(), Sites: sites}.Page().WriteHTML(io.Discard)); err != nil {
		tb.Fatal(err)
	}
}

func TestThePageDoesNotGrowWithThePast(t *testing.T) {
	work := func(versions int) float64 {
		w := withVersions(t, versions)
		return testing.AllocsPerRun(3, func() { makePage(t, w) })
	}
	if few, many := work(mostEdits+2), work(6*mostEdits); many > 1.05*few {
		t.Errorf("%v allocations after many versions, and %v after few", many, few)
	}
}

func BenchmarkDashboard(b *testing.B) {
	for _, changes := range []int{10, 1000} {
		b.Run(fmt.Sprint(changes, " changes"), func(b *testing.B) {
			w := withVersions(b, changes+1)
			makePage(b, w)
			b.ReportAllocs()
			for b.Loop() {
				makePage(b, w)
			}
		})
	}
}

func TestEachReportTellsOfOneSite(t *testing.T) {
	w, net := newWatcher(t, "first.example", "second.example")
	const name = `../<script>x</script>`
	hook, _ := NewWebhook("https://chat/SECRET", w.Fetch)
	w.Settings = map[weburl.Origin]Site{w.Sites[0]: {Name: name, webhook: hook}, w.Sites[1]: {Name: "Rival"}}
	w.Unwatched = []string{"clients.txt:3: mistyped"}
	net.answers = map[string][]answer{"first.example": {cart, closed}, "second.example": {open}, "chat": {{200, ""}}}
	pass(t, w)
	pass(t, w)
	folder := t.TempDir()
	if err := w.writeReports(t.Context(), folder); err != nil {
		t.Fatal(err)
	}
	read := func(name string) string {
		text, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	first, second := reportFile(w.Sites[0]), reportFile(w.Sites[1])
	wantText(t, read(first), regexp.QuoteMeta(html.EscapeString(name)), "What to do",
		"!<script|SECRET|Rival|second|mistyped|href=")
	wantText(t, read(second), "Nothing needs doing", "!first.example|&lt;script")
	wantText(t, read(overviewFile), `href="`+first+`"`, `href="`+second+`"`, "mistyped", "!<script|SECRET")
	if files, _ := os.ReadDir(folder); len(files) != 3 {
		t.Errorf("the folder has %v", files)
	}

	os.Remove(filepath.Join(folder, second))
	os.Remove(filepath.Join(folder, first))
	os.Mkdir(filepath.Join(folder, first), 0o700)
	if err := w.writeReports(t.Context(), folder); err == nil || !strings.Contains(err.Error(), first) {
		t.Errorf("a page that cannot be written gives %v", err)
	}
	wantText(t, read(second), "Nothing needs doing")
	wantText(t, read(overviewFile), "!"+first)
}

func TestReportFilesAreSafeAndDistinct(t *testing.T) {
	safe, taken := regexp.MustCompile(`^[a-z0-9][a-z0-9-]{1,99}\.html$`), map[string]bool{}
	long := strings.Repeat("long.", 45)
	for _, host := range []string{"a.b", "a-b", "a.b:8080", "con.example", "index", "[::1]", long + "a", long + "b"} {
		for _, scheme := range []string{"http", "https"} {
			name := reportFile(weburl.Origin{Scheme: scheme, Host: host})
			if !safe.MatchString(name) || taken[name] || name == overviewFile {
				t.Errorf("%s://%s gets %s", scheme, host, name)
			}
			taken[name] = true
		}
	}
}
