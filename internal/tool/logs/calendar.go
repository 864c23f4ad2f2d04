package logs

import (
	"time"
)

// A calendar divides the time that the logs cover into periods, which it widens
// as that time grows.
type calendar struct {
	first, last, width int64
}

const minute, hour, day = 60, 60 * 60, 24 * 60 * 60

// wider returns a multiple of width, so that periods merge exactly.
func wider(width int64) int64 {
	for _, next := range []int64{5 * minute, 15 * minute, hour, 3 * hour, 6 * hour, day, 7 * day} {
		if next > width {
			return next
		}
	}
	return 2 * width
}

func (c *calendar) period(second int64) int64 { return second / c.width }

func (c *calendar) cover(second int64, tallies []*tally) {
	const mostPeriods = 120
	if c.width == 0 {
		*c = calendar{second, second, minute}
	}
	c.first, c.last = min(c.first, second), max(c.last, second)
	for c.last-c.first > mostPeriods*c.width {
		old := c.width
		c.width = wider(old)
		for _, t := range tallies {
			merged := map[int64]int{}
			for period, n := range t.periods {
				merged[c.period(period*old)] += n
			}
			t.periods = merged
		}
	}
}

// start is when the first period begins.
func (c *calendar) start() time.Time { return instant(c.period(c.first) * c.width) }

// activity returns a tally's requests in each period.
func (c *calendar) activity(t *tally) []int {
	first := c.period(c.first)
	requests := make([]int, c.period(c.last)-first+1)
	for period, n := range t.periods {
		requests[period-first] = n
	}
	return requests
}
