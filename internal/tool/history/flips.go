package history

import (
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/verdict"
	"github.com/robots/robots/internal/verdict/crawlers"
)

// A Flip is a crawler's first verdict on a URL, or one that is the opposite of the last.
type Flip struct {
	Moment
	verdict.Verdict
	verdict.Sight
	// Crawler is for folding those that flip alike.
	Crawler crawlers.Crawler `json:"-"`
}

func (r *reader) findFlips() error {
	u, err := weburl.Parse(strings.TrimSpace(r.Page))
	if err != nil {
		return fmt.Errorf("%q: %w", r.Page, err)
	}
	members, err := r.Crawlers.Resolve()
	if err != nil {
		return err
	}
	// Without a word on the others, a page that was blocked for Googlebot alone would pass for one that never was.
	var unasked []crawlers.Crawler
	if len(r.Crawlers.Names) == 0 {
		unasked = crawlers.InDialects(crawlers.Class(crawlers.All), r.Crawlers.Dialects...)
	}
	sent := u.Sent()
	last := make([]*verdict.Verdict, len(members))
	var lastSight verdict.Sight
	return r.eachStep(func(s step) error {
		var flips []Flip
		site := s.Site()
		for i, m := range members {
			v := site.Judge(m).Verdict(r.Page, sent)
			if s.doubt != "" {
				v.Allowed, v.Reason, v.Line, v.Rule = false, dialect.Unseen, 0, ""
				r.result.Incomplete = true
			}
			if s.sight != lastSight || isFlip(last[i], v) {
				flips = append(flips, Flip{s.at, v, s.sight, m})
			}
			last[i] = &v
		}
		lastSight = s.sight
		if s.Kind == File {
			unasked = r.setApart(unasked, site, sent, last[0].Allowed)
		}
		if flips == nil {
			return nil
		}
		return r.Flips(flips)
	})
}

// isFlip is also true of a block that outlasts an outage, since it has a new cause.
func isFlip(last *verdict.Verdict, now verdict.Verdict) bool {
	return last == nil || last.Allowed != now.Allowed || last.Reason == dialect.Unreachable && now.Answered()
}

// setApart notes the crawlers whose verdict is not the one that is listed, and returns the rest.
func (r *reader) setApart(others []crawlers.Crawler, site verdict.Site, sent string, listed bool) []crawlers.Crawler {
	return slices.DeleteFunc(others, func(m crawlers.Crawler) bool {
		allowed := site.Judge(m).Verdict(r.Page, sent).Allowed
		// That a few crawlers ignore the * group is true of every file, and so no news.
		if allowed == listed || allowed && m.Agent.NamedOnly {
			return false
		}
		r.result.Differing = append(r.result.Differing, m.Label)
		return true
	})
}
