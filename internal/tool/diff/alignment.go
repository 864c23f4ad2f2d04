package diff

import (
	"strings"

	"github.com/robots/robots/internal/engine/syntax"
)

// An alignment relates the lines of one file to those of the other by their text alone, and so takes in lines that no
// crawler can read.
type alignment struct {
	doc   *syntax.Document
	other *alignment
	// twin has, by line, the line of the other file that is the same or stands in its place, or 0.
	twin []int
}

// align takes linear time. It pairs the lines that each file has once, then the equal lines that adjoin a pair,
// and last the retyped lines that follow a pair.
func align(old, new *syntax.Document) (*alignment, *alignment) {
	a := &alignment{doc: old, twin: make([]int, len(old.Lines)+2)}
	b := &alignment{doc: new, twin: make([]int, len(new.Lines)+2)}
	a.other, b.other = b, a
	pair := func(i, j int) { a.twin[i], b.twin[j] = j, i }
	end, inNew := len(old.Lines)+1, soleLines(new)
	pair(end, len(new.Lines)+1)
	for text, i := range soleLines(old) {
		if j := inNew[text]; i > 0 && j > 0 {
			pair(i, j)
		}
	}
	// extend goes through the old file from one end, and pairs the lines that come next after each pair.
	extend := func(from, step int, match func(i, j int) bool) {
		for at := from; 0 <= at && at <= end; at += step {
			i, j := at+step, a.twin[at]+step
			if (at == 0 || a.twin[at] > 0) && a.isUnpaired(i) && b.isUnpaired(j) && match(i, j) {
				pair(i, j)
			}
		}
	}
	equal := func(i, j int) bool { return old.Written(i) == new.Written(j) }
	extend(0, 1, equal)
	extend(end, -1, equal)
	// A line that kept neither neighbour was moved, which is to remove it and add it.
	for i := 1; i < end; i++ {
		j := a.twin[i]
		if j > 0 && a.twin[i-1] != j-1 && a.twin[i+1] != j+1 {
			a.twin[i], b.twin[j] = 0, 0
		}
	}
	extend(0, 1, func(i, j int) bool { return equal(i, j) || a.isRetyped(i, j) })
	return a, b
}

// soleLines returns the lines by their text. A text that several share has 0.
func soleLines(doc *syntax.Document) map[string]int {
	lines := map[string]int{}
	for n := 1; n <= len(doc.Lines); n++ {
		text, line := doc.Written(n), n
		if _, taken := lines[text]; taken || text == "" {
			line = 0
		}
		lines[text] = line
	}
	return lines
}

// isRetyped takes two lines that are in the same place. They are two writings of one line if their kinds do not
// differ, and either nothing else there was edited or one holds the other's value.
func (p *alignment) isRetyped(n, there int) bool {
	a, b := p.doc.Line(n).Field, p.other.doc.Line(there).Field
	isBlank := p.doc.Written(n) == "" || p.other.doc.Written(there) == ""
	if isBlank || a.Known() && b.Known() && a != b && !(a.IsRule() && b.IsRule()) {
		return false
	}
	return p.twin[n+1] == there+1 || p.holdsValueOf(n, there) || p.other.holdsValueOf(there, n)
}

func (p *alignment) holdsValueOf(n, there int) bool {
	other := p.other.doc
	return other.Line(there).Field.Known() &&
		strings.Contains(syntax.Fold(p.doc.Written(n)), syntax.Fold(other.Value(there)))
}

func (p *alignment) isUnpaired(n int) bool { return 0 < n && n <= len(p.doc.Lines) && p.twin[n] == 0 }

// isEdited reports whether the other file lacks line n, or has it in another writing.
func (p *alignment) isEdited(n int) bool {
	return p.twin[n] == 0 || p.other.doc.Written(p.twin[n]) != p.doc.Written(n)
}
