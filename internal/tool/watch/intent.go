package watch

import (
	"context"
	"slices"
	"strings"

	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/tool/history"
	"github.com/robots/robots/internal/tool/intent"
	"github.com/robots/robots/internal/verdict/crawlers"
)

// testIntent returns the event that would tell how a file stands against the site's intent, and the expectations
// that fail as the archive names them. What should be allowed is held on the site's export, as test --urls holds it.
func (s Site) testIntent(ctx context.Context, now history.Snapshot,
	who crawlers.Selection) (e Event, broken []string, err error) {
	// The survey tells of an export that cannot be read. The intent is then held on all URLs.
	pages, _ := s.exported(ctx, func(u weburl.URL) bool { return u.Origin.SameSite(s.Origin) })
	request := intent.TestRequest{Intent: s.Intent, Source: now.Text, Crawlers: who, Pages: pages, ElseAllURLs: true}
	report, err := intent.Test(ctx, request)
	if err != nil {
		return e, nil, err
	}
	e = Event{Kind: IntentMet, Summary: report.Summary()}
	for _, o := range report.WorstFirst() {
		if o.OK {
			continue
		}
		e.Kind = IntentBroken
		broken = append(broken, o.Expect+" "+string(o.Purpose)+o.Pattern)
		why := ", but " + strings.TrimSpace(o.URL+" "+o.Failure())
		if o.Undecided {
			why = ", and that could not be checked"
		}
		if len(e.Details) < mostDetails {
			e.Details = append(e.Details, o.Claim()+why)
		}
	}
	return e, broken, nil
}

// hold reports whether an intent is news: an expectation has begun to fail, or the last has ceased to.
func (s *state) hold(broken []string) bool {
	before := s.Broken
	s.Broken = slices.Compact(slices.Sorted(slices.Values(broken)))
	isNew := func(claim string) bool { return !slices.Contains(before, claim) }
	return slices.ContainsFunc(broken, isNew) || len(broken) == 0 && len(before) > 0
}
