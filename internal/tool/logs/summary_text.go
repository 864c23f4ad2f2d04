package logs

import (
	"fmt"
	"strings"

	"github.com/robots/robots/internal/output/words"
)

// Verdict says in a few sentences what the logs show.
func (r *Result) Verdict() string {
	var list sentences
	alarm, obedience, training := r.Alarm(), r.obedience(), r.Training.sentence()
	doubted := r.names(Crawler.isDoubted)
	lesser, _ := r.harmsInWords(false)
	list.add(alarm != "", "%s", alarm)
	list.add(obedience != "", "%s", obedience)
	list.add(doubted != nil, "Someone went against robots.txt under the name of %s, "+
		"but such names are often forged: --verify or --ranges tells.", words.List(doubted, 3))
	list.add(r.MaybeNewer, "That holds only if this file was live throughout the logs.")
	list.add(r.Doubts.Unconfirmed.any(), "%s.", words.Capital(r.Doubts.unconfirmed()))
	list.add(lesser != "" && alarm == "" && r.Offenders() == nil, "Note that %s.", lesser)
	list.add(training != "", "%s", training)
	list.add(r.Draft != "", "The draft would block %s that the current file allows, and allow %s that it blocks.",
		words.Count(r.Total.DraftBlocked, "request"), words.Number(r.Total.DraftAllowed))
	return strings.Join(list, " ")
}

// Alarm says in a sentence how the server harmed search crawlers, or is "" if it did not.
func (r *Result) Alarm() string {
	what, goesOn := r.harmsInWords(true)
	switch {
	case what == "":
		return ""
	case goesOn:
		return "The site risks losing its place in search: " + what + "."
	}
	return "Search crawlers were kept out for a time: " + what + "."
}

func (r *Result) harmsInWords(onlyGrave bool) (what string, anyGoesOn bool) {
	var clauses sentences
	for _, kind := range harmKinds {
		victims, goesOn := r.harmed(kind, onlyGrave)
		clauses.add(victims.any(), harmWords[kind].clause, victims.who(), victims.Statuses.codes())
		anyGoesOn = anyGoesOn || goesOn
	}
	return strings.Join(clauses, ", and "), anyGoesOn
}

// obedience says who broke the file, or that no one did.
func (r *Result) obedience() string {
	none := "No crawler"
	if r.Narrowed {
		none += " asked about"
	}
	switch total := r.Total; {
	case r.NothingJudged:
		return words.Capital(r.Unjudged().Error()) + "."
	case r.Offenders() != nil && total.Refused > 0 && total.Refused == total.Blocked:
		return r.culprits() + " broke robots.txt, and the server refused every request for a blocked URL."
	case r.Offenders() != nil && total.Refused > 0:
		return fmt.Sprintf(
			"%s broke robots.txt. Of all crawlers' %s for blocked URLs, the server refused %s and served %s.",
			r.culprits(), words.Count(total.Blocked, "request"),
			words.Number(total.Refused), words.Number(total.Served))
	case r.Offenders() != nil:
		return r.culprits() + " broke robots.txt."
	case !r.isClear():
		return ""
	case total.Unsure > 0:
		return "Some requests seem to be for blocked URLs, but could not be judged."
	case len(r.Crawlers) == 0:
		return none + " came."
	case r.Doubts.Unserved.any():
		return r.Doubts.unserved() + ", so its rules may have gone unseen."
	}
	return none + " that is bound by robots.txt broke it."
}

// culprits names the offenders, and gives a name that no check bore out as a claim.
func (r *Result) culprits() string {
	verified := words.List(r.names(func(c Crawler) bool { return c.Broke && !c.Claimed }), 3)
	claimed := r.names(func(c Crawler) bool { return c.Broke && c.Claimed })
	who := "a client that calls itself "
	if len(claimed) > 1 {
		who = "clients that call themselves "
	}
	switch {
	case claimed == nil:
		return verified
	case verified == "":
		return words.Capital(who) + words.List(claimed, 3)
	}
	return verified + " and " + who + words.List(claimed, 3)
}

// sentence is "" if no training crawler came.
func (r Training) sentence() string {
	var clauses sentences
	clauses.add(r.Served != nil, "%s still got blocked pages", words.List(r.Served, 3))
	clauses.add(r.Allowed != nil, "robots.txt lets in %s", words.List(r.Allowed, 3))
	clauses.add(r.Refused != nil, "the server now refuses %s", words.List(r.Refused, 3))
	clauses.add(r.Unserved != nil, "%s took no page of late", words.List(r.Unserved, 3))
	if clauses == nil {
		return ""
	}
	clauses.add(!r.LastServed.IsZero(), "the last page went out at %s UTC", r.LastServed.Format(timeLayout))
	if r.Served != nil || r.Allowed != nil {
		return "AI training crawlers are not kept out: " + strings.Join(clauses, "; ") + "."
	}
	return "The AI training crawlers that came are kept out: " + strings.Join(clauses, "; ") + "."
}
