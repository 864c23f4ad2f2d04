package diff

import (
	"hash/fnv"
	"slices"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/verdict/crawlers"
)

// A ruleID is equal for rules that are written alike, in either file. Other lines have 0.
// A dialect reads all the lines of one ruleID or none, since a key that only some forgive counts as written.
type ruleID int32

// A ruleFile is a file with its rules numbered, since thousands of cohorts may each ask about thousands of them.
type ruleFile struct {
	file *crawlers.File
	*alignment
	isNew bool
	// ids is by line.
	ids    []ruleID
	groups map[dialect.Range]group

	// choice is that of the cohort in hand. The rules that it obeys have the current stamp in stamps, by ruleID.
	choice dialect.Choice
	stamps []int
	stamp  int
}

// A group has the lines of its rules, and a digest that is equal for groups with the same rules.
type group struct {
	rules  []int
	digest uint64
}

func numberRules(old, new *crawlers.File) (*ruleFile, *ruleFile) {
	type written struct {
		field        syntax.Field
		quirk        syntax.Quirk
		key, pattern string
	}
	known := map[written]ruleID{}
	number := func(f *crawlers.File) *ruleFile {
		t := &ruleFile{file: f, ids: make([]ruleID, len(f.Doc.Lines)+1), groups: map[dialect.Range]group{}}
		for i, line := range f.Doc.Lines {
			if !line.Field.IsRule() {
				continue
			}
			rule := written{field: line.Field, quirk: line.Quirk, pattern: f.Doc.Value(i + 1)}
			if line.Quirk&syntax.Misspelt != 0 {
				rule.key = f.Doc.Slice(f.Doc.Parts(i + 1).Key)
			}
			if known[rule] == 0 {
				known[rule] = ruleID(len(known) + 1)
			}
			t.ids[i+1] = known[rule]
		}
		return t
	}
	a, b := number(old), number(new)
	b.isNew = true
	a.alignment, b.alignment = align(old.Doc, new.Doc)
	a.stamps, b.stamps = make([]int, len(known)+1), make([]int, len(known)+1)
	return a, b
}

// readAs makes m the crawler that choice, obeys and boundBy speak of.
func (t *ruleFile) readAs(m crawlers.Crawler) {
	t.choice = t.file.Choose(m)
	t.stamp++
	for lines := range t.choice.Groups() {
		for _, line := range t.group(lines).rules {
			t.stamps[t.ids[line]] = t.stamp
		}
	}
}

func (t *ruleFile) obeys(id ruleID) bool { return t.stamps[id] == t.stamp }

// boundBy returns the User-agent line that binds the crawler to a rule.
func (t *ruleFile) boundBy(rule int) dialect.AgentLine {
	named := t.choice.AgentLines
	at, _ := slices.BinarySearchFunc(named, rule, func(a dialect.AgentLine, line int) int {
		return int(a.Group.Last) - line
	})
	return named[min(at, len(named)-1)]
}

// digest is equal for crawlers that obey the same rules.
func (t *ruleFile) digest() (sum uint64) {
	for lines := range t.choice.Groups() {
		sum += t.group(lines).digest
	}
	return sum
}

func (t *ruleFile) group(lines dialect.Range) group {
	g, known := t.groups[lines]
	if known {
		return g
	}
	digest := fnv.New64a()
	for line := int(lines.First); line <= int(lines.Last); line++ {
		if id := t.ids[line]; id != 0 {
			g.rules = append(g.rules, line)
			digest.Write([]byte{byte(id), byte(id >> 8), byte(id >> 16)})
		}
	}
	g.digest = digest.Sum64()
	t.groups[lines] = g
	return g
}
