package show

import (
	"slices"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/verdict"
	"github.com/robots/robots/internal/verdict/crawlers"
)

// A panel is the crawlers of a survey. A file names few of them, and means the same to all others of one kind,
// so only one of each kind is asked.
type panel struct {
	members []crawlers.Crawler
	// kinds has for each member the place of the first that reads alike where neither is named.
	kinds    []int
	byName   map[string][]int
	dialects []dialect.Dialect
}

func newPanel(members []crawlers.Crawler) *panel {
	type kind struct {
		dialect   dialect.Dialect
		namedOnly bool
	}
	p, firsts := &panel{members: members, byName: map[string][]int{}}, map[kind]int{}
	for i, m := range members {
		a := m.Agent
		if a.UsageTokens != nil || a.Dialect.Traits().PartialNames || dialect.IsTrainingToken(a.Name) {
			p.kinds = append(p.kinds, i)
			continue
		}
		k := kind{a.Dialect, a.NamedOnly}
		if _, seen := firsts[k]; !seen {
			firsts[k] = i
		}
		p.kinds = append(p.kinds, firsts[k])
		if !slices.Contains(p.dialects, a.Dialect) {
			p.dialects = append(p.dialects, a.Dialect)
		}
		for _, name := range append([]string{dialect.Product(a.Name)}, a.Fallbacks...) {
			p.byName[syntax.Fold(name)] = append(p.byName[syntax.Fold(name)], i)
		}
	}
	return p
}

// named marks the members that the file may name.
func (p *panel) named(file *crawlers.File) []bool {
	named := make([]bool, len(p.members))
	for _, d := range p.dialects {
		for name := range file.View(d).IndexedNames() {
			for _, i := range p.byName[name] {
				named[i] = true
			}
		}
	}
	return named
}

// A reading is the rows of one origin, with those of crawlers that fare alike held once.
type reading struct {
	rows []Row
	// places has the place of each member's row.
	places []int32
}

func (p *panel) read(origin string, site verdict.Site) reading {
	named := p.named(site.File())
	places, ofKind := make([]int32, len(p.members)), make([]int32, len(p.members)) // the latter counts from 1
	asked := make([]crawlers.Crawler, 0, 16)
	for i, m := range p.members {
		if known := ofKind[p.kinds[i]]; known > 0 && !named[i] {
			places[i] = known - 1
			continue
		}
		places[i], asked = int32(len(asked)), append(asked, m)
		if !named[i] {
			ofKind[p.kinds[i]] = int32(len(asked))
		}
	}
	return reading{slices.AppendSeq(make([]Row, 0, len(asked)), rowsOf(origin, site, asked)), places}
}

// appendRows appends what rowsOf gives for all the members.
func (p *panel) appendRows(rows []Row, r reading) []Row {
	for i, place := range r.places {
		rows = append(rows, r.rows[place])
		row := &rows[len(rows)-1]
		row.Agent, row.Class = p.members[i].Label, p.members[i].Class()
	}
	return rows
}
