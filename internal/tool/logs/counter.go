package logs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/robots/robots/internal/output/words"
)

// A timedCounter counts requests by kind and by time, for questions that must wait
// until every log is read. Its periods start at a second, and double until it
// fits its cap. So what it holds depends on the requests, and not on their order.
type timedCounter[K comparable] struct {
	entries map[slot[K]]*entry
	// shift is the logarithm of a period's length.
	shift int
	// lost counts the requests of more kinds than it can hold.
	lost int
}

// mostEntries keeps memory flat. Past it seconds merge into longer periods, and a period that an excuse touches
// is excused whole, so no one is blamed wrongly.
const mostEntries, widestShift = 25_000, 40

// A party is one crawler, or its impostors, at one host.
type party struct{ tally, host int32 }

type slot[K comparable] struct {
	party
	kind   K
	period int64
}

// An entry is some requests, the seconds of the first and last, and their earliest URLs.
type entry struct {
	count       int
	first, last int64
	examples    []example
}

type example struct {
	second int64
	url    string
}

const mostExamples = 3

// add counts a request. Its url may be "", to keep no example.
func (l *timedCounter[K]) add(who party, kind K, second int64, url string) {
	key := slot[K]{who, kind, second >> l.shift}
	e := l.entries[key]
	if e == nil {
		if full := len(l.entries) == mostEntries; full && l.shift == widestShift {
			l.lost++
			return
		} else if full {
			l.widen()
			l.add(who, kind, second, url)
			return
		}
		if l.entries == nil {
			l.entries = map[slot[K]]*entry{}
		}
		e = new(entry)
		l.entries[key] = e
	}
	e.merge(&entry{count: 1, first: second, last: second})
	if url != "" {
		const longest = 200
		e.keep(example{second, words.Shorten(url, longest)})
	}
}

func (l *timedCounter[K]) widen() {
	merged := make(map[slot[K]]*entry, len(l.entries))
	for key, e := range l.entries {
		key.period >>= 1
		if twin := merged[key]; twin != nil {
			twin.merge(e)
		} else {
			merged[key] = e
		}
	}
	l.entries = merged
	l.shift++
}

func (e *entry) merge(other *entry) {
	if e.count == 0 {
		e.first, e.last = other.first, other.last
	}
	e.count += other.count
	e.first, e.last = min(e.first, other.first), max(e.last, other.last)
	for _, x := range other.examples {
		e.keep(x)
	}
}

func (e *entry) keep(x example) {
	at, _ := slices.BinarySearchFunc(e.examples, x, func(a, b example) int {
		return cmp.Or(cmp.Compare(a.second, b.second), strings.Compare(a.url, b.url))
	})
	same := func(kept example) bool { return kept.url == x.url }
	if at == mostExamples || slices.ContainsFunc(e.examples[:at], same) {
		return
	}
	e.examples = slices.DeleteFunc(e.examples, same)
	e.examples = e.examples[:min(len(e.examples), mostExamples-1)]
	e.examples = slices.Insert(e.examples, at, example{x.second, strings.Clone(x.url)})
}

func (e *entry) urls() []string {
	urls := []string{}
	for _, x := range e.examples {
		urls = append(urls, x.url)
	}
	return urls
}

// A reply is the requests of one period that got one status.
type reply struct {
	status int
	*entry
}

// repliesOf gives each party's replies in the order of their last requests. Within a
// second the higher status comes first, so that a failure is followed by its recovery.
func repliesOf(l *timedCounter[int]) map[party][]reply {
	all := map[party][]reply{}
	for key, e := range l.entries {
		all[key.party] = append(all[key.party], reply{key.kind, e})
	}
	for _, replies := range all {
		slices.SortFunc(replies, func(a, b reply) int { return cmp.Or(cmp.Compare(a.last, b.last), b.status-a.status) })
	}
	return all
}
