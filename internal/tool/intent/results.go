package intent

import (
	"cmp"
	"slices"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/verdict/harm"
)

// A Result says whether one pattern of an expectation holds for one crawler.
type Result struct {
	Agent string `json:"agent"`
	// Expect is "open", "closed" or "sitemap" or, of a Purpose, "refused" or "allowed".
	Expect  string `json:"expect"`
	Pattern string `json:"pattern"`
	OK      bool   `json:"ok"`
	// URL is a counterexample. Line and Rule give the line of the robots.txt
	// that decides it, if one does.
	URL       string          `json:"url"`
	Line      int             `json:"line"`
	Rule      string          `json:"rule"`
	Undecided bool            `json:"undecided"`
	Purpose   dialect.Purpose `json:"purpose,omitempty"`

	exempt bool
	// lost counts the listed pages that are blocked.
	lost int
	// stance is what the file says of using URL.
	stance dialect.Usage
}

// An Outcome is a result and all the crawlers that share it.
type Outcome struct {
	Result
	Agents []string
	// Of is nil for a sitemap or a purpose.
	Of *Expectation
	// Harm is how much a failure matters.
	Harm harm.Harm
	// Listed has, if the outcome was held on listed pages, those that are blocked among those that it covers.
	Listed harm.Count
	// Invented is set if the URL was made up from a routine rule with a wildcard, which may block no real page.
	Invented bool
	// Where says where the line is edited, if that is known.
	Where string
}

// A Report is all that a test found.
type Report struct {
	Outcomes []Outcome
	// Skipped say that they ignore robots.txt. Incidental ignore the * group, crawl no site, and were not named.
	Skipped, Incidental []string
	Unreached           Unreached
	// Caveats say which URLs the intent seems to cover, and does not.
	Caveats []string
}

// Unreached has, for each purpose, its crawlers that ignore the * group and so hear no signal.
type Unreached map[dialect.Purpose][]string

// Results returns a row for each crawler of each outcome.
func (r Report) Results() []Result {
	var rows []Result
	for _, o := range r.Outcomes {
		for _, o.Agent = range o.Agents {
			rows = append(rows, o.Result)
		}
	}
	return rows
}

// WorstFirst returns the failures in order of harm, then what is undecided, then what is proved.
func (r Report) WorstFirst() []Outcome {
	return slices.SortedStableFunc(slices.Values(r.Outcomes), func(a, b Outcome) int {
		return cmp.Or(
			harm.TrueFirst(!a.OK, !b.OK), harm.TrueFirst(!a.Undecided, !b.Undecided),
			harm.TrueFirst(!a.Invented, !b.Invented), harm.WorstFirst(a.Harm, b.Harm),
			harm.TrueFirst(a.losesPages(), b.losesPages()))
	})
}

// losesPages reports a page that cannot be fetched, which costs more than one that can.
func (o Outcome) losesPages() bool { return o.URL != "" && o.Of != nil && o.Of.Allowed }

// Tally counts the outcomes that have a counterexample, and those not settled.
func (r Report) Tally() (failed, undecided int) {
	for _, o := range r.Outcomes {
		if o.Undecided {
			undecided++
		} else if !o.OK {
			failed++
		}
	}
	return failed, undecided
}
