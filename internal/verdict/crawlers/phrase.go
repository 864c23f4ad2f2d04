package crawlers

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/robots/robots/internal/engine/catalogue"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/output/words"
)

// ByProminence returns labels with the best known first, and then Unnamed.
func ByProminence(labels []string) []string {
	var ranked, unnamed, rest []string
	rank := func(label string) int { return catalogue.InUse().Lookup(label).Rank }
	for _, label := range labels {
		switch e := catalogue.InUse().Lookup(label); {
		case e != nil && e.Rank > 0:
			ranked = append(ranked, label)
		case label == dialect.Everyone:
			unnamed = append(unnamed, label)
		default:
			rest = append(rest, label)
		}
	}
	slices.SortStableFunc(ranked, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	return slices.Concat(ranked, unnamed, rest)
}

// Phrase names crawlers in a few words, as in "Googlebot and 11 others".
func Phrase(labels []string) string {
	labels = ByProminence(labels)
	switch len(labels) {
	case 0:
		return "no crawler"
	case 1:
		return Spoken(labels[0])
	case 2:
		return Spoken(labels[0]) + " and " + Spoken(labels[1])
	}
	return Spoken(labels[0]) + " and " + words.Count(len(labels)-1, "other")
}

// Spoken returns a label as a sentence would have it.
func Spoken(label string) string {
	if label == dialect.Everyone {
		return "any unnamed crawler"
	}
	if IsClass(label) {
		return "the crawler named " + label
	}
	return label
}

// Alike parts the crawlers for people. Those of a class that would get the same words stand
// together, the best known first, so that a larger catalogue does not make the output longer.
func (s Selection) Alike(members []Crawler, key func(Crawler) string) [][]Crawler {
	byName := map[string]bool{}
	for _, name := range s.Names {
		byName[Named(name).Key()] = !IsClass(name)
	}
	cohorts := FoldBy(members, func(m Crawler) string {
		if byName[m.Key()] || m.Label == dialect.Everyone {
			return fmt.Sprint(m.Key(), " ", m.Agent.Dialect)
		}
		return fmt.Sprint(key(m), m.IgnoresRobotsTxt(), m.IgnoresCrawlDelay(), m.Agent.NamedOnly)
	})
	for _, alike := range cohorts {
		lead := slices.Index(Labels(alike), ByProminence(Labels(alike))[0])
		alike[0], alike[lead] = alike[lead], alike[0]
	}
	return cohorts
}

// Heading names crawlers that stand together, or gives the label of one that stands alone.
func Heading(alike []Crawler) string {
	if len(alike) == 1 {
		return alike[0].Label
	}
	return Phrase(Labels(alike))
}
