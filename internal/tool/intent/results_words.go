package intent

import (
	"fmt"

	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/harm"
)

// Claim says what was expected, as in "/cart is blocked for GPTBot".
func (o Outcome) Claim() string {
	verb := " should be "
	if o.OK {
		verb = " is "
	}
	if o.Purpose != "" {
		return o.Purpose.Noun() + verb + o.Expect + " for " + crawlers.Phrase(o.Agents) + ", wherever they may fetch"
	} else if o.Of == nil {
		return "sitemap " + o.Pattern + verb + "listed"
	}
	claim := o.Pattern + verb + o.Of.verdict() + " for " + crawlers.Phrase(o.Agents)
	if len(o.Of.Except) > 0 {
		claim += ", except " + words.List(o.Of.Except, 3)
	}
	if n := o.Listed.Whole.URLs; n > 0 {
		claim += ", on " + words.Count(n, "listed page")
	}
	return claim
}

// Failure says what befalls the counterexample, in words that follow its URL. A sitemap has none.
func (o Outcome) Failure() string {
	switch {
	case o.stance.Source != "":
		return "has it " + string(o.stance.Stance) + " by " + o.stance.Source
	case o.Purpose != "":
		return "has no line that says so"
	case o.Of == nil:
		return "the file has no such Sitemap line"
	case o.Of.Allowed:
		return fmt.Sprintf("is blocked by line %d: %s", o.Line, o.Rule)
	case o.Line > 0:
		return fmt.Sprintf("is allowed by line %d: %s", o.Line, o.Rule)
	case o.exempt:
		return "is always allowed: no rule can block it"
	}
	return "is allowed: no rule blocks it"
}

// Summary is the result in one sentence, for someone who has seen neither file.
func (r Report) Summary() string {
	failed, undecided := r.Tally()
	switch {
	case failed == 0 && undecided == 0:
		return "The robots.txt does all that was tested."
	case failed == 0:
		return "No fault was found in the robots.txt, but " + words.Count(undecided, "check") +
			" could not be finished."
	case r.WorstFirst()[0].Invented:
		o := r.WorstFirst()[0]
		return fmt.Sprintf("Line %d blocks some URLs under %s, but sites routinely have such a rule, and %s is "+
			"an invented example that may be no real page.", o.Line, o.Pattern, o.URL)
	case failed == 1:
		return "The robots.txt needs a fix: " + r.WorstFirst()[0].consequence() + "."
	}
	return "The robots.txt fails " + words.Count(failed, "check") + ", and the worst is that " +
		r.WorstFirst()[0].consequence() + "."
}

// Action says what to do about the worst failure, or is empty if there is none.
func (r Report) Action() string {
	if failed, _ := r.Tally(); failed == 0 {
		return ""
	}
	var action string
	switch o := r.WorstFirst()[0]; {
	case o.Invented:
		return "To test the site's real pages in place of every possible URL, add --urls with its sitemap."
	case o.exempt:
		return "Leave " + o.URL + " out of the intent."
	case o.Of != nil && o.Of.Allowed:
		action = fmt.Sprintf("Remove or narrow line %d of robots.txt, or change the intent if it is meant", o.Line)
	default:
		action = "Add what is missing to robots.txt: robots generate, given the intent and --into, writes the lines"
	}
	if where := r.WorstFirst()[0].Where; where != "" {
		action += "; " + where
	}
	return action + "."
}

// consequence says what comes of a failure.
func (o Outcome) consequence() string {
	who := crawlers.Phrase(o.Agents)
	switch {
	case o.Purpose != "":
		return o.Purpose.Noun() + " should be " + o.Expect + " for " + who + ", but on " + o.URL + " it is not"
	case o.Of == nil:
		return "it does not tell search engines of the sitemap " + o.Pattern
	}
	what := "URLs such as " + o.URL
	if o.lost > 0 {
		what = o.Listed.String() + ", such as " + o.URL
	}
	text := who + " can fetch " + what + ", which should be blocked"
	if o.Of.Allowed {
		text = who + " cannot fetch " + what + ", which should be allowed"
		if o.Harm.Who >= harm.Search {
			text += " and may drop out of search results"
		}
	}
	if o.Harm.Extent >= harm.Assets {
		text += "; this affects " + o.Harm.Extent.Noun()
	}
	return text
}

// Notes say what the test left out.
func (r Report) Notes() []string {
	n := r.Unreached.notes()
	n.naming(r.Skipped, "skipped for crawlers that say they ignore robots.txt:")
	n.naming(r.Incidental, "skipped, unless you name them, for fetchers that ignore the * group and crawl no site:")
	return append(n, r.Caveats...)
}

// Counts says how many outcomes were proved, and how many were not.
func (r Report) Counts() string {
	failed, undecided := r.Tally()
	text := fmt.Sprintf("%s proved, %s failed", words.Number(len(r.Outcomes)-failed-undecided), words.Number(failed))
	if undecided > 0 {
		text += ", " + words.Number(undecided) + " undecided"
	}
	return text
}
