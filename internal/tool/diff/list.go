package diff

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strconv"
	"sync"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/verdict"
	"github.com/robots/robots/internal/verdict/harm"
)

// A List reads a site's real URLs, which may be too many to hold, and passes each to add.
// That returns how the URL's verdicts change, or nil if none does.
type List func(add func(harm.Page) *Affected) (ListInfo, error)

// A ListInfo is what reading a list showed of it.
type ListInfo struct {
	// Unit names the weights, such as "Clicks", or is empty if there are none.
	Unit string
	// Unread counts the rows that could not be read, and Doubts are the warnings about the rest.
	Unread int
	Doubts []string
}

// ListTotals are the counts for a whole list.
type ListTotals struct {
	ListInfo
	All, Changed harm.Share
}

// judges stand for a cohort in each file.
type judges struct {
	*cohort
	number        int
	before, after verdict.Judge
	outside       *dialect.Policy
	lost          harm.Share
}

func judgesOf(r Request, cohorts []*cohort, outside map[dialect.Dialect]*dialect.Policy) func() []*judges {
	oldFile, newFile := r.Old, r.New
	return sync.OnceValue(func() (all []*judges) {
		old, new := verdict.SiteOf(oldFile), verdict.SiteOf(newFile)
		for i, c := range cohorts {
			all = append(all, &judges{
				cohort: c, number: i, before: old.Judge(c.old), after: new.Judge(c.new),
				outside: outside[c.new.Agent.Dialect],
			})
		}
		return all
	})
}

// A cohortTurn is a cohort that gets another verdict on some URL.
type cohortTurn struct {
	*judges
	turned
}

func (r Result) turnsAt(sent string) (turns []cohortTurn) {
	for _, j := range r.judges() {
		old, new := j.before.Verdict(sent, sent), j.after.Verdict(sent, sent)
		t, found := j.turns[linePair{int32(old.Line), int32(new.Line)}]
		if old.Allowed != new.Allowed && found && j.outside.Allowed(sent) {
			turns = append(turns, cohortTurn{j, t})
		}
	}
	return turns
}

// ChangesAt returns the changes that a URL falls under, for a caller that finds URLs as it goes and has no List.
func (r Result) ChangesAt(sent string) (changes []*Change) {
	if len(r.Changes) == 0 {
		return nil
	}
	for _, t := range r.turnsAt(sent) {
		if !slices.Contains(changes, t.change) {
			changes = append(changes, t.change)
		}
	}
	return changes
}

// count holds the list against the changes.
func (c *comparison) count(list List) (err error) {
	totals, phrases := new(ListTotals), map[string]string{}
	// A URL counts once in each share, however many cohorts bring it there.
	lastAdded := map[*harm.Share]int{}
	add := func(s *harm.Share, page harm.Page) {
		if lastAdded[s] != totals.All.URLs {
			lastAdded[s] = totals.All.URLs
			s.Add(page)
		}
	}
	totals.ListInfo, err = list(func(page harm.Page) *Affected {
		totals.All.Add(page)
		turns := c.turnsAt(page.Sent)
		if turns == nil {
			return nil
		}
		totals.Changed.Add(page)
		for _, t := range turns {
			add(&t.change.listed, page)
			add(&t.effect.Listed, page)
			if !t.effect.Allowed {
				t.lost.Add(page)
			}
		}
		return &Affected{turns, phrases}
	})
	if err := cmp.Or(err, harm.CheckUnit(totals.Unit)); err != nil {
		return err
	}
	for _, change := range c.Changes {
		change.Hits, change.Examples = &change.listed.URLs, change.listed.Examples
		if totals.Unit != "" {
			change.Weight = &change.listed.Weight
		}
	}
	totals.All.Unit = totals.Unit
	c.Result.List = totals
	if !c.KeepOrder {
		c.rank()
	}
	return nil
}

func (r Result) compares(who harm.Audience) bool {
	return r.Scope.Everyone || slices.ContainsFunc(r.judges(), func(j *judges) bool { return j.names.audience >= who })
}

// Affected is how the verdicts on one real URL change.
type Affected struct {
	turns []cohortTurn
	// phrases are remembered from URL to URL, by the cohorts that they name.
	phrases map[string]string
}

// An AffectedRow tells of the worst that befalls a URL.
type AffectedRow struct {
	Before   string `json:"before"`
	After    string `json:"after"`
	Crawlers string `json:"crawlers"`
	// Line is the one that now decides, or empty if none does.
	Line string `json:"line"`
	Edit string `json:"edit"`
}

// Row goes by the crawlers that matter most, and among them puts a loss before a gain.
func (a *Affected) Row() AffectedRow {
	worst := slices.MinFunc(a.turns, func(x, y cohortTurn) int {
		return cmp.Or(int(y.names.audience-x.names.audience), harm.TrueFirst(!x.effect.Allowed, !y.effect.Allowed))
	})
	allowed, line := worst.effect.Allowed, ""
	who := a.phrase(allowed)
	if reverse := a.phrase(!allowed); reverse != "" {
		who += "; the reverse for " + reverse
	}
	if worst.change.New.Line > 0 {
		line = strconv.Itoa(worst.change.New.Line)
	}
	return AffectedRow{verdictWord(!allowed), verdictWord(allowed), who, line, worst.effect.edit.Text}
}

// phrase names those for whom the URL gets the verdict, or returns "".
func (a *Affected) phrase(allowed bool) string {
	const mostRemembered = 1000
	var key []byte
	var lists []*names
	for _, t := range a.turns {
		if t.effect.Allowed == allowed {
			key, lists = binary.AppendUvarint(key, uint64(t.number)), append(lists, t.names)
		}
	}
	known := a.phrases
	if lists != nil && known[string(key)] == "" {
		if len(known) == mostRemembered {
			clear(known)
		}
		known[string(key)] = union(lists).phrase()
	}
	return known[string(key)]
}
