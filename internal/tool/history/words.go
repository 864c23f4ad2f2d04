package history

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots/internal/crawl/archive"
	"github.com/robots/robots/internal/crawl/unseen"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/output/field"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/tool/diff"
	"github.com/robots/robots/internal/tool/show"
	"github.com/robots/robots/internal/verdict/crawlers"
)

const allField = field.Name("all")

// Warnings say why the list may be short of the truth.
func (r Result) Warnings() (warnings []string) {
	if r.Shallow {
		warnings = append(warnings,
			"the first version may be older than it seems, since this clone is shallow: run git fetch --unshallow")
	}
	if r.Uncommitted != "" {
		warnings = append(warnings,
			"the latest edits to "+r.Uncommitted+" are not listed, since they are not committed")
	}
	return warnings
}

// Notes say what was left out, and how to see it.
func (r Result) Notes() (notes []*field.Phrase) {
	if !r.TroubledSince.IsZero() {
		notes = append(notes, field.Errorf("the last version may be in force no more, "+
			"since an outage or an error page has stood in its place from %s: %v lists those too",
			words.Time(r.TroubledSince), allField))
	} else if r.PassedOver > 0 {
		notes = append(notes, field.Errorf("passed over %s of an outage, an error page or a refusal: "+
			"%v lists those too", words.Count(r.PassedOver, "snapshot"), allField))
	}
	if r.Differing != nil {
		notes = append(notes, field.Errorf("the verdict was at times the opposite for %s: "+
			"* is a crawler that the file does not name, so give %v", crawlers.Phrase(r.Differing),
			field.Name("agent")))
	}
	return notes
}

// describeChange says what a file does that the last good one did not. An outage may have come between them.
func describeChange(previous step, change diff.Result) string {
	back := "The file is back"
	if previous.doubt != "" {
		back = "The file can be seen again"
	}
	switch {
	case change.Equal():
		return back + ", and means what it did."
	case previous.Kind >= ErrorPage:
		return back + ". " + change.Consequence()
	}
	return change.Consequence()
}

// Describe says what the snapshot does, by itself.
func (s Snapshot) Describe(ctx context.Context) string {
	if s.Unseen != nil {
		return cannotTell(s.Unseen)
	}
	switch s.Kind {
	case File:
		return strings.Join(show.Opening(ctx, s.Site()), " ")
	case ErrorPage:
		return fmt.Sprintf("The whole site is allowed for every crawler, since robots.txt is %s.", s.Text.Doc.Foreign())
	case Outage:
		if who := s.those(dialect.Defer); who != "" {
			return fmt.Sprintf("Crawling stops for %s, since robots.txt cannot be fetched: %s.", who, plainly(s.Answer))
		}
		return fmt.Sprintf("Crawlers go by an old copy or by none, since robots.txt cannot be fetched: %s.",
			plainly(s.Answer))
	}
	cause := "robots.txt gives no file: " + s.Answer.Trouble()
	switch {
	case s.Commit != "":
		cause = "the file was deleted"
	case s.Answer.Status/100 == 2:
		cause = fmt.Sprintf("robots.txt comes with status %d after %d redirects", s.Answer.Status, s.Answer.Redirects)
	}
	return fmt.Sprintf("The whole site is allowed for %s, since %s.", s.those(dialect.AllowAll), cause)
}

// silences turn the network's words into an owner's. The archive keeps only the text of an error.
var silences = []struct{ sign, plain string }{
	{"certificate has expired", "the site's security certificate has expired or is not valid yet"},
	{"certificate", "the site's security certificate is not accepted"},
	{"tls:", "no secure connection could be made"},
	{"no such host", "the site's name is not found"},
	{"refused", "the server refuses connections"},
	{"EOF", "the server hung up before it had answered"},
	{"reset", "the server hung up before it had answered"},
	{"timeout", "the server took too long to answer"},
	{"deadline", "the server took too long to answer"},
}

// plainly says what the server did in an outage.
func plainly(a archive.Answer) string {
	if a.Status != 0 {
		return a.Trouble()
	}
	for _, s := range silences {
		if strings.Contains(a.Problem, s.sign) {
			return s.plain
		}
	}
	return a.Problem
}

func cannotTell(a *unseen.Answer) string {
	return "Cannot tell what robots.txt says to crawlers, since this client got " + a.Problem + "."
}

// those names the catalogued crawlers for which the snapshot has an outcome.
func (s Snapshot) those(outcome dialect.Outcome) string {
	all := crawlers.Class(crawlers.All)
	some := slices.DeleteFunc(slices.Clone(all), func(m crawlers.Crawler) bool {
		return s.record.Outcome(m.Agent.Dialect, s.First) != outcome
	})
	switch {
	case len(some) == 0:
		return ""
	case len(some) < len(all):
		return crawlers.Phrase(crawlers.Labels(some))
	}
	return "every crawler"
}
