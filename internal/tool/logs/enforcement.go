package logs

import (
	"context"
	"regexp"
	"slices"

	"github.com/robots/robots/internal/engine/catalogue"
	"github.com/robots/robots/internal/tool/enforce"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/source"
)

// A Remedy is how the enforce command would refuse the crawlers that were served blocked URLs.
type Remedy struct {
	// Stopped are those crawlers. Among them, Added are not refused by default, and must be named.
	Stopped, Added []string
}

// mostNames keeps a command short enough to be read before it is run.
const mostNames = 5

// isRefusable reports whether it is safe to suggest refusing a client. A payment's webhook, a monitor and
// the site's own jobs all have names, and use the very URLs that files block.
func (a *analysis) isRefusable(t *tally) bool {
	name, saysCrawler := t.member.Label, catalogue.SaysCrawler(t.member.Label)
	mayServeSite := t.Class == "" || t.Class == catalogue.Misc || t.Class == catalogue.Preview
	if mayServeSite && (t.posted || catalogue.IsService(name) || catalogue.IsLibrary(name) && !saysCrawler) {
		return false
	}
	// A fetcher that acts for a person is no crawler to shut out unasked.
	actsForPerson := t.IgnoresRobotsTxt && t.Class != catalogue.AITraining && t.Class != catalogue.AISearch
	if actsForPerson || t.isImpostor() || enforce.BringsVisitors(t.member) {
		return false
	}
	return t.member.Entry != nil || saysCrawler || a.crawlers.addressed[t.member.Key()]
}

// isNameable reports whether a crawler's name may be put after --agent.
func (t *tally) isNameable() bool {
	// One forged request must not cost a site its place in an AI search engine.
	if t.Class == catalogue.AISearch && !t.confirmed {
		return false
	}
	isTaken := crawlers.Selection{Names: []string{t.Agent}}.CheckStrictly() == nil
	return isTaken && plainName.MatchString(t.Agent) && !crawlers.IsClass(t.Agent)
}

// remedy asks enforce itself whom it would refuse, so that the advice promises no more than the command does.
func (a *analysis) remedy(tallies []*tally) Remedy {
	served := slices.DeleteFunc(slices.Clone(tallies), func(t *tally) bool {
		return t.Served == 0 || !t.stoppable || !a.isRefusable(t)
	})
	if len(served) == 0 {
		return Remedy{}
	}
	slices.SortStableFunc(served, func(a, b *tally) int { return b.Served - a.Served })
	byDefault := a.refusedWith(nil)
	var names []string
	for _, t := range served {
		if !byDefault[t.member.Key()] && t.isNameable() {
			names = append(names, t.Agent)
		}
	}
	byName := a.refusedWith(names)
	var r Remedy
	for _, t := range served {
		switch key := t.member.Key(); {
		case byDefault[key]:
			r.Stopped = append(r.Stopped, t.Agent)
		case byName[key] && len(r.Added) < mostNames:
			r.Stopped, r.Added = append(r.Stopped, t.Agent), append(r.Added, t.Agent)
		}
	}
	return r
}

// refusedWith has the keys of those whom enforce refuses with these names beside its default: none, if it fails.
func (a *analysis) refusedWith(names []string) map[string]bool {
	current := a.history.current()
	refused, _ := enforce.Refused(context.Background(), enforce.Request{
		Source: &source.Source{Name: current.Name, Doc: current.File().Doc}, Server: "nginx",
		Crawlers: crawlers.Selection{Names: append([]string{crawlers.All}, names...)},
	})
	keys := map[string]bool{}
	for _, m := range refused {
		keys[m.Key()] = true
	}
	return keys
}

// A name comes from a client's header, so only one that no shell or flag could misread goes into a command.
var plainName = regexp.MustCompile(`^[A-Za-z0-9][\w .!+-]*$`)
