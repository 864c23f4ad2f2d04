package lint

import (
	"slices"

	"github.com/robots/robots/internal/engine/catalogue"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/harm"
)

// readers are the crawlers that obey a group. A mistake in it matters as much as they do.
type readers struct {
	who harm.Audience
	// first is nil if none of those in question obeys it.
	first *crawlers.Crawler
}

func (s *subject) findReaders() map[dialect.Range]readers {
	found := map[dialect.Range]readers{}
	for _, cohort := range s.cohorts {
		who := harm.AudienceOf(cohort...)
		for _, agentLine := range s.file.Choose(cohort[0]).AgentLines {
			// A dialect of its own may divide the groups otherwise.
			group := s.groupAt(int(agentLine.Line))
			r := found[group]
			if r.first == nil || who > r.who {
				found[group] = readers{who, &cohort[0]}
			}
		}
	}
	return found
}

// groupAt returns the group that line n stands in, or the zero Range.
func (s *subject) groupAt(n int) dialect.Range {
	after, _ := slices.BinarySearchFunc(s.view.AgentLines, n+1,
		func(a dialect.AgentLine, n int) int { return int(a.Line) - n })
	if after == 0 {
		return dialect.Range{}
	}
	return s.view.AgentLines[after-1].Group
}

// readersAt takes a line that is in no group, or is for all of them, to concern everyone.
func (s *subject) readersAt(n int) readers {
	if group := s.groupAt(n); group.First > 0 && n <= len(s.doc.Lines) && s.doc.Line(n).Field != syntax.Sitemap {
		return s.readers()[group]
	}
	return readers{who: harm.Leading}
}

// hasOwnGroup reports whether m obeys a group other than the * group.
func (s *subject) hasOwnGroup(m crawlers.Crawler) bool {
	name := s.file.Choose(m).Name
	return name != "" && name != dialect.Everyone
}

// those returns a new slice of the members that pass a test.
func those(members []crawlers.Crawler, test func(crawlers.Crawler) bool) (passed []crawlers.Crawler) {
	for _, m := range members {
		if test(m) {
			passed = append(passed, m)
		}
	}
	return passed
}

// leadingSearchers returns those whose loss no site would choose lightly or, if none of them
// is in question, the rest.
func (s *subject) leadingSearchers() []crawlers.Crawler {
	most := harm.AudienceOf(s.searchers...)
	return those(s.searchers, func(m crawlers.Crawler) bool { return harm.AudienceOf(m) == most })
}

// matters reports whether an owner would want to be told that the crawler does not read a group
// that was meant for it. Most odd names come from old lists of bad bots, which obey nothing anyway.
func matters(e *catalogue.Entry) bool {
	return e != nil && !e.Retired &&
		(!e.Unconfirmed || e.Rank > 0 || e.Class.Purpose() != "" || e.Class == catalogue.SEO)
}

// isProminent is stricter than matters: the crawler is much named, or its operator vouches for the name.
func isProminent(e *catalogue.Entry) bool {
	return e != nil && !e.Retired && (!e.Unconfirmed || e.Rank > 0)
}

func hasProminentSearcher(members []crawlers.Crawler) bool {
	return slices.ContainsFunc(members, func(m crawlers.Crawler) bool {
		return harm.AudienceOf(m) >= harm.Search && isProminent(m.Entry)
	})
}

// allRetired reports whether none of the crawlers still comes. A name that a leading engine falls back on, as bingbot
// does on msnbot, is its old one.
func allRetired(members []crawlers.Crawler) bool {
	return !slices.ContainsFunc(members, func(m crawlers.Crawler) bool {
		heir := func(e *catalogue.Entry) bool { return e.Leading && containsName(e.Fallbacks, m.Entry.Name) }
		return m.Entry == nil || !m.Entry.Retired && catalogue.InUse().Find(heir) == nil
	})
}
