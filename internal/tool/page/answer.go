package page

import (
	"cmp"
	"fmt"
	"net/http"
	"time"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/read/htmlpage"
	"github.com/robots/robots/internal/verdict"
	"github.com/robots/robots/internal/verdict/crawlers"
)

// An Answer is one crawler's. What could not be learnt is nil.
type Answer struct {
	URL        string   `json:"url"`
	Agent      string   `json:"agent"`
	Allowed    *bool    `json:"allowed"`
	Index      *bool    `json:"index"`
	Follow     *bool    `json:"follow"`
	Directives []string `json:"directives"`
	// Reason, Line and Rule are of the first hop that is blocked, or else the last.
	Reason   dialect.Reason `json:"reason"`
	Line     int            `json:"line"`
	Rule     string         `json:"rule"`
	FinalURL string         `json:"final_url"`
	Status   int            `json:"status"`
	// Sight says what came in place of robots.txt, the page or TDMRep's file.
	verdict.Sight

	// Verdicts has one for each hop, up to the first that is blocked.
	Verdicts            []verdict.Verdict `json:"-"`
	Ruling              htmlpage.Ruling   `json:"-"`
	WhyIndex, WhyFollow string            `json:"-"`
}

// answer judges the visit for m, and reports it under the name typed.
func (v Visit) answer(typed string, m crawlers.Crawler) Answer {
	a := Answer{URL: typed, Agent: m.Label, Status: v.Last().Status}
	if a.Status != 0 {
		a.FinalURL = v.Last().URL.String()
	}
	for _, hop := range v.Hops {
		verdict := hop.Site.Judge(m).Verdict(hop.Name(), hop.URL.Sent())
		a.Verdicts = append(a.Verdicts, verdict)
		a.Allowed, a.Reason, a.Line, a.Rule = &verdict.Allowed, verdict.Reason, verdict.Line, verdict.Rule
		if hidden := hop.Site.Unseen(); hidden != nil {
			a.Allowed, a.Reason, a.Unseen = nil, dialect.Unseen, dialect.RobotsTxt+": "+hidden.Problem
			break
		}
		if !verdict.Allowed {
			break
		}
	}
	a.Unseen = cmp.Or(a.Unseen, v.hiddenPage)
	if v.Page != nil {
		a.Ruling = v.Page.For(m.Agent)
	}
	a.Directives = a.Ruling.List()
	status := cmp.Or(a.Status, http.StatusOK)
	switch why := fmt.Sprintf("the status is %d", status); {
	case v.Page == nil:
		a.WhyIndex, a.WhyFollow = "the page was not read", "the page was not read"
	case status == http.StatusNotFound || status == http.StatusGone:
		a.Index, a.Follow, a.WhyIndex, a.WhyFollow = new(false), new(false), why, why
	case status/100 != 2: // a passing fault, or a refusal that another crawler may not get
		a.WhyIndex, a.WhyFollow = why, why
	default:
		a.Index, a.WhyIndex = unless(a.Ruling.Unindexed(time.Now()))
		a.Follow, a.WhyFollow = unless(a.Ruling.Get(htmlpage.NoFollow))
	}
	return a
}

func unless(d htmlpage.Directive, forbids bool) (may *bool, why string) {
	if forbids {
		return new(false), d.Cite()
	}
	return new(true), "nothing in force forbids it"
}

// Name returns the hop's URL, or its path if it has no origin.
func (h Hop) Name() string {
	if h.URL.Origin.Host == "" {
		return h.URL.Target
	}
	return h.URL.String()
}

// Blocked reports whether robots.txt, having been read, blocks the page for the crawler.
func (a Answer) Blocked() bool {
	return a.Allowed != nil && !*a.Allowed && a.Reason != dialect.Unreachable
}

// refused reports whether the crawler may not fetch, or index, or follow.
func (a Answer) refused() bool {
	return a.Blocked() || a.Index != nil && !(*a.Index && *a.Follow)
}

// unknown reports whether too little was learnt to answer.
func (a Answer) unknown() bool {
	return a.Reason == dialect.Unreachable || a.Reason == dialect.Unseen || a.Index == nil && !a.Blocked()
}

// A UsageAnswer is an Answer, and what the site says of one purpose.
type UsageAnswer struct {
	Answer
	verdict.Use
	// Overruled is the refusal of the site that the page lifts, if there is one.
	Overruled string `json:"-"`
}

// use adds what the page and its site say of a purpose. The page comes first, then
// robots.txt and TDMRep's file as equals. Where one of them was not seen, only a refusal is
// sure, and otherwise Use is left empty.
func (v Visit) use(a Answer, m crawlers.Crawler, p dialect.Purpose) UsageAnswer {
	site := dialect.Silence
	if len(a.Verdicts) > 0 && a.Reason != dialect.Unseen {
		hop := v.Hops[len(a.Verdicts)-1]
		site = hop.Site.Judge(m).Usage(hop.URL.Sent(), p)
	}
	if p == dialect.Training && v.reservation.Stance != "" {
		site = site.And(v.reservation)
	}
	answer := UsageAnswer{Answer: a}
	usage, pageSeen := site, v.Page != nil && a.Index != nil
	if pageSeen {
		usage = v.Page.Usage(m.Agent, p, time.Now()).Under(site)
	}
	if usage.Stance != dialect.Refused {
		answer.Unseen = cmp.Or(a.Unseen, v.hiddenReservation)
		if pageSeen && v.Page.HeadCut {
			answer.Unseen = cmp.Or(answer.Unseen, "the page's head does not end within the size limit")
		}
		if !pageSeen || answer.Unseen != "" {
			return answer
		}
	}
	answer.Use = verdict.UseOf(usage)
	if site.Stance == dialect.Refused && usage.Stance != dialect.Refused {
		answer.Overruled = site.Source
	}
	return answer
}
