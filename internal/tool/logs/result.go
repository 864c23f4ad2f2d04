package logs

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/verdict"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/harm"
)

// A Result is what the logs show.
type Result struct {
	// Site is the name of the site, or "" if nothing tells it.
	Site string
	// Requests counts browsers' too.
	Requests    int
	First, Last time.Time
	// Formats are those that the logs were taken to be in, unless the user gave one.
	Formats []string
	// Narrowed is set if only some crawlers were asked about, and SeveralHosts if there is more than one host.
	Narrowed, SeveralHosts bool
	// Crawlers has the busiest first.
	Crawlers []Crawler
	Total    Total
	// Activity has the requests of each of the Crawlers in each Period, of which the first begins at Start.
	Activity [][]int
	Start    time.Time
	Period   time.Duration
	// Rules are those of the current file, which is File. Draft is the name of the draft, if there is one.
	File, Draft string
	Rules       []Rule

	Remedy   Remedy
	Training Training
	// NowRefused are the crawlers that the server has refused since it last gave them a blocked URL.
	NowRefused []string

	// Unserved were told that there is no file, although it has something to say to them.
	Unserved Answered
	// Unconfirmed are search crawlers that never passed a check, and were turned away. A real one
	// that is locked out looks so if the log has a CDN's addresses.
	Unconfirmed Answered
	// Unjudged says why no crawler's request could be held against the file, or is nil if some could.
	Unjudged error
	// MaybeNewer is set if the file has no date, and the blame suggests that it is newer than the logs.
	MaybeNewer bool
	// ReadProblems are the warnings and errors that reading the files gave, and Caveats those about the judgement.
	ReadProblems, Caveats []string
}

// A Total sums the fields of the same names over all crawlers and impostors. Forged are impostors' requests.
type Total struct{ Requests, Forged, Blocked, Served, Refused, TooFast, Unsure, DraftBlocked, DraftAllowed int }

func (t *Total) add(c Crawler) {
	t.Requests += c.Requests
	t.Blocked += c.Blocked
	t.Served += c.Served
	t.Refused += c.Refused
	t.TooFast += c.TooFast
	t.Unsure += c.Unsure
	t.DraftBlocked += c.DraftBlocked
	t.DraftAllowed += c.DraftAllowed
	if c.Impostor {
		t.Forged += c.Requests
	}
}

// Answered names some crawlers, and the statuses that they got.
type Answered struct {
	Crawlers []string
	Statuses Statuses
}

func (a Answered) with(crawler string, statuses Statuses) Answered {
	if len(statuses) == 0 {
		return a
	}
	all := maps.Clone(statuses)
	for status, n := range a.Statuses {
		all[status] += n
	}
	return Answered{append(a.Crawlers, crawler), all}
}

func (a Answered) any() bool { return a.Crawlers != nil }

// Offenders names the crawlers that broke a part of the file that binds them.
func (r *Result) Offenders() []string { return r.names(func(c Crawler) bool { return c.Broke }) }

// Breached reports whether anyone broke the file under a crawler's name, other than a known impostor.
func (r *Result) Breached() bool { return slices.ContainsFunc(r.Crawlers, Crawler.inBreach) }

// KeptOut names the search crawlers that the server kept out.
func (r *Result) KeptOut() []string {
	return r.names(func(c Crawler) bool { return len(c.Harms) > 0 && c.Harms[0].Grave })
}

func (r *Result) names(test func(Crawler) bool) (names []string) {
	for _, c := range r.Crawlers {
		if test(c) {
			names = append(names, c.Agent)
		}
	}
	return names
}

// A Rule is an Allow or Disallow line, and how many crawlers' requests it decides.
type Rule struct {
	Line int    `json:"line"`
	Text string `json:"rule"`
	Hits int    `json:"hits"`
}

// Result ends the analysis. It is an error to have no request to report on.
func (a *analysis) Result() (*Result, error) {
	switch others := a.hosts.names(false); {
	case a.requests == 0 && others != nil:
		return nil, fmt.Errorf("no request is for %s: the logs have %s", a.hosts.only, words.List(others, 5))
	case a.requests == 0:
		return nil, errors.New("no requests to report on")
	case a.withAgent == 0:
		return nil, errors.New(nothingJudged + "no request has a User-Agent")
	case a.withTarget == 0:
		return nil, errors.New(nothingJudged + "no request has a URL: have the server log the request line")
	}
	a.pace.settle(a.timed)
	answers := repliesOf(&a.answers)
	a.blame(a.excuses(answers))
	a.findHarms(answers)
	tallies := slices.SortedStableFunc(slices.Values(a.tallies), func(a, b *tally) int {
		return cmp.Or(b.Requests-a.Requests, strings.Compare(a.name(), b.name()))
	})
	r := &Result{
		Site: a.site(), Requests: a.requests, First: instant(a.calendar.first), Last: instant(a.calendar.last),
		Narrowed: a.crawlers.only != nil, SeveralHosts: len(a.hosts.names(true)) > 1,
		Start: a.calendar.start(), Period: time.Duration(a.calendar.width) * time.Second,
		File: a.history.current().Name, Rules: a.rules(),
		Remedy: a.remedy(tallies), ReadProblems: a.config.problems,
	}
	for _, t := range tallies {
		c := t.result()
		r.Crawlers = append(r.Crawlers, c)
		r.Activity = append(r.Activity, a.calendar.activity(t))
		r.Total.add(c)
		r.Training.add(t)
		r.Unserved = r.Unserved.with(t.Agent, t.toldOfNoFile())
		r.Unconfirmed = r.Unconfirmed.with(t.Agent, t.refusedUnconfirmed())
		if t.latest.refused > t.latest.blocked {
			r.NowRefused = append(r.NowRefused, c.Agent)
		}
		blamed := c.inBreach() && harm.AudienceOf(t.member) == harm.Leading
		r.MaybeNewer = r.MaybeNewer || blamed && a.history[0].Since.IsZero()
	}
	if sites := a.hosts.mixed(); sites != nil && r.Breached() {
		return nil, fmt.Errorf("crawlers could be blamed by another site's rules, since the logs mix %s: "+
			"say with --host which has this robots.txt, or --host all if every one does", words.List(sites, 5))
	}
	if a.config.Format.Layout == nil {
		r.Formats = slices.Sorted(slices.Values(a.formats))
	}
	if a.config.DraftSite != nil {
		r.Draft = a.config.DraftSite.Name
	}
	if why := a.whyUnjudged(); why != nil && (a.judged == 0 || a.rewritten && a.rewritable == a.judged) {
		r.Unjudged = errors.New(nothingJudged + strings.Join(why, "; "))
	}
	r.Caveats = slices.Concat(a.fileCaveats(r), a.addressCaveats(r), a.capCaveats())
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
