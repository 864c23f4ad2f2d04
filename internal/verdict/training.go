package verdict

import (
	"cmp"
	"context"
	"fmt"

	"github.com/robots/robots/internal/engine/catalogue"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/prove"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/harm"
)

// A refusal is how far some crawlers are refused training.
type refusal struct {
	// open are not refused on the whole site, and gap is a URL that shows it for the first of them.
	open []string
	gap  string
	// asked are refused everywhere, but may fetch.
	asked []string
	// homes has what the open ones are told of the home page.
	homes map[dialect.Stance]dialect.Usage
}

func (s Site) refusalOf(members []crawlers.Crawler, budget *prove.Budget) (refusal, error) {
	r, file := refusal{homes: map[dialect.Stance]dialect.Usage{}}, s.File()
	for _, alike := range crawlers.FoldBy(members, file.TermsKey) {
		j := s.Judge(alike[0])
		policy := j.Outcome.Policy()
		if j.Outcome == dialect.Obey {
			policy = file.PaidPolicy(j.Crawler, budget)
		}
		if prove.AccessOf(policy) == prove.Blocked {
			continue
		}
		home := j.Usage("/", dialect.Training)
		gap, found, err := prove.OtherUsage(policy, j.Terms(), dialect.Training, dialect.Refused, budget)
		switch {
		case err != nil:
			return r, err
		case found:
			r.open = append(r.open, crawlers.Labels(alike)...)
			r.gap = cmp.Or(r.gap, gap)
			r.homes[home.Stance] = home
		default:
			r.asked = append(r.asked, crawlers.Labels(alike)...)
		}
	}
	return r, nil
}

// Training says whether the site is kept out of AI training, and then whatever qualifies that.
func (s Site) Training(ctx context.Context) []string {
	// A crawler that waits for the file has been refused nothing.
	if s.Unreachable() {
		return []string{"Whether AI training is refused is not known while robots.txt is unreachable."}
	}
	if s.Unarchived() != nil {
		return []string{"Whether AI training is refused is not known, since " + notArchived}
	}
	trainers, budget := crawlers.Class(string(catalogue.AITraining)), prove.NewBudget(ctx)
	rest := crawlers.Where(func(e *catalogue.Entry) bool {
		crawls := !e.Retired && !e.NamedOnly && !e.ControlOnly
		return crawls && e.Class != catalogue.AITraining && e.Class.Purpose() != ""
	})
	r, err := s.refusalOf(trainers, budget)
	others, othersErr := s.refusalOf(append(rest, crawlers.Unnamed), budget)
	if err != nil || othersErr != nil {
		return []string{"Whether AI training is refused on the whole site could not be proved: " +
			"ask about single URLs with check --purpose ai-training."}
	}
	sentences := []string{r.headline(len(trainers))}
	if r.open == nil && others.open != nil {
		sentences = append(sentences, "It is not refused to "+crawlers.Phrase(others.open)+
			", and some such crawlers also gather for training.")
	}
	if r.asked != nil {
		sentences = append(sentences, "For "+crawlers.Phrase(r.asked)+
			", which may still fetch, that rests on a signal that not every operator honours.")
	}
	for _, m := range harm.Engines() {
		if u := s.Judge(m).Usage("/", dialect.Search); u.Stance == dialect.Refused && !u.Blocked {
			return append(sentences, "Use in search is refused to "+m.Label+", by "+u.Source+".")
		}
	}
	return sentences
}

func (r refusal) headline(trainers int) string {
	known := words.Count(trainers, "known training crawler")
	_, partly := r.homes[dialect.Refused]
	switch {
	case r.open == nil:
		return fmt.Sprintf("AI training is refused on the whole site: of %s, %s.", known, r.tally(trainers))
	case len(r.open) < trainers:
		return fmt.Sprintf("AI training is refused on the whole site for %d of %s (%s), but not for %s.",
			trainers-len(r.open), known, r.tally(trainers), crawlers.Phrase(r.open))
	case partly:
		return "AI training is refused only on part of the site: each of the " + known +
			" is left something, such as " + words.Shorten(r.gap, 80) + "."
	case len(r.homes) == 1 && r.homes[dialect.Permitted].Source != "":
		return "AI training is allowed on the home page, by " + r.homes[dialect.Permitted].Source + "."
	}
	return "The site as a whole does not opt out of AI training."
}

// tally tells a ban, which keeps a crawler out, from a signal, which leaves the pages in its hands.
func (r refusal) tally(trainers int) string {
	blocked := trainers - len(r.open) - len(r.asked)
	if r.asked == nil {
		return subject(blocked) + " blocked"
	}
	return subject(blocked) + " blocked and " + subject(len(r.asked)) + " only asked"
}

func subject(n int) string {
	switch n {
	case 0:
		return "none is"
	case 1:
		return "1 is"
	}
	return words.Number(n) + " are"
}
