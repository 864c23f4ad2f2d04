package diff

import (
	"slices"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/prove"
	"github.com/robots/robots/internal/verdict/crawlers"
)

// An Edit is what the owner did to one line, or alike to several, with all that follows from it.
type Edit struct {
	// Text says what was edited, as in "Line 4 added: Disallow: /p".
	Text string `json:"text"`
	// Line is in the new file, and 0 for an edit that left none there.
	Line int `json:"line"`
	// Effects has the worst first.
	Effects []*Effect `json:"effects"`

	kind editKind
	// old and new are the edited lines in each file. An edit with both is of lines that were retyped.
	old, new []int
}

type editKind uint8

const (
	ruleEdited editKind = iota
	nameEdited          // a User-agent line, above rules that stayed
	ownGroup            // User-agent lines that give crawlers rules of their own, or gave them
	ruleMoved           // it is in both files, for other crawlers or in another order
	ruleReread          // by another dialect
	overLimit
	underLimit
)

// A cause is an edit as one cohort meets it.
type cause struct {
	editKey
	old, new []int
}

// An editKey is equal for edits that are alike, such as one rule added to three groups.
type editKey struct {
	kind  editKind
	isNew bool
	// was and is are the texts of single lines, and groups is the digest of the rules concerned.
	was, is string
	groups  uint64
}

// A tracer traces one cohort's changes of verdict to the lines that were edited.
type tracer struct {
	old, new *ruleFile
	// whole is set if one edit explains all the changes.
	whole  *cause
	reread bool
}

func (c *comparison) newTracer(alike kinds) tracer {
	before, after := c.before(alike[0][0]), c.after(alike[0][0])
	q := tracer{reread: before.Agent.Dialect != after.Agent.Dialect}
	q.old, q.new = c.rules()
	q.old.readAs(before)
	q.new.readAs(after)
	switch {
	case q.new.choice.OverLimit:
		q.whole = &cause{editKey: editKey{kind: overLimit}}
	case q.old.choice.OverLimit:
		q.whole = &cause{editKey: editKey{kind: underLimit}}
	case !q.reread:
		q.whole = c.renaming(alike, q)
	}
	return q
}

// renaming returns the User-agent lines that put all of a cohort under other names, if any did.
func (c *comparison) renaming(alike kinds, q tracer) *cause {
	var added, removed []int
	for _, m := range slices.Concat(alike...) {
		old, new := c.old.Choose(c.before(m)), c.new.Choose(c.after(m))
		switch was, is := closeness(m, old), closeness(m, new); {
		case is > was:
			added = append(added, int(new.AgentLines[0].Line))
		case is < was:
			removed = append(removed, int(old.AgentLines[0].Line))
		default:
			return nil
		}
	}
	file, lines := q.new, sorted(added)
	if added == nil {
		file, lines = q.old, sorted(removed)
	}
	if len(lines) == 1 && file.twin[lines[0]] > 0 && file.isEdited(lines[0]) {
		return new(file.editOf(nameEdited, lines[0]))
	}
	return new(file.causeAt(editKey{kind: ownGroup, groups: file.digest()}, lines...))
}

// closeness says how nearly a choice names m. No group counts as the * group, whose rules are told one by one.
func closeness(m crawlers.Crawler, choice dialect.Choice) int {
	if choice.Name == "" || choice.Name == dialect.Everyone {
		return 0
	}
	return 1 + len(m.Agent.Fallbacks) - slices.Index(m.Agent.Fallbacks, choice.Name)
}

// causeOf blames the new rule if it would have won even against the old one, and otherwise the old one's going.
func (q tracer) causeOf(found prove.Change) cause {
	if q.whole != nil {
		return *q.whole
	}
	old, new := int(found.Old.Line), int(found.New.Line)
	gone := old > 0 && !q.new.obeys(q.old.ids[old])
	come := new > 0 && !q.old.obeys(q.new.ids[new])
	wins := come && found.New.Strength() > found.Old.Strength()
	file, line := q.new, new
	if new == 0 || gone && !wins && !q.reread {
		file, line = q.old, old
	}
	name := file.boundBy(line)
	switch {
	case q.reread:
		return file.causeAt(editKey{kind: ruleReread, is: file.doc.Written(line)}, line)
	case file.isEdited(line):
		return file.editOf(ruleEdited, line)
	case file.isEdited(int(name.Line)):
		return file.editOf(nameEdited, int(name.Line))
	}
	return file.causeAt(editKey{kind: ruleMoved, groups: file.group(name.Group).digest}, line)
}

// causeAt returns a cause whose lines are all in this file.
func (t *ruleFile) causeAt(key editKey, lines ...int) cause {
	key.isNew = t.isNew
	if t.isNew {
		return cause{editKey: key, new: lines}
	}
	return cause{editKey: key, old: lines}
}

// editOf returns the cause that an edited line is, together with the line that stands in its place in the other file.
func (t *ruleFile) editOf(kind editKind, line int) cause {
	twin := t.twin[line]
	if twin == 0 {
		return t.causeAt(editKey{kind: kind, is: t.doc.Written(line)}, line)
	}
	old, new, was, is := line, twin, t.doc.Written(line), t.other.doc.Written(twin)
	if t.isNew {
		old, new, was, is = new, old, is, was
	}
	return cause{editKey{kind: kind, was: was, is: is}, []int{old}, []int{new}}
}

// sorted returns the lines in order, each once.
func sorted(lines []int) []int {
	slices.Sort(lines)
	return slices.Compact(lines)
}
