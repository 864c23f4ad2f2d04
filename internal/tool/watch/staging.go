package watch

import (
	"context"
	"slices"

	"github.com/robots/robots/internal/crawl/unseen"
	"github.com/robots/robots/internal/tool/page"
)

// To be hidden is a staging site's intent, so its events are those of an intent, with this cause.
const causeStaging = "staging"

// isLocked reports whether this is a staging site, and a password or a firewall answered for robots.txt as it should.
func (v *visit) isLocked() bool {
	answer := v.record.Unseen()
	return v.site.Staging && answer != nil && (answer.Cause == unseen.Refusal || answer.Cause == unseen.Challenge)
}

func (s *survey) judgeStaging(ctx context.Context) (Pages, []Event) {
	var open []reading
	unsure := false
	for _, got := range s.readings {
		if s.isOpen(got) {
			open = append(open, got)
		}
		// An outage hides the site only while it lasts.
		down := got.Cause == page.Status && (got.status == 0 || got.status >= 500)
		unsure = unsure || (down || got.Cause == page.Unread) && s.anyEngineMay(got.url)
	}
	switch {
	case open == nil && !unsure:
		return Pages{}, s.known.close()
	case open == nil || !s.known.Open.IsZero() || sleep(ctx, s.retryWait()) != nil:
		return Pages{Open: s.known.Open}, nil
	}
	if again, _ := s.read(ctx, open[0].url); !s.isOpen(again) {
		return Pages{}, nil
	}
	e := Event{Kind: IntentBroken, Cause: causeStaging, Count: len(open), Urgent: true}
	e.Summary, e.Action = describeOpen(len(open), len(s.readings)), openAction
	for _, got := range open[:min(len(open), mostExamples)] {
		e.Examples = append(e.Examples, got.url.String())
	}
	return Pages{Open: s.record.Tried}, []Event{e}
}

// isOpen reports whether a leading search engine may fetch and index a page. A canonical link is only a hint.
func (s *survey) isOpen(got reading) bool {
	served := got.Cause == "" || got.Cause == page.Canonical || got.Cause == page.NoIndex
	// A redirect to a login elsewhere, or to the live site, shows nothing of this one.
	if !served || !got.landing.Origin.SameSite(s.site.Origin) {
		return false
	}
	for _, m := range s.engines {
		if s.file.Judge(m).Allowed(s.site.toFetch(got.url).Sent()) && !slices.Contains(got.Crawlers, m.Label) {
			return true
		}
	}
	return false
}

// close returns what to say of a staging site that is found to be hidden.
func (p Pages) close() []Event {
	if p.Open.IsZero() {
		return nil
	}
	return []Event{{Kind: IntentMet, Cause: causeStaging, Summary: closedSummary, Action: closedAction}}
}
