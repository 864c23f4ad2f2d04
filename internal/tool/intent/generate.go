package intent

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/prove"
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/output/field"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/harm"
	"github.com/robots/robots/internal/verdict/source"
)

// A Request says what to generate. With only an Intent or a Recipe, that is a new
// file for today's crawlers.
type Request struct {
	Intent *Intent
	// Recipe adds to Intent.
	Recipe Recipe
	// Into is a file to change, in place of starting afresh.
	Into *source.Source
	// Dialects, if set, has the one in which every crawler is taken to read.
	Dialects []dialect.Dialect
	// Site has the site's files, to list where a dialect without Allow has no other way.
	Site fs.FS
}

// A Generated is a robots.txt, and what its owner should know of it.
type Generated struct {
	Text string `json:"robots"`
	// Notes are the Effects in words.
	Notes   []string `json:"notes"`
	Effects Effects  `json:"-"`
}

// Generate returns a robots.txt that is proved to meet the request, and to leave
// every other verdict as it was: allowed, in a new file. A note names any crawler
// for which the format itself forbids that. The first notes say what is lost from search.
func Generate(ctx context.Context, r Request) (Generated, error) {
	recipe, err := r.Recipe.read()
	if err == nil && r.Intent != nil {
		err = r.Intent.CheckNames()
	}
	if err != nil {
		return Generated{}, err
	}
	old, err := documentToChange(r.Into)
	if err != nil {
		return Generated{}, err
	}
	g := &generator{recipe: recipe, old: crawlers.Open(old), dialects: r.Dialects, budget: prove.NewBudget(ctx)}
	if g.in, err = recipe.intent(ctx, r.Intent, g.old, g.dialects); err != nil {
		return Generated{}, err
	}
	g.oldPolicies = crawlers.NewCompiler(g.old)
	g.admitted = g.admit()
	if r.Site != nil {
		if len(r.Dialects) == 0 || r.Dialects[0].Traits().Allow {
			return Generated{}, field.Errorf("%v is only for %v 1994: other dialects can say Allow", field.Name("site"),
				field.Name("dialect"))
		}
		if g.in, g.effects.ListedFiles, err = listed(g.in, r.Site, r.Dialects[0], g.budget); err != nil {
			return Generated{}, err
		}
	}
	g.bans = g.in.bans()
	doc, err := g.write(keepWrittenNames)
	if err != nil && !g.budget.Spent() && slices.ContainsFunc(g.readers, func(r *reader) bool { return r.kept }) {
		doc, err = g.write(keepNoNames)
	}
	class, withExceptions := recipe.blocksTrainers()
	if err == nil && class && !withExceptions && g.in.Usage[dialect.Training] == "" {
		// The token's group is all that states the refusal, and a signal that still said yes would contradict it.
		doc = restated(doc, stances{dialect.Training: dialect.Refused})
	}
	if err == nil && len(g.in.Usage) > 0 {
		doc, err = g.stateUsage(doc)
	}
	if err == nil {
		err = g.findEffects(crawlers.Open(doc))
	}
	if err != nil {
		return Generated{}, err
	}
	return Generated{doc.Text, g.effects.notes(recipe, g.in), g.effects}, nil
}

// documentToChange refuses a file whose rules would be lost. Nil is an empty file.
func documentToChange(src *source.Source) (*syntax.Document, error) {
	if src == nil {
		return syntax.Scan(""), nil
	}
	if err := src.Unread(); err != nil {
		return nil, err
	}
	switch doc, unseen := src.Doc, src.Record.Unseen(); {
	case unseen != nil:
		return nil, fmt.Errorf("%s was not read (%s), so the result would lose its rules: use a saved copy",
			src.Name, unseen.Problem)
	case doc.Truncated || len(doc.Text) > syntax.MaxSize:
		return nil, fmt.Errorf("the file to change is over the limit of %d KiB", syntax.MaxSize>>10)
	case doc.Foreign() != "":
		return nil, fmt.Errorf("the file to change is %s, not a robots.txt", doc.Foreign())
	}
	return src.Doc, nil
}

