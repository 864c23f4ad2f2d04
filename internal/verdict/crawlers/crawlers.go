// Package crawlers turns what users call crawlers (names, headers, classes)
// into agents, and folds those that read a file alike.
package crawlers

import (
	"slices"
	"strings"

	"github.com/robots/robots/internal/engine/catalogue"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/syntax"
)

// All is the class of every crawler.
const All = "all"

// A Crawler is one that a question is about.
type Crawler struct {
	// Label is the name to print: dialect.Everyone for a crawler that no file names.
	Label string
	Agent dialect.Agent
	// Entry is nil for a name that is not in the catalogue.
	Entry *catalogue.Entry
}

// Unnamed stands for every crawler that no file names.
var Unnamed = Crawler{Label: dialect.Everyone}

// Token reads the group of dialect.TrainingToken. It is no crawler, so it is in no class and not among Everyone.
var Token = Crawler{Label: dialect.TrainingToken, Agent: dialect.Agent{Name: dialect.TrainingToken, NamedOnly: true}}

// IsToken reports whether m is Token.
func (m Crawler) IsToken() bool { return m.Label == Token.Label }

// Class returns the crawler's class, or "" if it is not catalogued.
func (m Crawler) Class() catalogue.Class {
	if m.Entry == nil {
		return ""
	}
	return m.Entry.Class
}

// IgnoresRobotsTxt reports whether the crawler is known not to be bound by the file.
func (m Crawler) IgnoresRobotsTxt() bool { return m.Entry != nil && m.Entry.IgnoresRobotsTxt }

// IgnoresCrawlDelay reports whether the crawler is known not to obey that line.
func (m Crawler) IgnoresCrawlDelay() bool { return m.Entry != nil && m.Entry.IgnoresCrawlDelay }

// In returns the crawler as it would be if it read in dialect d.
func (m Crawler) In(d dialect.Dialect) Crawler {
	m.Agent.Dialect = d
	return m
}

// Key is equal for two spellings of one crawler's name.
func (m Crawler) Key() string { return syntax.Fold(m.Label) }

// Of returns a catalogued crawler.
func Of(e *catalogue.Entry) Crawler { return Crawler{Label: e.Name, Agent: e.Agent(), Entry: e} }

// Named returns the crawler of a name or a whole User-Agent header. It never
// takes a name for a class.
func Named(name string) Crawler {
	name = strings.TrimSpace(name)
	if name == dialect.Everyone {
		return Unnamed
	} else if dialect.IsTrainingToken(name) {
		return Token
	}
	agent, entry := catalogue.InUse().Read(name)
	if !syntax.EqualFold(name, agent.Name) {
		name = agent.Name
	}
	return Crawler{Label: name, Agent: agent, Entry: entry}
}

// Class returns the live crawlers of a class, or nil if name is no class.
func Class(name string) []Crawler {
	if !IsClass(name) {
		return nil
	}
	class := catalogue.Class(syntax.Fold(strings.TrimSpace(name)))
	return Where(func(e *catalogue.Entry) bool { return !e.Retired && (class == All || e.Class == class) })
}

// Where returns the catalogued crawlers that pass a test.
func Where(test func(*catalogue.Entry) bool) []Crawler {
	return appendWhere(nil, test)
}

func appendWhere(found []Crawler, test func(*catalogue.Entry) bool) []Crawler {
	for _, e := range catalogue.InUse().All() {
		if test(e) {
			found = append(found, Of(e))
		}
	}
	return found
}

// ClassNames returns All and the classes of the catalogue.
func ClassNames() []string {
	names := []string{All}
	for _, class := range catalogue.Classes {
		names = append(names, string(class))
	}
	return names
}

// IsClass reports whether a user's word stands for a class.
func IsClass(name string) bool {
	return IsAll(name) || slices.Contains(catalogue.Classes, catalogue.Class(syntax.Fold(strings.TrimSpace(name))))
}

// IsAll reports whether a user's word stands for every crawler.
func IsAll(name string) bool { return syntax.EqualFold(strings.TrimSpace(name), All) }

// InDialects returns each crawler as it would be in each of the dialects or, given
// none, as it is.
func InDialects(members []Crawler, dialects ...dialect.Dialect) []Crawler {
	if len(dialects) == 0 {
		return members
	}
	changed := make([]Crawler, 0, len(members)*len(dialects))
	for _, m := range members {
		for _, d := range dialects {
			changed = append(changed, m.In(d))
		}
	}
	return changed
}

// Distinct keeps the first of each name, in place.
func Distinct(members []Crawler) []Crawler {
	seen := make(map[string]bool, len(members))
	return slices.DeleteFunc(members, func(m Crawler) bool {
		key := m.Key()
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}

// Labels returns the crawlers' labels.
func Labels(members []Crawler) []string {
	labels := make([]string, len(members))
	for i, m := range members {
		labels[i] = m.Label
	}
	return labels
}
