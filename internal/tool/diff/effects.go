package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/robots/robots/internal/engine/prove"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/harm"
)

// An Effect is what one edit blocks, or allows, for the crawlers that it touches alike.
// Among a Result's Highlights, it is what all the edits together do.
type Effect struct {
	Allowed bool        `json:"allowed"`
	Extent  harm.Extent `json:"extent"`
	Agents  []string    `json:"agents"`
	// Example is invented from the rules, and holds for each of the agents.
	Example  string `json:"example"`
	Headline string `json:"headline"`
	// Listed is set by counting real URLs.
	Listed harm.Share `json:"-"`

	edit  *Edit
	names *names
	// what names the assets, or the widest few of the patterns, of which there are so many in all.
	what     []string
	patterns int
	// content is set if it blocks what looks like a section that a site would want found.
	content bool
}

const (
	// mostNamed is how many patterns or URLs a sentence names.
	mostNamed = 3
	// mostCompared is how many earlier effects a new one is compared with. A file can have thousands of cohorts.
	mostCompared = 8
	// perEdit and perEffect are the bytes that each keeps.
	perEdit, perEffect = 300, 500
)

// An effectKey is equal for effects that read the same, but for their crawlers.
type effectKey struct {
	edit     *Edit
	allowed  bool
	extent   harm.Extent
	what     string
	patterns int
}

func (e *Effect) key() effectKey {
	return effectKey{e.edit, e.Allowed, e.Extent, strings.Join(e.what, "\n"), e.patterns}
}

// A finding is a change of verdict for one cohort.
type finding struct {
	prove.Change
	row  *Change
	edit *Edit
	// Part is how much of the site it turns. What names the assets, or a pattern that holds its URLs.
	harm.Part
	content bool
}

func (f *finding) wildcards() int { return strings.Count(f.Old.Glob.Text+f.New.Glob.Text, "*") }

// explain traces one cohort's findings to edits, and folds them into effects.
func (c *comparison) explain(group *cohort, alike kinds, both policies, findings []*finding) {
	q, wide := c.newTracer(alike), wideParts(both, c.measuring)
	for i, f := range findings {
		if q.whole != nil && i > 0 {
			f.edit = findings[0].edit // its lines, which may be thousands, are recorded once
		} else {
			f.edit = c.editFor(q.causeOf(f.Change))
		}
		stood := f.New.Line > 0 && q.old.obeys(q.new.ids[f.New.Line])
		f.measure(wide, stood)
		f.content = !f.New.Allow && f.Extent == harm.Section && harm.IsContent(f.What) && !c.writer.Stock(int(f.New.Line))
	}
	slices.SortStableFunc(findings, func(a, b *finding) int {
		return cmp.Or(
			int(b.Extent-a.Extent), harm.TrueFirst(a.content, b.content), a.wildcards()-b.wildcards(),
			int(a.New.Line-b.New.Line), int(a.Old.Line-b.Old.Line),
		)
	})
	for _, same := range crawlers.FoldBy(findings, func(f *finding) bool { return f.New.Allow }) {
		c.addOutcome(group, effectOf(same, nil))
		for _, byEdit := range crawlers.FoldBy(same, func(f *finding) *Edit { return f.edit }) {
			c.addEffect(group, both, byEdit)
		}
	}
	group.joined = nil
}

func (c *comparison) editFor(why cause) *Edit {
	edit := c.edits[why.editKey]
	if edit == nil {
		c.budget.Keep(perEdit)
		edit = &Edit{kind: why.kind}
		c.edits[why.editKey], c.Edits = edit, append(c.Edits, edit)
	}
	edit.old, edit.new = addLines(edit.old, why.old), addLines(edit.new, why.new)
	return edit
}

// addLines leaves most repeats out. The rest go when the lines are sorted.
func addLines(lines, more []int) []int {
	if len(more) == 1 && slices.Contains(lines[max(len(lines)-mostCompared, 0):], more[0]) {
		return lines
	}
	return append(lines, more...)
}

// effectOf sums up findings that turn the same way, the widest first. The edit is nil if they may be of several.
func effectOf(findings []*finding, edit *Edit) *Effect {
	widest := findings[0]
	e := &Effect{
		Allowed: widest.New.Allow, Extent: widest.Extent, Example: widest.Example, edit: edit, content: widest.content,
	}
	showsPattern := edit != nil && edit.kind == ruleEdited
	switch {
	case e.Extent == harm.Assets:
		e.what = []string{widest.What}
	case e.Extent < harm.Assets && !showsPattern:
		byPattern := crawlers.FoldBy(findings, func(f *finding) string { return f.What })
		e.patterns = len(byPattern)
		for _, same := range byPattern[:min(e.patterns, mostNamed)] {
			e.what = append(e.what, same[0].What)
		}
	}
	return e
}

// addOutcome notes what all the edits together do to a cohort.
func (c *comparison) addOutcome(group *cohort, e *Effect) {
	known := c.outcomeOf[e.key()]
	if known == nil {
		known, c.outcomeOf[e.key()] = e, e
		c.outcomes = append(c.outcomes, e)
	}
	known.names = group.join(known.names, c.budget)
}

func (c *comparison) addEffect(group *cohort, both policies, findings []*finding) {
	found := effectOf(findings, findings[0].edit)
	effect := c.knownEffect(found, both)
	effect.content = effect.content || found.content
	effect.names = group.join(effect.names, c.budget)
	for _, f := range findings {
		group.turns[linePair{f.Old.Line, f.New.Line}] = turned{f.row, effect}
		if !slices.Contains(f.row.effects[max(len(f.row.effects)-mostCompared, 0):], effect) {
			f.row.effects = append(f.row.effects, effect)
		}
	}
}

// knownEffect returns another cohort's effect that reads the same and whose example holds for this cohort too.
// If there is none, it records e.
func (c *comparison) knownEffect(e *Effect, both policies) *Effect {
	alike := c.effects[e.key()]
	for _, known := range alike[:min(len(alike), mostCompared)] {
		if known.Example == e.Example {
			return known
		}
		c.budget.Spend(costOfTrying(known.Example))
		if _, turns := both.turns(known.Example); turns && both.new.Allowed(known.Example) == e.Allowed {
			return known
		}
	}
	c.budget.Keep(perEffect)
	c.effects[e.key()], e.edit.Effects = append(alike, e), append(e.edit.Effects, e)
	return e
}