var errResultTooLarge = fmt.Errorf("the result would be over the limit of %d KiB", syntax.MaxSize>>10)

type generator struct {
	in     *Intent
	recipe Recipe
	// admitted has the keys of the crawlers whose ban, if they have one, is to be lifted.
	admitted map[string]bool
	bans     []bool
	old      *crawlers.File
	dialects []dialect.Dialect
	budget   *prove.Budget
	// readers starts with the unnamed crawler. Those in moved get a new group.
	readers, moved []*reader
	solved         map[string][]rule
	oldPolicies    *crawlers.Compiler
	effects        Effects
}

// write first edits the groups whose crawlers all want the same. Whoever is then
// still wrong, or newly so, moves to a new group, until no one is.
func (g *generator) write(keep namesKept) (*syntax.Document, error) {
	readers, err := g.readersOf(keep, g.old)
	if err != nil {
		return nil, err
	}
	g.readers, g.moved, g.solved = readers, nil, map[string][]rule{}
	edited, err := g.editInPlace()
	if err != nil {
		return nil, err
	}
	unnamed := g.readers[0]
	if unnamed.agentLinesIn(g.old) == nil && (g.old.Doc.Text == "" || g.in.CrawlDelay != "" || len(g.in.Usage) > 0) {
		g.moved = append(g.moved, unnamed)
	}
	for base := crawlers.Open(edited); ; {
		doc, err := g.withNewGroups(base)
		if err != nil {
			return nil, err
		}
		file := crawlers.Open(doc)
		wrong, err := g.wrongIn(g.readers, file, g.keepsExtras)
		if err != nil {
			return nil, err
		} else if wrong == nil {
			return g.finish(doc)
		}
		if !g.move(wrong, file) {
			return nil, g.stuck(wrong)
		}
	}
}

// move reports whether any of the wrong readers had yet to get a new group. One
// that follows another waits to see whether that one's group will do, unless the owner will look
// for its name: bingbot's place in search should not hang on a line for msnbot.
func (g *generator) move(wrong []*reader, file *crawlers.File) bool {
	moved := map[*reader]bool{}
	for _, r := range g.moved {
		moved[r] = true
	}
	wrong = slices.DeleteFunc(slices.Clone(wrong), func(r *reader) bool { return moved[r] })
	typed := map[string]bool{}
	for _, name := range slices.Concat(g.recipe.Only, g.recipe.Except) {
		typed[crawlers.Named(name).Key()] = true
	}
	for _, r := range wrong {
		sought := r.singledOut || typed[r.Key()] || harm.AudienceOf(r.Crawler) == harm.Leading
		follows := func(leader *reader) bool { return !g.budget.Spend(prove.CostVisit) || r.follows(leader) }
		if sought || r.agentLinesIn(file) != nil || !slices.ContainsFunc(wrong, follows) {
			g.moved = append(g.moved, r)
		}
	}
	return len(wrong) > 0
}

func (g *generator) stuck(wrong []*reader) error {
	var blamed *Expectation
	if expect := wrong[0].expect; len(expect) > 0 {
		blamed = expect[len(expect)-1]
	}
	return field.Errorf("%v cannot be expressed: no group was found that is right for %s "+
		"and leaves crawlers of like names alone. A User-agent line also addresses "+
		"the crawler named by its first word, so ask the same of both",
		blamed.describe(), crawlers.Phrase(labelsOf(wrong, anyReader)))
}

// finish adds the lines that are no rules, and proves the text as it will stand.
func (g *generator) finish(doc *syntax.Document) (*syntax.Document, error) {
	before := crawlers.Open(doc)
	if g.in.CrawlDelay != "" {
		doc = g.withDelay(doc)
	}
	doc = withSitewide(doc, g.in)
	switch {
	case g.in.CrawlDelay != "":
		return doc, g.verify(doc, func(r *reader, file *crawlers.File) bool { return g.hasDelay(r, before, file) })
	case doc.Text != before.Doc.Text || len(doc.Text) > syntax.MaxSize:
		return doc, g.verify(doc, g.keepsExtras)
	}
	return doc, nil
}

