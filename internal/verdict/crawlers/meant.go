package crawlers

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots/internal/engine/catalogue"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/output/words"
)

// NearMiss returns an error for a name that seems meant for a known crawler or a class. Where the
// answer is a gate, such a name would let through all that concerns the crawler meant.
// A name with a version, as in a User-Agent header, is taken at its word.
func NearMiss(name string) error {
	if strings.Contains(name, "/") || Several(name) != nil { // a list has an error of its own
		return nil
	}
	doubt := Mistaken(name)
	if err := MistypedClass(name); err != nil {
		doubt = err.Error()
	}
	if doubt == "" {
		return nil
	}
	return fmt.Errorf("%s (for a crawler that really has this name, add a version, as in %q)",
		doubt, words.Shorten(strings.TrimSpace(name), 80)+"/1")
}

// Mistaken says so if a name is no known crawler's but seems meant for one, and otherwise returns "".
func Mistaken(name string) string {
	m := Named(name)
	if m.Entry != nil || m.IsToken() || m.Label == dialect.Everyone || IsClass(name) {
		return ""
	}
	meant := branded(m.Label)
	if e := Respelt(m.Label); e != nil {
		meant = []string{e.Name}
	} else if e := catalogue.InUse().Lookup(dialect.RFC9309.Token(m.Label)); e != nil && !e.ControlOnly {
		meant = []string{e.Name}
	}
	if meant == nil {
		return ""
	}
	return "no known crawler is called " + m.Label + ": you may mean " + words.List(meant, 3)
}

// branded returns the crawlers of the company or product that has this name, the best known first.
func branded(name string) []string {
	const shortest = 4
	name = syntax.Fold(name)
	if len(name) < shortest || catalogue.IsBrowser(name) {
		return nil
	}
	skeleton := Skeleton(name)
	keep := func(e *catalogue.Entry) bool { return e.Operator != "" && Skeleton(e.Operator) == skeleton }
	if catalogue.InUse().Find(keep) == nil {
		product := catalogue.InUse().Find(func(e *catalogue.Entry) bool {
			n := len(name)
			return len(e.Name) > n && syntax.EqualFold(e.Name[:n], name) && isBrandEnding(syntax.Fold(e.Name[n:]))
		})
		if product == nil || product.Operator == "" {
			return nil
		}
		// Whoever bans an assistant does not mean its maker's search engine.
		keep = func(e *catalogue.Entry) bool { return e.Operator == product.Operator && isForAI(e) == isForAI(product) }
	}
	return ByProminence(Labels(Where(func(e *catalogue.Entry) bool { return !e.Retired && keep(e) })))
}

func isBrandEnding(s string) bool { return s == "bot" || s == "spider" || s[0] == '-' }

func isForAI(e *catalogue.Entry) bool {
	return e.Class.Purpose() == dialect.Training || e.Class.Purpose() == dialect.Input
}

// Several returns an error for a list of names, which would be taken for one unknown crawler.
func Several(name string) error {
	if !strings.ContainsAny(name, " ,;") || catalogue.InUse().Lookup(strings.TrimSpace(name)) != nil {
		return nil
	}
	names := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(" ,;", r) })
	known := 0
	for _, one := range names {
		if IsClass(one) || catalogue.InUse().Lookup(one) != nil {
			known++
		}
	}
	// A header may hold commas too, but not without a version or a comment.
	listed := known > 0 && strings.Contains(name, ",") && !strings.ContainsAny(name, "/(")
	if len(names) > 1 && (known == len(names) || listed) {
		return errors.New("it looks like several crawlers: give each on its own")
	}
	return nil
}

// MistypedClass returns an error if name seems meant for a class, but would be
// taken for the name of an unknown crawler.
func MistypedClass(name string) error {
	name = strings.TrimSpace(name)
	classes, folded := ClassNames(), syntax.Fold(name)
	if slices.Contains(classes, folded) || strings.Contains(name, "/") || Named(name).Entry != nil {
		return nil
	}
	for edits := 1; edits <= 2; edits++ {
		for _, class := range classes {
			// One letter away from a short word, a capital suggests a real name.
			if short := len(class) <= 4; WithinEdits(folded, class, edits) && (!short || edits == 1 && name == folded) {
				return fmt.Errorf("no such class: did you mean %s?", class)
			}
		}
	}
	if folded == "ai" || strings.HasPrefix(name, "ai-") {
		return fmt.Errorf("no such class: want one of %s", strings.Join(classes, ", "))
	}
	return nil
}
