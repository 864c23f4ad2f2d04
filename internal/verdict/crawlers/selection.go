package crawlers

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots/internal/engine/catalogue"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/prove"
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/output/words"
)

// A Selection is whom a question is about, as a user says it.
type Selection struct {
	// Names are names, User-Agent headers and classes. None means Unnamed.
	Names []string
	// Dialects, if any, take the place of each crawler's own.
	Dialects []dialect.Dialect
}

// Or returns the selection with these names, if it has none.
func (s Selection) Or(names ...string) Selection {
	if len(s.Names) == 0 {
		s.Names = names
	}
	return s
}

// Reading returns the one dialect to use where there is no crawler to ask.
func (s Selection) Reading() dialect.Dialect {
	if len(s.Dialects) > 0 {
		return s.Dialects[0]
	}
	return dialect.RFC9309
}

// Check returns the error that Resolve would.
func (s Selection) Check() error {
	if slices.ContainsFunc(s.Names, func(name string) bool { return Named(name).Label == "" }) {
		return errors.New("an agent needs a name, such as Googlebot, or a class, such as search")
	}
	// Where names match in part, "Foo Bar" is a crawler of its own, and Overlapping may have named it.
	if slices.ContainsFunc(s.Dialects, func(d dialect.Dialect) bool { return d.Traits().PartialNames }) {
		return nil
	}
	for _, name := range s.Names {
		if err := Several(name); err != nil {
			return fmt.Errorf("%q: %w", words.Shorten(name, 80), err)
		}
	}
	return nil
}

// CheckStrictly is Check for a question whose answer is a gate: it also refuses a NearMiss.
func (s Selection) CheckStrictly() error {
	if err := s.Check(); err != nil {
		return err
	}
	for _, name := range s.Names {
		if err := NearMiss(name); err != nil {
			return fmt.Errorf("%q: %w", words.Shorten(name, 80), err)
		}
	}
	return nil
}

// Resolve returns the selected crawlers in order, once for each of the dialects.
// Given files, the class All is their Everyone; without, it is the catalogue.
func (s Selection) Resolve(files ...*File) ([]Crawler, error) {
	if len(s.Names) == 1 && IsAll(s.Names[0]) && len(files) > 0 {
		return InDialects(s.everyone(files), s.Dialects...), nil
	}
	var members []Crawler
	seen := map[string]bool{} // a class can have thousands of members, and be given thousands of times
	for _, name := range s.Or(dialect.Everyone).Names {
		folded := syntax.Fold(strings.TrimSpace(name))
		if seen[folded] {
			continue
		}
		seen[folded] = true
		switch {
		case IsAll(name) && len(files) > 0:
			members = append(members, s.everyone(files)...)
		case IsClass(name):
			members = append(members, Class(name)...)
		default:
			members = append(members, Named(name))
		}
	}
	return InDialects(Distinct(members), s.Dialects...), s.Check()
}

// Everyone returns a crawler for each way to be addressed by the files: Unnamed,
// the catalogue, and each name that the default or one of the dialects finds. Those
// are not always what the author meant: to Google's parser, "MJ12bot" names MJ.
//
// Between two files, a dialect with partial names also needs Overlapping.
func Everyone(dialects []dialect.Dialect, files ...*File) []Crawler {
	var named []Crawler
	for _, d := range slices.Compact(append([]dialect.Dialect{dialect.RFC9309}, dialects...)) {
		for _, f := range files {
			for _, name := range f.View(d).Names() {
				if e := catalogue.InUse().Lookup(name); e == nil || e.Retired {
					named = append(named, Named(name))
				}
			}
		}
	}
	named = slices.DeleteFunc(Distinct(named), func(m Crawler) bool {
		e := catalogue.InUse().Lookup(m.Label)
		return m.IsToken() || m.Label == dialect.Everyone || e != nil && !e.Retired
	})
	members := append(make([]Crawler, 0, 1+len(catalogue.InUse().All())+len(named)), Unnamed)
	return append(appendWhere(members, func(e *catalogue.Entry) bool { return !e.Retired }), named...)
}

// Overlapping returns the crawlers that Everyone lacks where names match in part:
// under 1994, swapping the groups of Foo and Bar changes nothing but for "Foo Bar".
// It reports false if the budget ran out first.
func Overlapping(d dialect.Dialect, old, new *File, known []Crawler, budget *prove.Budget) ([]Crawler, bool) {
	before, after := old.View(d), new.View(d)
	if !d.Traits().PartialNames || before.SameNames(after) {
		return nil, true
	}
	const costTryAgentLine = 150
	cost := costTryAgentLine * (1 + len(before.AgentLines) + len(after.AgentLines))
	seen := map[string]bool{}
	isNew := func(m Crawler) bool {
		key := old.Key(m.In(d)) + new.Key(m.In(d))
		found := !seen[key]
		seen[key] = true
		return found
	}
	for _, m := range known {
		isNew(m)
	}
	var more []Crawler
	for name := range d.Overlapping(slices.Concat(before.Names(), after.Names())) {
		if !budget.Spend(cost) {
			return more, false
		}
		if m := Named(name); m.Label == name && isNew(m) {
			more = append(more, m.In(d))
		}
	}
	return more, true
}
