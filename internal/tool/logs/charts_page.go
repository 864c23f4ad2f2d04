package logs

import (
	"slices"
	"strings"
	"time"

	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/output/words"
)

// charts draws all crawlers' requests in one timeline, and each crawler's in a strip of its own.
func (r *Result) charts() (timeline, strips report.Section) {
	const colours = 8
	timeline = report.Section{
		Heading: "Crawlers' requests over time", Note: "A column for every " + lengthOf(r.Period) + ", in UTC.",
		Timeline: new(report.Timeline),
	}
	strips = report.Section{
		Heading: "When each crawler came",
		Note:    "Times are in UTC. Each strip covers all of the logs, and is scaled to that crawler's busiest time.",
	}
	line, layout := timeline.Timeline, timeLayout
	if r.Period >= 24*time.Hour {
		layout = time.DateOnly
	}
	for at := r.Start; len(line.Periods) < len(r.Activity[0]); at = at.Add(r.Period) {
		line.Periods = append(line.Periods, at.Format(layout))
	}
	for i, c := range r.Crawlers {
		strips.Spans = append(strips.Spans, report.Span{
			Series: report.Series{Label: c.Agent, Values: r.Activity[i]},
			First:  c.FirstSeen.Format(timeLayout), Last: c.LastSeen.Format(timeLayout),
		})
		if i < colours {
			line.Series = append(line.Series, report.Series{Label: c.Agent, Values: slices.Clone(r.Activity[i])})
			continue
		}
		rest := &line.Series[colours-1]
		rest.Label = words.Count(i-colours+2, "other")
		for period, n := range r.Activity[i] {
			rest.Values[period] += n
		}
	}
	return timeline, strips
}

func lengthOf(period time.Duration) string {
	n, unit := int(period/time.Minute), "minute"
	switch {
	case period >= 24*time.Hour:
		n, unit = int(period/(24*time.Hour)), "day"
	case period >= time.Hour:
		n, unit = int(period/time.Hour), "hour"
	}
	return strings.TrimPrefix(words.Count(n, unit), "1 ")
}
