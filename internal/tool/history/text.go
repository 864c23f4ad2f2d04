package history

import (
	"fmt"
	"strings"
	"time"

	"github.com/robots/robots/internal/output/render"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/verdict/crawlers"
)

// Print writes a version for a terminal.
func (v Version) Print(out *render.Printer) {
	v.Moment.print(out)
	out.Printf("  %s\n", v.Summary)
	for _, line := range v.Edits {
		out.Printf("    %v\n", report.Faint(line))
	}
}

func (m Moment) print(out *render.Printer) {
	out.Printf("%v", report.Strong(strings.TrimSpace(fmt.Sprintf("%s  %.10s", words.Time(m.Time), m.Commit))))
	if m.After != nil && m.Time.Sub(*m.After) > 24*time.Hour {
		out.Printf("  %v", report.Faint("(at some time since "+words.Time(*m.After)+")"))
	}
	out.Printf("\n")
}

// PrintFlips gives one line to the crawlers that flipped for the same cause.
func PrintFlips(out *render.Printer, flips []Flip) {
	flips[0].Moment.print(out)
	if problem := flips[0].Unseen; problem != "" {
		out.Printf("  %v  %v\n", report.Notable("cannot tell"), report.Faint(problem))
		return
	}
	for _, alike := range crawlers.FoldBy(flips, func(f Flip) string { return fmt.Sprint(f.Allowed, f.Because()) }) {
		var labels []string
		for _, flip := range alike {
			labels = append(labels, flip.Crawler.Label)
		}
		who, word := labels[0], report.Bad("blocked")
		if len(labels) > 1 {
			who = crawlers.Phrase(labels)
		}
		if alike[0].Allowed {
			word = report.Good("allowed")
		}
		out.Printf("  %v  %s  %v\n", word, who, report.Faint(alike[0].Because()))
	}
}
