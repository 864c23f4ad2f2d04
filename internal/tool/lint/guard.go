package lint

import (
	"cmp"
	"sync"

	"github.com/robots/robots/internal/engine/catalogue"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/prove"
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/tool/rewrite"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/harm"
	"github.com/robots/robots/internal/verdict/source"
)

// withoutHarmfulRepair takes from an issue a repair that would cost the site its place in search, and has the
// remedy say so. A line that never worked may be a leftover, such as a staging site's ban.
func (p *pass) withoutHarmfulRepair(i issue) issue {
	if !p.budget.Spend(prove.CostScanByte * len(p.doc.Text)) {
		return i
	}
	text, _ := rewrite.Apply(p.doc.Text, []rewrite.Patch{i.repair})
	if lost, part := searchLoss(p.file, crawlers.Open(syntax.Scan(text)), p.budget); lost != nil {
		i.repair = nil
		i.remedy = part.Caution(whom(lost), i.remedy)
	}
	return i
}

// searchLoss returns the search crawlers that lose a serious part of the site between two files, and what the first
// loses. A lesser engine does not count if the edit is what first addresses it, as its ban was then plainly meant.
func searchLoss(before, after *crawlers.File, b *prove.Budget) (lost []crawlers.Crawler, part harm.Part) {
	searchers := those(crawlers.Class(string(catalogue.Search)), func(m crawlers.Crawler) bool {
		name := after.Choose(m).Name
		return harm.AudienceOf(m) == harm.Leading || name == dialect.Everyone || name == before.Choose(m).Name
	})
	for _, cohort := range crawlers.Fold(searchers, before, after) {
		old, now := before.PaidPolicy(cohort[0], b), after.PaidPolicy(cohort[0], b)
		if loss := harm.Change(old, now, nil).Lost; loss.Serious() {
			lost = append(lost, cohort...)
			part = cmp.Or(part, loss)
		}
	}
	return lost, part
}

// doesNoHarm passes a file that keeps all that doc has in search, and in which no check finds more than in doc.
func doesNoHarm(doc *syntax.Document, b *prove.Budget) rewrite.Test {
	file, had := crawlers.Open(doc), sync.OnceValue(func() map[kind]int { return countIssues(doc, b) })
	return func(after *syntax.Document) (bool, error) {
		if lost, _ := searchLoss(file, crawlers.Open(after), b); lost != nil {
			return false, nil
		}
		if !b.Spend(costLintByte * len(after.Text)) {
			return false, prove.ErrUndecided
		}
		for k, n := range countIssues(after, b) {
			if n > had()[k] {
				return false, nil
			}
		}
		return !b.Spent(), nil
	}
}

// A kind is the issues of a check that are at least so grave.
type kind struct {
	check    *Check
	severity report.Severity
}

func countIssues(doc *syntax.Document, b *prove.Budget) map[kind]int {
	// A line that a fix makes readable failed Yandex before too, and the next round encodes it.
	options := Options{Disable: []string{unencodedPath.Name}}
	passes, _ := inspect(&source.Source{Doc: doc}, options, func() *prove.Budget { return b }) // the options are sound
	counts := map[kind]int{}
	for _, p := range passes {
		for _, i := range p.issues {
			counts[kind{p.check, report.Warning}]++
			if i.severity == report.Error {
				counts[kind{p.check, report.Error}]++
			}
		}
	}
	return counts
}
