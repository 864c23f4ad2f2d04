package diff

import (
	"slices"
	"strings"

	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/output/words"
)

// Print lays every change out for a terminal. The function must make its arguments safe to show there.
func (r Result) Print(printf func(format string, args ...any)) {
	if len(r.Edits)+len(r.Settings) > 0 {
		printf("%v\n\n", report.Strong(r.Consequence()))
		r.printChanges(printf, r.Edits, r.Settings)
		printf("\n")
	}
	printf("%s\n", strings.TrimSpace(r.Summary()+" "+r.Totals()))
}

// PrintReport is Print for an edit that is under review: it says what to do, and only counts the lesser changes.
func (r Result) PrintReport(printf func(format string, args ...any)) {
	const mostChanges = 10
	if len(r.Edits)+len(r.Settings) == 0 {
		r.Print(printf)
		printf("%s\n", r.Action())
		return
	}
	printf("%v\n%s\n\n", report.Strong(r.Consequence()), r.Action())
	edits := r.Edits
	if r.List != nil && len(edits) > mostNamed {
		edits = slices.DeleteFunc(slices.Clone(edits), r.missesList)
	}
	edits, settings := edits[:min(len(edits), mostChanges)], r.Settings[:min(len(r.Settings), mostChanges)]
	r.printChanges(printf, edits, settings)
	if left := len(r.Edits) + len(r.Settings) - len(edits) - len(settings); left > 0 {
		printf("Not shown: %s. --format html lists them all.\n", words.Count(left, "lesser change"))
	}
	printf("\n%s\n", strings.TrimSpace(r.Summary()+" "+r.Totals()))
	if next := r.next(); next != "" {
		printf("%s\n", next)
	}
}

// missesList reports whether an edit touches no listed URL, nor anything that a list would not have.
func (r Result) missesList(edit *Edit) bool {
	return !slices.ContainsFunc(edit.Effects, func(e *Effect) bool { return e.Listed.URLs > 0 || r.severity(e) != "" })
}

func (r Result) printChanges(printf func(string, ...any), edits []*Edit, settings []SettingChange) {
	for _, edit := range edits {
		printf("%s\n", edit.Text)
		for _, e := range edit.Effects {
			r.printEffect(printf, e)
		}
	}
	for _, s := range settings {
		printf("%v\n", report.Notable(s.Headline))
	}
}

func (r Result) printEffect(printf func(string, ...any), e *Effect) {
	headline := report.Cell{Text: e.Headline, Tone: report.Tone(r.severity(e))}
	if e.Allowed {
		headline.Tone = report.Fine
	}
	printf("  %v\n", headline.Styled())
	if r.List != nil {
		printf("    %s\n", r.Hits(e))
	}
	for _, url := range e.Listed.Examples {
		printf("      %s\n", report.VisibleURL(url))
	}
	if e.Listed.URLs == 0 {
		printf("    %v %s\n", report.Faint("invented example:"), e.Example)
	}
}
