package logs

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/robots/robots/internal/engine/catalogue"
	"github.com/robots/robots/internal/verdict/harm"
)

// A Harm is a time in which the server kept a crawler from what robots.txt allows it.
type Harm struct {
	Kind   HarmKind `json:"kind"`
	Course Course   `json:"course"`
	// Grave is set if the logs show that it cost the site a search crawler.
	Grave    bool      `json:"grave"`
	Host     string    `json:"host"`
	Requests int       `json:"requests"`
	Statuses Statuses  `json:"statuses"`
	First    time.Time `json:"first"`
	Last     time.Time `json:"last"`
	Examples []string  `json:"examples"`
}

// A HarmKind says what the server did.
type HarmKind string

const (
	robotsFailed HarmKind = "robots-txt-failed"
	pagesRefused HarmKind = "pages-refused"
	pagesFailed  HarmKind = "pages-failed"
)

// A Course says whether the logs show a harm to end.
type Course string

const (
	ongoing      Course = "ongoing"
	intermittent Course = "intermittent"
	ended        Course = "ended"
)

var (
	harmKinds = []HarmKind{robotsFailed, pagesRefused, pagesFailed}
	courses   = []Course{ongoing, intermittent, ended}
)

// Harms has the worst of each kind.
type Harms []Harm

func worstFirst(a, b Harm) int {
	return cmp.Or(harm.TrueFirst(a.Grave, b.Grave), slices.Index(courses, a.Course)-slices.Index(courses, b.Course),
		slices.Index(harmKinds, a.Kind)-slices.Index(harmKinds, b.Kind))
}

// These tell an outage or a firewall rule from the stray errors that every log has.
const (
	// A restart or a deployment is over sooner than lasting.
	lasting = 10 * minute
	// A run of bad answers for pages needs so many, on as many URLs as there are examples.
	fewestOngoing, fewestEnded = 3, 5
	// Bad answers among good ones need so many, and to be one in so many.
	fewestScattered, oneIn = 10, 5
	// Refusals within one folder need so many if others are served from it, and so many if no one is.
	fewestInOpen, fewestInClosed = 10, 50
)

// A badRun is bad answers of one crawler at one host.
type badRun struct {
	entry
	course   Course
	statuses Statuses
	replies  []reply
}

func (s *badRun) add(r reply) {
	if s.statuses == nil {
		s.statuses = Statuses{}
	}
	s.merge(r.entry)
	s.statuses[r.status] += r.count
	s.replies = append(s.replies, r)
}

func (s *badRun) lasted() bool { return s.last-s.first >= lasting }

// runsOf returns each run of bad answers that no good one breaks, and the number of good ones.
func runsOf(replies []reply, isBad func(status int) bool) (runs []*badRun, good int) {
	var run *badRun
	var lastGood int64
	for _, r := range replies {
		if !isBad(r.status) {
			if run != nil {
				run.course, run = ended, nil
			}
			good, lastGood = good+r.count, r.last
			continue
		}
		if good > 0 && r.first < lastGood && r.last-lastGood < lasting {
			// The timedCounter's period holds good answers too, so only its last request is sure to be of the run.
			r.entry = &entry{1, r.last, r.last, r.examples[:min(len(r.examples), 1)]}
		}
		if run == nil {
			run = &badRun{course: ongoing}
			runs = append(runs, run)
		}
		run.add(r)
	}
	return runs, good
}

// scattered returns the bad answers if they are too large a share of all, or else nil.
func scattered(replies []reply, isBad func(reply) bool) *badRun {
	s, all := &badRun{course: intermittent}, 0
	for _, r := range replies {
		all += r.count
		if isBad(r) {
			s.add(r)
		}
	}
	if s.count < fewestScattered || s.count*oneIn < all {
		return nil
	}
	return s
}

// findHarms gives each catalogued crawler its harms. To turn away any other bot is an owner's everyday work.
func (a *analysis) findHarms(answers map[party][]reply) {
	pages := repliesOf(&a.pages)
	fileServed := map[int32]int64{} // when each host last answered anyone
	for who, replies := range answers {
		for _, r := range replies {
			if !isOutage(r.status) {
				fileServed[who.host] = max(fileServed[who.host], r.last)
			}
		}
	}
	for who, replies := range answers {
		a.tallies[who.tally].findOutages(replies, pages[who], fileServed[who.host], a.hosts.byID[who.host])
	}
	for who, replies := range pages {
		a.findRefusals(who, replies, a.hosts.byID[who.host])
	}
}

