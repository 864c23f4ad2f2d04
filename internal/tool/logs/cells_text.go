package logs

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/robots/robots/internal/output/words"
)

// String gives the statuses as in "200", or "200 ×12, 503 ×1".
func (s Statuses) String() string {
	var parts []string
	for _, status := range slices.Sorted(maps.Keys(s)) {
		part := fmt.Sprint(status)
		if status == 0 {
			part = "unknown"
		}
		if len(s) > 1 {
			part += " ×" + words.Number(s[status])
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ", ")
}

// codes gives the statuses without their counts, as in "403, 429".
func (s Statuses) codes() string {
	var parts []string
	for _, status := range slices.Sorted(maps.Keys(s)) {
		parts = append(parts, fmt.Sprint(status))
	}
	return strings.Join(parts, ", ")
}

// String gives the addresses as in "192.0.2.1 ×12, 192.0.2.2 ×3+", where + marks a count that may be higher.
func (list Addresses) String() string {
	var parts []string
	for _, a := range list {
		part := a.Address.String() + " ×" + words.Number(a.Requests)
		if a.AtMost > a.Requests {
			part += "+"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ", ")
}

// String gives the breaches as one cell of a table.
func (list Breaches) String() string {
	var parts []string
	for _, b := range list {
		parts = append(parts, fmt.Sprintf("line %d (%s): %d, as %s", b.Line, b.Rule, b.Requests, b.Examples[0]))
	}
	return strings.Join(parts, "; ")
}

// String gives the harms as one cell of a table.
func (list Harms) String() string {
	var parts []string
	for _, h := range list {
		parts = append(parts, fmt.Sprintf("%s (%s): %d, %s", h.Kind, h.Statuses.codes(), h.Requests, h.Course))
	}
	return strings.Join(parts, "; ")
}

func (c Crawler) notes() string {
	var notes sentences
	switch {
	case c.IgnoresRobotsTxt:
		notes = append(notes, "never promised to obey")
	case c.TooFast > 0 && c.IgnoresCrawlDelay:
		notes = append(notes, "never promised to obey Crawl-delay")
	case c.TooFast > 0 && c.CrawlDelay != nil:
		notes = append(notes, fmt.Sprintf("asked to wait %gs", *c.CrawlDelay))
	}
	notes.add(c.Refused > 0, "%s refused, %s served", words.Number(c.Refused), words.Number(c.Served))
	notes.add(c.Uninformed > 0, "%s excused, as it was not given the file", words.Number(c.Uninformed))
	notes.add(c.Excused > c.Uninformed, "%s excused by an earlier version", words.Number(c.Excused-c.Uninformed))
	notes.add(c.Unsure > 0, "%s may be blocked, if not rewritten", words.Number(c.Unsure))
	notes.add(c.Claimed && c.Verified == 0, "name not verified")
	notes.add(c.Claimed && c.Verified > 0, "no verified request broke the file")
	notes.add(c.Verified > 0, "%s verified", words.Number(c.Verified))
	return strings.Join(notes, "; ")
}

// period writes a day only once.
func period(first, last time.Time) string {
	from, to := first.Format(timeLayout), last.Format(timeLayout)
	if from == to {
		return from
	}
	return from + " to " + strings.TrimPrefix(to, first.Format(time.DateOnly)+" ")
}

func size(bytes *int64) string {
	if bytes == nil {
		return "not logged"
	} else if *bytes < 1000 {
		return fmt.Sprintf("%d B", *bytes)
	}
	n, units := float64(*bytes)/1000, "kMGTPE"
	for n >= 999.95 {
		n, units = n/1000, units[1:]
	}
	return fmt.Sprintf("%.1f %cB", n, units[0])
}
