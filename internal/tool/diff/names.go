package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/robots/robots/internal/engine/catalogue"
	"github.com/robots/robots/internal/engine/prove"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/harm"
)

const bytesPerLabel = 16

// names lists some crawlers. It is shared by all the changes that befall the same cohorts.
type names struct {
	labels   []string
	audience harm.Audience
	// searcher is the label of a crawler of that audience, unless it is harm.Others.
	searcher string
	// rank is the searcher's in the catalogue if it is a leading one, and otherwise 0.
	rank   int
	spoken string // made when first needed
}

func namesOf(alike kinds) *names {
	n := &names{labels: alike.labels(nil)}
	for _, kind := range alike {
		for _, m := range kind {
			one := names{audience: harm.AudienceOf(m), searcher: m.Label}
			if one.audience == harm.Leading {
				one.rank = m.Entry.Rank
			}
			n.takeForemost(&one)
		}
	}
	return n
}

// join returns n, which may be nil, with the cohort's names added. The first to add to a list writes on
// at its end, so that thousands of cohorts with one change do not each copy those before.
func (c *cohort) join(n *names, b *prove.Budget) *names {
	if n == nil {
		return c.names
	}
	if c.joined[n] == nil {
		joined := &names{labels: append(n.labels, c.names.labels...)}
		if len(joined.labels) > cap(n.labels) {
			b.Keep(bytesPerLabel * cap(joined.labels))
		}
		joined.takeForemost(n)
		joined.takeForemost(c.names)
		n.labels, c.joined[n] = slices.Clip(n.labels), joined
	}
	return c.joined[n]
}

// takeForemost takes over the other's search crawler, if that one matters more.
func (n *names) takeForemost(other *names) {
	if foremostFirst(other, n) < 0 {
		n.audience, n.searcher, n.rank = other.audience, other.searcher, other.rank
	}
}

func foremostFirst(a, b *names) int { return cmp.Or(int(b.audience-a.audience), a.rank-b.rank) }

// union names each crawler of the lists once.
func union(lists []*names) *names {
	all, seen, taken := new(names), map[string]bool{}, map[*names]bool{}
	for _, n := range lists {
		if taken[n] {
			continue
		}
		taken[n] = true
		all.takeForemost(n)
		for _, label := range n.labels {
			if !seen[label] {
				seen[label], all.labels = true, append(all.labels, label)
			}
		}
	}
	return all
}

// phrase names the crawlers in a few words, and lets no search crawler hide among the "others".
// Nor an advertising crawler that no one would look for there, since it ignores the * group.
func (n *names) phrase() string {
	if n.spoken != "" {
		return n.spoken
	}
	n.spoken = crawlers.Phrase(n.labels)
	if len(n.labels) <= 2 {
		return n.spoken
	}
	labels := crawlers.ByProminence(n.labels)
	var hidden []string
	if harm.AudienceOf(crawlers.Named(labels[0])) < n.audience {
		hidden = append(hidden, "the search crawler "+n.searcher)
	}
	if at := slices.IndexFunc(labels, isNamedAdvertiser); at > 0 {
		hidden = append(hidden, "the advertising crawler "+labels[at])
	}
	if hidden != nil {
		n.spoken += " (among them " + strings.Join(hidden, " and ") + ")"
	}
	return n.spoken
}

func isNamedAdvertiser(label string) bool {
	e := catalogue.InUse().Lookup(label)
	return e != nil && e.Class == catalogue.Ads && e.NamedOnly
}