func (t *tally) findOutages(answers, pages []reply, fileServed int64, host string) {
	runs, _ := runsOf(answers, isOutage)
	found := false
	for _, run := range runs {
		if run.lasted() {
			t.suffer(robotsFailed, run, host, true)
			found = true
		} else if run.course == ongoing && fileServed <= run.last {
			// A brief failure counts only if the logs end with it, and no other crawler has had the file since.
			carriedOn := slices.ContainsFunc(pages, func(r reply) bool {
				return isServed(r.status) && r.last > run.last
			})
			t.suffer(robotsFailed, run, host, !carriedOn)
		}
	}
	if s := scattered(answers, func(r reply) bool { return isOutage(r.status) }); s != nil && !found {
		t.suffer(robotsFailed, s, host, true)
	}
}

func isUnserved(status int) bool { return isRefusal(status) || isServerError(status) }

func (a *analysis) findRefusals(who party, pages []reply, host string) {
	t := a.tallies[who.tally]
	runs, good := runsOf(pages, isUnserved)
	inRuns := map[*entry]bool{}
	for _, run := range runs {
		if run.shutsOut(good > 0, t.closedArea(who.host, run.replies...) != "") {
			t.suffer(run.kind(), run, host, t.Verified > 0 || !run.mayBeScan(good > 0))
			for _, r := range run.replies {
				inRuns[r.entry] = true
			}
		}
	}
	isLeft := func(r reply) bool { return isUnserved(r.status) && !inRuns[r.entry] }
	s := scattered(pages, func(r reply) bool { return isLeft(r) && t.closedArea(who.host, r) == "" })
	if s != nil && s.isWide() {
		// A firewall that refuses only impostors leaves the same trace.
		sure := t.Verified > 0 || 2*s.statuses[403] < s.count
		t.suffer(s.kind(), s, host, sure)
	}
	// A 401 asks for a password, but a 403 throughout a folder may be for this crawler alone.
	closed := map[string]*badRun{}
	for _, r := range pages {
		if r.status != 403 || !isLeft(r) {
			continue
		}
		if folder := t.closedArea(who.host, r); folder != "" {
			closed[folder] = cmp.Or(closed[folder], &badRun{course: ongoing})
			closed[folder].add(r)
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(closed)) {
		s, open := closed[folder], a.servedFrom.has(who.host, folder)
		if s.isWide() && (s.count >= fewestInClosed || open && s.count >= fewestInOpen) {
			t.suffer(pagesRefused, s, host, open)
		}
	}
}

func (s *badRun) isWide() bool { return len(s.examples) == mostExamples && s.lasted() }

// mayBeScan reports whether a run is brief enough to be a scanner that borrowed a crawler's name, and was turned away.
func (s *badRun) mayBeScan(everServed bool) bool {
	return s.kind() == pagesRefused && (s.last-s.first < minute || everServed && !s.lasted())
}

// shutsOut reports whether a run shows the crawler to be kept out. The more it was served besides, the more that
// takes. A folder that it never got into may be for members, and is judged apart.
func (s *badRun) shutsOut(everServed, inClosedArea bool) bool {
	urls := len(s.examples)
	switch {
	case inClosedArea && (everServed || s.statuses[401] == s.count):
		return false
	case !everServed:
		return urls > 1 || s.count > 1 && s.examples[0].url == "/"
	case s.course == ongoing:
		return urls == mostExamples && s.count >= fewestOngoing
	}
	return urls == mostExamples && s.count >= fewestEnded && s.lasted()
}

func (s *badRun) kind() HarmKind {
	refused := 0
	for status, n := range s.statuses {
		if isRefusal(status) {
			refused += n
		}
	}
	if 2*refused >= s.count {
		return pagesRefused
	}
	return pagesFailed
}

// suffer keeps the worst harm of each kind.
func (t *tally) suffer(kind HarmKind, s *badRun, host string, sure bool) {
	if t.member.Entry == nil || t.isImpostor() {
		return
	}
	t.Harms = append(t.Harms, Harm{
		Kind: kind, Course: s.course, Grave: sure && isSearch(t.Class), Host: host, Requests: s.count,
		Statuses: s.statuses, First: instant(s.first), Last: instant(s.last), Examples: s.urls(),
	})
	slices.SortFunc(t.Harms, func(a, b Harm) int {
		return cmp.Or(worstFirst(a, b), b.Requests-a.Requests, b.Last.Compare(a.Last), strings.Compare(a.Host, b.Host))
	})
	seen := map[HarmKind]bool{}
	t.Harms = slices.DeleteFunc(t.Harms, func(h Harm) bool {
		repeat := seen[h.Kind]
		seen[h.Kind] = true
		return repeat
	})
}

func isSearch(class catalogue.Class) bool {
	return class == catalogue.Search || class == catalogue.AISearch
}
