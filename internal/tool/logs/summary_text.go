package logs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/verdict/crawlers"
)

// doubt says whose names were used to break the file, and may well be forged, or is "".
func (r *Result) doubt() string {
	names := r.names(Crawler.isDoubted)
	if names == nil {
		return ""
	}
	return "Someone went against robots.txt under the name of " + words.List(names, 3) +
		", but such names are often forged: --verify or --ranges tells."
}

// culprits names the offenders, and gives a name that no check bore out as a claim.
func (r *Result) culprits() string {
	var parts []string
	if verified := r.names(func(c Crawler) bool { return c.Broke && !c.Claimed }); verified != nil {
		parts = append(parts, words.List(verified, 3))
	}
	claimed := r.names(func(c Crawler) bool { return c.Broke && c.Claimed })
	if claimed == nil {
		return strings.Join(parts, "")
	}
	who := "a client that calls itself "
	if len(claimed) > 1 {
		who = "clients that call themselves "
	}
	if parts == nil {
		who = words.Capital(who)
	}
	return strings.Join(append(parts, who+words.List(claimed, 3)), " and ")
}

// Alarm says in a sentence how the server harmed search crawlers, or is "" if it did not.
func (r *Result) Alarm() string {
	what, goesOn := r.harmsInWords(func(h Harm) bool { return h.Grave })
	switch {
	case what == "":
		return ""
	case goesOn:
		return "The site risks losing its place in search: " + what + "."
	}
	return "Search crawlers were kept out for a time: " + what + "."
}

func (r *Result) harmsInWords(wanted func(Harm) bool) (what string, goesOn bool) {
	forms := map[HarmKind]string{
		robotsFailed: "robots.txt failed for %s (%s)",
		pagesRefused: "the server refused %s (%s) on URLs that robots.txt allows",
		pagesFailed:  "pages failed for %s (%s)",
	}
	var clauses []string
	for _, kind := range harmKinds {
		var names []string
		statuses := Statuses{}
		for _, c := range r.Crawlers {
			for _, h := range c.Harms {
				if h.Kind == kind && wanted(h) {
					names, goesOn = append(names, c.Agent), goesOn || h.Course != ended
					statuses.add(h.Statuses)
				}
			}
		}
		if names != nil {
			clauses = append(clauses,
				fmt.Sprintf(forms[kind], words.List(crawlers.ByProminence(names), 3), statuses.codes()))
		}
	}
	return strings.Join(clauses, ", and "), goesOn
}

// Verdict says in a few sentences what the logs show.
func (r *Result) Verdict() string {
	alarm := r.Alarm()
	lesser, _ := r.harmsInWords(func(Harm) bool { return alarm == "" })
	sentences := []string{alarm, r.obedience(alarm == "" && r.Unconfirmed == "" && !r.Breached()), r.doubt()}
	if r.MaybeNewer {
		sentences = append(sentences, "That holds only if this file was live throughout the logs.")
	}
	if r.Unconfirmed != "" {
		sentences = append(sentences, words.Capital(r.Unconfirmed)+".")
	}
	if lesser != "" && r.Offenders() == nil {
		sentences = append(sentences, "Note that "+lesser+".")
	}
	sentences = append(sentences, r.Training.sentence())
	if r.Draft != "" {
		sentences = append(sentences, fmt.Sprintf(
			"The draft would block %s that the current file allows, and allow %s that it blocks.",
			words.Count(r.sum(func(c Crawler) int { return c.DraftBlocked }), "request"),
			words.Number(r.sum(func(c Crawler) int { return c.DraftAllowed }))))
	}
	return strings.Join(slices.DeleteFunc(sentences, func(s string) bool { return s == "" }), " ")
}

// obedience says who broke the file. It clears the rest only if all else is well.
func (r *Result) obedience(wellServed bool) string {
	none := "No crawler"
	if r.Narrowed {
		none += " asked about"
	}
	var served, refused, blocked int
	for _, c := range r.Crawlers {
		served, refused, blocked = served+c.Served, refused+c.Refused, blocked+c.Blocked
	}
	offenders := r.culprits()
	switch {
	case r.Unjudged != nil:
		return words.Capital(r.Unjudged.Error()) + "."
	case offenders != "" && refused > 0 && refused == blocked:
		return offenders + " broke robots.txt, and the server refused every request for a blocked URL."
	case offenders != "" && refused > 0:
		return fmt.Sprintf(
			"%s broke robots.txt. Of all crawlers' %s for blocked URLs, the server refused %s and served %s.",
			offenders, words.Count(blocked, "request"), words.Number(refused), words.Number(served))
	case r.Offenders() != nil:
		return offenders + " broke robots.txt."
	case !wellServed:
		return ""
	case r.sum(func(c Crawler) int { return c.Unsure }) > 0:
		return "Some requests seem to be for blocked URLs, but could not be judged."
	case len(r.Crawlers) == 0:
		return none + " came."
	case r.Unserved != "" && slices.ContainsFunc(r.Crawlers, func(c Crawler) bool { return c.RobotsStatuses[200] > 0 }):
		return r.Unserved + ". " + none + " that had the file, and is bound by it, broke it."
	case r.Unserved != "":
		return r.Unserved + ", so its rules went unseen."
	}
	return none + " that is bound by robots.txt broke it."
}

// sentence is "" if no training crawler came.
func (r Training) sentence() string {
	var clauses []string
	add := func(before string, names []string, after string) {
		if names != nil {
			clauses = append(clauses, before+words.List(names, 3)+after)
		}
	}
	add("", r.Served, " still got blocked pages")
	add("robots.txt lets in ", r.Allowed, "")
	isKeptOut := clauses == nil
	add("the server now refuses ", r.Refused, "")
	add("", r.Unserved, " took no page of late")
	if clauses == nil {
		return ""
	}
	opening := "AI training crawlers are not kept out: "
	if isKeptOut {
		opening = "The AI training crawlers that came are kept out: "
	}
	if !r.LastServed.IsZero() {
		clauses = append(clauses, "the last page went out at "+r.LastServed.Format(timeLayout)+" UTC")
	}
	return opening + strings.Join(clauses, "; ") + "."
}
