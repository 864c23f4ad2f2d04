package logs

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/robots/robots/internal/verdict"
)

// A Breach is the requests of one crawler that one rule blocks.
type Breach struct {
	File     string   `json:"file"`
	Line     int      `json:"line"`
	Rule     string   `json:"rule"`
	Requests int      `json:"requests"`
	Examples []string `json:"examples"`
	// Served and Refused are what the server did with them. The rest got a redirect or an error.
	Served  int `json:"served"`
	Refused int `json:"refused"`
	// First and Last are the times of the earliest and the latest.
	First time.Time `json:"first"`
	Last  time.Time `json:"last"`
}

// Breaches has the most requests first.
type Breaches []Breach

// A charge is a kind of request that counts against a crawler, unless it has an excuse.
type charge struct {
	rule
	served, refused bool
	// verified is set if the request came from the crawler's operator, and rewritable if its URL may not be as sent.
	verified, rewritable bool
}

// A rule is a line of one version of the file.
type rule struct{ version, line int32 }

// tooFast is the charge of coming sooner than Crawl-delay allows.
var tooFast = charge{rule: rule{line: -1}}

func chargeOf(version int, judged verdict.Verdict, v *visit) charge {
	return charge{
		rule: rule{int32(version), int32(judged.Line)}, served: isServed(v.Status), refused: isRefusal(v.Status),
		verified: v.verified, rewritable: v.Rewritable,
	}
}

// blame settles the charges.
func (a *analysis) blame(excuseFor func(party) excuse) {
	for key, e := range a.charges.entries {
		t := a.tallies[key.tally]
		switch some, all := excuseFor(key.party).covers(e); {
		case some && key.kind == tooFast:
		case some:
			t.Excused += e.count
			t.Uninformed += e.count
			if !all {
				a.maybeExcused += e.count
			}
		case key.kind == tooFast:
			t.TooFast += e.count
			// Timing does not keep verified requests apart from the rest.
			t.confirmed = t.confirmed || !t.IgnoresCrawlDelay && t.Verified == t.Requests
		case key.kind.rewritable && a.rewritten:
			t.Unsure += e.count
		default:
			t.confirmed = t.confirmed || key.kind.verified
			t.Blocked += e.count
			t.broken.add(key.kind, e)
		}
	}
	for key, e := range a.drafted.entries {
		a.tallies[key.tally].drafted.add(key.kind, e)
	}
	for _, t := range a.tallies {
		for _, sum := range t.broken {
			t.Served, t.Refused = t.Served+sum.served, t.Refused+sum.refused
		}
		t.Rules = t.broken.breaches(func(version int32) verdict.Site { return a.history[version].Site })
		t.DraftRules = t.drafted.breaches(func(int32) verdict.Site { return *a.config.DraftSite })
	}
}

// byRule sums one crawler's charges.
type byRule map[rule]ruleSum

type ruleSum struct {
	entry
	served, refused int
}

func (rules byRule) add(c charge, e *entry) {
	sum := rules[c.rule]
	sum.merge(e)
	if c.served {
		sum.served += e.count
	} else if c.refused {
		sum.refused += e.count
	}
	rules[c.rule] = sum
}

func (rules byRule) breaches(siteOf func(version int32) verdict.Site) Breaches {
	const mostRules = 100
	list := Breaches{}
	for r, sum := range rules {
		site := siteOf(r.version)
		list = append(list, Breach{
			File: site.Name, Line: int(r.line), Rule: verdict.RuleText(site.File().Doc, int(r.line)),
			Requests: sum.count, Examples: sum.urls(), Served: sum.served, Refused: sum.refused,
			First: instant(sum.first), Last: instant(sum.last),
		})
	}
	slices.SortFunc(list, func(a, b Breach) int {
		return cmp.Or(b.Requests-a.Requests, a.Line-b.Line, strings.Compare(a.File, b.File))
	})
	return list[:min(len(list), mostRules)]
}