// verify refuses a text that is too large, or wrong for any reader.
func (g *generator) verify(doc *syntax.Document, extrasRight func(*reader, *crawlers.File) bool) error {
	if len(doc.Text) > syntax.MaxSize {
		return errResultTooLarge
	}
	wrong, err := g.wrongIn(g.readers, crawlers.Open(doc), extrasRight)
	if wrong != nil {
		return g.stuck(wrong)
	}
	return err
}

func (g *generator) keepsExtras(r *reader, file *crawlers.File) bool {
	if slices.Equal(g.startingExtras(r), extrasOf(file, r.Crawler)) {
		return true
	}
	// A line for "Acme Bot" cannot help addressing Acme, to whom a delay is nothing if it may fetch nothing.
	return !r.singledOut && r.agentLinesIn(g.old) != nil &&
		prove.AccessOf(g.oldPolicies.Policy(r.Crawler, g.budget)) == prove.Blocked
}

// wrongIn is the proof: it returns the readers for whom the file misses the goal.
func (g *generator) wrongIn(
	readers []*reader, file *crawlers.File, extrasRight func(*reader, *crawlers.File) bool,
) ([]*reader, error) {
	var wrong []*reader
	verdicts, extras := map[string]bool{}, map[string]bool{}
	for _, r := range readers {
		oldKey := g.old.Key(r.Crawler)
		key := oldKey + file.Key(r.Crawler) + r.wants
		if _, known := verdicts[key]; !known {
			old, policy := g.startingPolicy(r), file.PaidPolicy(r.Crawler, g.budget)
			if g.budget.Spent() {
				return nil, prove.ErrUndecided
			}
			path, err := newGoal(r.expect, old, g.budget).miss(policy)
			if err != nil {
				return nil, err
			}
			verdicts[key] = path == ""
		}
		extrasKey := fmt.Sprint(g.old.ExtrasKey(r.Crawler), file.ExtrasKey(r.Crawler), key, r.IgnoresCrawlDelay())
		if _, known := extras[extrasKey]; !known {
			if !g.budget.Spend(prove.CostCopyLine * (g.old.LinesRead(r.Crawler) + file.LinesRead(r.Crawler))) {
				return nil, prove.ErrUndecided
			}
			extras[extrasKey] = extrasRight(r, file)
		}
		if !verdicts[key] || !extras[extrasKey] {
			wrong = append(wrong, r)
		}
	}
	return wrong, nil
}

// rulesFor returns rules that meet r's goal: if it can, ones that also suit
// those who have the same goal in other dialects, so that they can share a group.
func (g *generator) rulesFor(r *reader) ([]rule, error) {
	own := r.Agent.Dialect
	key := r.problem + " " + own.String()
	if rules, known := g.solved[key]; known {
		return rules, nil
	}
	dialects := []dialect.Dialect{own}
	g.budget.Spend(costReader * len(g.readers))
	for _, other := range g.readers {
		if d := other.Agent.Dialect; other.problem == r.problem && !slices.Contains(dialects, d) {
			if _, settled := g.solved[r.problem+" "+d.String()]; !settled {
				dialects = append(dialects, d)
			}
		}
	}
	old := g.startingRules(r)
	rules, err := solve(old, r.expect, dialects, g.budget)
	if err != nil && len(dialects) > 1 {
		dialects = dialects[:1]
		rules, err = solve(old, r.expect, dialects, g.budget)
	}
	if errors.Is(err, prove.ErrUndecided) && len(old) > 0 {
		err = fmt.Errorf("%w; nothing was written: edit the file by hand, and compare it with the old one", err)
	}
	if err != nil {
		return nil, fmt.Errorf("for %s, %w", crawlers.Spoken(r.Label), err)
	}
	g.budget.Keep(ruleSize * cap(rules))
	for _, d := range dialects {
		g.solved[r.problem+" "+d.String()] = rules
	}
	return rules, nil
}
