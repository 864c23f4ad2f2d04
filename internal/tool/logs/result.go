package logs

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/verdict"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/harm"
)

// A Result is what the logs show.
type Result struct {
	// Requests counts browsers' too, and Crawled only crawlers' and impostors'.
	Requests, Crawled int
	First, Last       time.Time
	// Formats are those that the logs were taken to be in, unless the user gave one.
	Formats []string
	// Narrowed is set if only some crawlers were asked about.
	Narrowed bool
	// Crawlers has the busiest first.
	Crawlers []Crawler
	// Rules are those of the current file, which is File.
	File  string
	Rules []Rule
	// Draft is the name of the draft, if there is one.
	Draft string
	// Timeline has a column for each Period, such as "6 hours".
	Timeline *report.Timeline
	Period   string
	// Caveats say what could not be judged, or may mislead.
	Caveats []string
	// Unjudged, if set, is why no crawler's request could be held against the file.
	Unjudged error

	// Site is the name of the site, or "" if nothing tells it.
	Site  string
	Spans []report.Span
	// Unserved says who was not given the file, if any crawler was not.
	Unserved string
	// SeveralHosts is set if crawlers were served at more than one.
	SeveralHosts bool
	Remedy       Remedy
	Training     Training
	// NowRefused are the crawlers that the server has refused since it last gave them a blocked URL.
	NowRefused []string
	// Unconfirmed says which search crawlers were refused, and may have been taken for impostors wrongly.
	Unconfirmed string
	// MaybeNewer is set if the file has no date, and the blame suggests that it is newer than the logs.
	MaybeNewer bool
}

// A Rule is an Allow or Disallow line, and how many crawlers' requests it decides.
type Rule struct {
	Line int    `json:"line"`
	Text string `json:"rule"`
	Hits int    `json:"hits"`
}

// Result ends the analysis. It is an error to have no request to report on.
func (a *analysis) Result() (*Result, error) {
	if others := a.hosts.names(false); a.requests == 0 && others != nil {
		return nil, fmt.Errorf("no request is for %s: the logs have %s", a.hosts.only, words.List(others, 5))
	} else if a.requests == 0 {
		return nil, errors.New("no requests to report on")
	}
	const nothing = "nothing could be judged: "
	if a.withAgent == 0 {
		return nil, errors.New(nothing + "no request has a User-Agent")
	} else if a.withTarget == 0 {
		return nil, errors.New(nothing + "no request has a URL: have the server log the request line")
	}
	a.pace.settle(a.timed)
	answers := repliesOf(&a.answers)
	doubtful := a.blame(a.excuses(answers))
	a.findHarms(answers)
	tallies := slices.SortedStableFunc(slices.Values(a.tallies), func(a, b *tally) int {
		return cmp.Or(b.Requests-a.Requests, strings.Compare(a.name(), b.name()))
	})
	r := &Result{
		Requests: a.requests, First: instant(a.calendar.first), Last: instant(a.calendar.last),
		Narrowed: a.crawlers.only != nil, File: a.history.current().Name, Rules: a.rules(),
		Timeline: a.calendar.timeline(tallies), Period: a.calendar.unit(),
		Site: a.site(), Spans: a.calendar.spans(tallies),
		SeveralHosts: len(a.hosts.names(true)) > 1,
		Remedy:       a.remedy(tallies), Unconfirmed: unconfirmed(tallies), Training: trainingOf(tallies),
	}
	for _, t := range tallies {
		r.Crawlers, r.Crawled = append(r.Crawlers, t.result()), r.Crawled+t.Requests
		if t.latest.refused > t.latest.blocked {
			r.NowRefused = append(r.NowRefused, t.name())
		}
		blamed := r.Crawlers[len(r.Crawlers)-1].inBreach() && harm.AudienceOf(t.member) == harm.Leading
		r.MaybeNewer = r.MaybeNewer || blamed && a.history[0].Since.IsZero()
	}
	if sites := a.hosts.mixed(); sites != nil && r.Breached() {
		return nil, fmt.Errorf("crawlers could be blamed by another site's rules, since the logs mix %s: "+
			"say with --host which has this robots.txt, or --host all if every one does", words.List(sites, 5))
	}
	if a.config.Format.Layout == nil {
		r.Formats = slices.Sorted(slices.Values(a.formats))
	}
	if a.config.Draft != nil {
		r.Draft = a.config.Draft.Name
	}
	if a.judged == 0 && a.unjudged > 0 {
		r.Unjudged = errors.New(nothing + a.tooEarly())
	} else if a.rewritten && a.rewritable > 0 && a.rewritable == a.judged {
		r.Unjudged = errors.New(nothing + a.notAsSent())
	}
	var list caveats
	r.Unserved = a.unserved(answers, r)
	if r.Unserved != "" {
		list.add(true, "%s: a crawler that gets that answer may fetch everything, and is not blamed for it. "+
			"Have /robots.txt answer 200 to all", r.Unserved)
	}
	a.doubtLogs(&list)
	list.add(r.Unconfirmed != "", "%s: make sure that the log has clients' own addresses and no proxy's, "+
		"and that any --ranges are current", r.Unconfirmed)
	a.doubtAddresses(&list)
	a.doubtCaps(&list, doubtful)
	r.Caveats = list
	return r, nil
}

