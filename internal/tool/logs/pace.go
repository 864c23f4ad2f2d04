package logs

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"
)

// A pace finds requests that came sooner than Crawl-delay allows. It marks the
// seconds in which each crawler came to each host and measures the gaps at the
// end, so the order of lines and files does not matter.
type pace struct {
	seconds map[stretch]uint64
	// overflowed is set once marks had to be settled early. The gaps between those
	// and later ones go unmeasured, which can miss a fault but never invent one.
	overflowed bool
}

// A stretch is 64 seconds of one crawler at one host.
type stretch struct {
	party
	start int64
}

// mostStretches keeps memory flat. Past it timing starts afresh.
const mostStretches = 200_000

// A gapFunc is told of a request, and of how long after the one before it came.
type gapFunc func(who party, second, gap int64)

func (p *pace) note(who party, second int64, measure gapFunc) {
	if p.seconds == nil {
		p.seconds = map[stretch]uint64{}
	}
	key, mark := stretch{who, second &^ 63}, uint64(1)<<(second&63)
	if marks := p.seconds[key]; marks&mark == 0 {
		p.seconds[key] = marks | mark
	} else {
		measure(who, second, 0)
	}
}

// flushIfFull keeps the marks within their cap.
func (p *pace) flushIfFull(measure gapFunc) {
	if len(p.seconds) > mostStretches {
		p.settle(measure)
		p.overflowed = true
	}
}

func (p *pace) settle(measure gapFunc) {
	keys := slices.AppendSeq(make([]stretch, 0, len(p.seconds)), maps.Keys(p.seconds))
	slices.SortFunc(keys, func(a, b stretch) int {
		return cmp.Or(cmp.Compare(a.tally, b.tally), cmp.Compare(a.host, b.host), cmp.Compare(a.start, b.start))
	})
	var previous int64
	for i, key := range keys {
		follows := i > 0 && keys[i-1].party == key.party
		for marks := p.seconds[key]; marks != 0; marks &= marks - 1 {
			second := key.start + int64(bits.TrailingZeros64(marks))
			if follows {
				measure(key.party, second, second-previous)
			}
			previous, follows = second, true
		}
	}
	clear(p.seconds)
}
