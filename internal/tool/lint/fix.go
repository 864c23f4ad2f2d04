package lint

import (
	"cmp"
	"context"
	"slices"

	"github.com/robots/robots/internal/engine/prove"
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/tool/diff"
	"github.com/robots/robots/internal/tool/rewrite"
	"github.com/robots/robots/internal/verdict/source"
)

func fix(ctx context.Context, r Request) (Result, error) {
	result, err := settle(ctx, r)
	if err != nil || result.Fixes == 0 {
		return result, err
	}
	if r.Effect && r.Fix == Unsafe {
		effect, err := diff.Run(ctx, diff.Request{Old: r.Source, New: result.Source})
		if err != nil {
			return Result{}, err
		}
		result.Effect = &effect
	}
	if r.Save != nil {
		err = r.Save(result.Source.Doc.Text)
	}
	return result, err
}

// settle goes round until nothing is left to fix, since one fix can uncover another.
func settle(ctx context.Context, r Request) (Result, error) {
	rounds := 20 // real files settle in a few
	if r.Check != "" {
		rounds = 1
		if _, err := Lookup(Checks(), r.Check); err != nil {
			return Result{}, err
		}
	}
	if err := cmp.Or(r.Source.Unseen(), rewrite.Editable(r.Source)); err != nil {
		return Result{}, err
	}
	src, fixes, budget := r.Source, 0, prove.NewBudget(ctx)
	for round := 0; ; round++ {
		result, findings, err := examine(ctx, src, r.Options)
		if err != nil {
			return Result{}, err
		}
		chosen := slices.DeleteFunc(slices.Clone(findings), func(f finding) bool {
			return round == rounds || r.Check != "" && (f.Check != r.Check || f.Line != r.Line)
		})
		text, made := newFixer(src.Doc, budget).apply(chosen, r.Fix == Unsafe)
		if made == 0 {
			result.Fixes, result.Findings = fixes, offer(ctx, src, findings)
			return result, nil
		}
		src = source.New(src.Name, []byte(text))
		fixes += made
	}
}

// offer returns the findings, each with a Fix only if a request for that one fix would go through.
// Past the budget they are offered untried, since most do.
func offer(ctx context.Context, src *source.Source, findings []finding) []report.Finding {
	trial, offered := newFixer(src.Doc, prove.BudgetOf(ctx, stepsPerCheck)), []report.Finding{}
	for _, f := range findings {
		if _, made := trial.apply([]finding{f}, f.Fix == Unsafe); made == 0 && !trial.budget.Spent() {
			f.Fix = ""
		}
		offered = append(offered, f.Finding)
	}
	return offered
}

// A fixer makes fixes in one text.
type fixer struct {
	doc      *syntax.Document
	budget   *prove.Budget
	harmless rewrite.Test
}

func newFixer(doc *syntax.Document, b *prove.Budget) fixer {
	return fixer{doc, b, doesNoHarm(doc, b)}
}

// apply returns the text with those of the findings' fixes that pass, and how many they are.
func (x fixer) apply(findings []finding, unsafe bool) (string, int) {
	var tidies, ofText, ofMeaning []rewrite.Patch
	for _, f := range findings {
		tidies = append(tidies, f.tidies...)
		if _, err := Lookup(textChecks, f.Check); err == nil {
			ofText = append(ofText, f.patches...)
		} else if f.Fix == Unsafe {
			ofMeaning = append(ofMeaning, f.patches...)
		}
	}
	text, made := x.doc.Text, []int(nil)
	// The meaning of a file is worth repairing only once its lines can be read.
	for _, repairs := range [][]rewrite.Patch{ofText, ofMeaning} {
		if unsafe && len(made) == 0 {
			text, made, _ = rewrite.Accepted(x.doc, repairs, x.budget, x.harmless)
		}
	}
	if len(made) == 0 {
		// Fixes that the budget left unproved stay as findings.
		text, made, _ = rewrite.Safely(x.doc, tidies, x.budget)
	}
	if text == x.doc.Text {
		return text, 0
	}
	return text, len(made)
}