// site goes by the host asked for, or else those in the logs, or else that from which the file came.
func (a *analysis) site() string {
	if site := cmp.Or(a.hosts.only, words.List(a.hosts.names(true), 2)); site != "" {
		return site
	}
	for _, v := range slices.Backward(a.history) {
		if u, err := weburl.Parse(v.Site.Name); err == nil && weburl.IsWeb(v.Site.Name) {
			return u.Origin.Host
		}
	}
	return ""
}

func (a *analysis) rules() []Rule {
	file := a.history.current().File()
	view := file.View(dialect.RFC9309)
	var rules []Rule
	ofUse := map[int]bool{} // the token's rules are for no request to hit
	for _, n := range a.history.current().Judge(crawlers.Token).RuleLines() {
		ofUse[n] = true
	}
	for n := 1; n < len(a.hits); n++ {
		if a.hits[n] > 0 || view.Field(n).IsRule() && view.Value(n) != "" && !ofUse[n] {
			rules = append(rules, Rule{n, verdict.RuleText(file.Doc, n), a.hits[n]})
		}
	}
	return rules
}

// unserved names the crawlers that were told that there is no file, although it has something to say to them.
func (a *analysis) unserved(answers map[party][]reply, result *Result) string {
	names, statuses := map[string]bool{}, Statuses{}
	for who, replies := range answers {
		t := a.tallies[who.tally]
		if t.isImpostor() || t.CrawlDelay == nil && len(t.judges[len(t.judges)-1].RuleLines()) == 0 {
			continue
		}
		for _, r := range replies {
			missing := t.member.Agent.Dialect.Outcome(received(r.status), 0) == dialect.AllowAll
			if missing || t.Uninformed > 0 && !isServed(r.status) {
				names[t.Agent] = true
				statuses[r.status] += r.count
			}
		}
	}
	if len(names) == 0 {
		return ""
	}
	prominent := crawlers.ByProminence(result.names(func(c Crawler) bool { return names[c.Agent] }))
	return fmt.Sprintf("robots.txt was not served to %s (%s)", words.List(prominent, 3), statuses.codes())
}

// Offenders names the crawlers that broke a part of the file that binds them.
func (r *Result) Offenders() []string { return r.names(func(c Crawler) bool { return c.Broke }) }

// Breached reports whether anyone broke the file under a crawler's name, other than a known impostor.
func (r *Result) Breached() bool { return slices.ContainsFunc(r.Crawlers, Crawler.inBreach) }

func (c Crawler) inBreach() bool { return c.Broke || c.Claimed }

// isDoubted reports whether the name is likelier to have been forged than the crawler to have broken the file.
func (c Crawler) isDoubted() bool { return c.Claimed && !c.Broke }

func (r *Result) names(test func(Crawler) bool) (names []string) {
	for _, c := range r.Crawlers {
		if test(c) {
			names = append(names, c.Agent)
		}
	}
	return names
}

func (r *Result) sum(of func(Crawler) int) (total int) {
	for _, c := range r.Crawlers {
		total += of(c)
	}
	return total
}

func (r *Result) isUncertain() bool {
	unsure := r.sum(func(c Crawler) int { return c.Unsure })
	return r.Unjudged != nil || r.Unserved != "" || r.doubt() != "" || unsure > 0
}
