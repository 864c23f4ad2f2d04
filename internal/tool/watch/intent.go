package watch

import (
	"context"
	"slices"
	"strings"

	"github.com/robots/robots/internal/tool/history"
	"github.com/robots/robots/internal/tool/intent"
	"github.com/robots/robots/internal/verdict/crawlers"
)

// An intentTest is how a file stands against an intent.
type intentTest struct {
	summary string
	// broken names the expectations that fail, as the archive has them. details says why, for the first few.
	broken, details []string
}

func testIntent(ctx context.Context, in *intent.Intent, now history.Snapshot,
	who crawlers.Selection) (tested intentTest, err error) {
	report, err := intent.Test(ctx, intent.TestRequest{Intent: in, Source: now.Text, Crawlers: who})
	if err != nil {
		return tested, err
	}
	tested.summary = report.Summary()
	for _, o := range report.WorstFirst() {
		if o.OK {
			continue
		}
		tested.broken = append(tested.broken, o.Expect+" "+string(o.Purpose)+o.Pattern)
		why := ", but " + strings.TrimSpace(o.URL+" "+o.Failure())
		if o.Undecided {
			why = ", and that could not be checked"
		}
		if len(tested.details) < mostDetails {
			tested.details = append(tested.details, o.Claim()+why)
		}
	}
	return tested, nil
}

// hold returns what to say of an intent: that an expectation has begun to fail, or that the last has ceased to.
func (s *state) hold(tested intentTest) []Event {
	before := s.Broken
	s.Broken = slices.Compact(slices.Sorted(slices.Values(tested.broken)))
	switch {
	case slices.ContainsFunc(s.Broken, func(claim string) bool { return !slices.Contains(before, claim) }):
		return []Event{{Kind: IntentBroken, Summary: tested.summary, Details: tested.details}}
	case len(s.Broken) == 0 && len(before) > 0:
		return []Event{{Kind: IntentMet, Summary: tested.summary}}
	}
	return nil
}
