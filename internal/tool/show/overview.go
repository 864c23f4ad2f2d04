package show

import (
	"cmp"
	"context"
	"slices"

	"github.com/robots/robots/internal/engine/catalogue"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/verdict"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/harm"
	"github.com/robots/robots/internal/verdict/platform"
)

// An Overview sums a site up.
type Overview struct {
	Opening []string
	// Stake is nil while the site's file is not known.
	Stake *Stake
	// Rows go by class, and in a class the most blocked come first.
	Rows []ClassRow
}

// Opening returns the sentences that sum a site up. The first is on search.
func Opening(ctx context.Context, site verdict.Site) []string {
	search, _ := site.Search()
	sentences := append([]string{search}, site.Training(ctx)...)
	if site.Unreachable() {
		sentences = append(sentences, site.Outcomes()...)
	}
	return sentences
}

// A Stake is what the leading search engines that fare worst lose, and to which lines.
type Stake struct {
	Loss
	Agents []string
	// Lines are to blame, and Where says where they are edited, if that is known.
	Lines []int
	Where string
	// PagesCut is set if only part of the list was counted, and Foreign if the file is a web page or the like.
	PagesCut, Foreign bool
	// SmallParts is set if no pages were given, and single pages or deep folders are blocked.
	SmallParts bool
	// RefusedBy is the line that refuses the use of the home page in search, if one does.
	RefusedBy string
}

func (r Request) stake() *Stake {
	doc := r.Site.File().Doc
	s := &Stake{PagesCut: r.PagesCut, Foreign: doc.Foreign() != ""}
	for i, m := range harm.Engines() {
		judge := r.Site.Judge(m)
		if u := judge.Usage("/", dialect.Search); u.Stance == dialect.Refused && !u.Blocked {
			s.RefusedBy = u.Source
		}
		loss := lossOf(judge, r.Pages)
		if i == 0 || worstFirst(loss, s.Loss) < 0 {
			s.Loss, s.Agents, s.Lines = loss, nil, nil
			s.SmallParts = r.Pages == nil && judge.Blocks().Small != nil
		}
		if worstFirst(loss, s.Loss) == 0 {
			s.Agents, s.Lines = append(s.Agents, m.Label), append(s.Lines, linesBehind(loss, judge, r.Pages)...)
		}
	}
	s.Lines = slices.Compact(slices.Sorted(slices.Values(s.Lines)))
	if s.Lines != nil {
		s.Where = platform.Of(doc).Where(s.Lines[0])
	}
	if s.Foreign || s.RefusedBy != "" {
		s.Severity = report.Error
	} else if s.PagesCut {
		s.Severity = cmp.Or(s.Severity, report.Warning)
	}
	return s
}

// A ClassRow is the crawlers of a class that are blocked from about as much.
type ClassRow struct {
	Class catalogue.Class
	Loss
	Agents []string
}

// The classes of crawlers that the catalogue does not have.
const otherNames, unnamed catalogue.Class = "other names", "unnamed"

func (r Request) classRows(members []crawlers.Crawler) (rows []ClassRow) {
	file := r.Site.File()
	if len(members) > 1 {
		members = withoutHelpers(file, members)
	}
	losses := map[string]Loss{}
	rowOf := func(m crawlers.Crawler) ClassRow {
		key := file.Key(m)
		if _, known := losses[key]; !known {
			losses[key] = lossOf(r.Site.Judge(m), r.Pages)
		}
		if m.Label == dialect.Everyone {
			return ClassRow{Class: unnamed, Loss: losses[key]}
		}
		return ClassRow{Class: cmp.Or(m.Class(), otherNames), Loss: losses[key]}
	}
	for _, alike := range crawlers.FoldBy(members, func(m crawlers.Crawler) gist { return rowOf(m).gist() }) {
		row := rowOf(alike[0])
		row.Agents = crawlers.ByProminence(crawlers.Labels(alike))
		rows = append(rows, row)
	}
	classes := append(slices.Clone(catalogue.Classes), otherNames, unnamed)
	slices.SortStableFunc(rows, func(a, b ClassRow) int {
		return cmp.Or(slices.Index(classes, a.Class)-slices.Index(classes, b.Class), worstFirst(a.Loss, b.Loss))
	})
	return rows
}

// A gist is the same for rows that read the same, but for their crawlers.
type gist struct {
	class catalogue.Class
	state string
	tone  report.Tone
}

func (row ClassRow) gist() gist { return gist{row.Class, row.state().Text, row.tone()} }

// withoutHelpers lets an operator's well-known crawler stand for its helpers, such as YandexFavicons,
// unless the file gives one rules of its own.
func withoutHelpers(file *crawlers.File, members []crawlers.Crawler) []crawlers.Crawler {
	represented := map[string]bool{}
	for _, m := range members {
		if m.Entry != nil && m.Entry.Rank > 0 {
			represented[m.Entry.Operator] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(members), func(m crawlers.Crawler) bool {
		e := m.Entry
		isHelper := e != nil && e.Rank == 0 && (e.NamedOnly || len(e.Fallbacks) > 0) && represented[e.Operator]
		return isHelper && e.Class != catalogue.AITraining && !file.Names(m)
	})
}
