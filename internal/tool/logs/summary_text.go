package logs

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/verdict/crawlers"
)

// A finding is a sentence of the summary, and what to do about it, if anything.
type finding struct {
	tone         report.Tone
	says, remedy string
}

// findings has the worst first. The summary, the advice and the page's colour all come from it.
func (r *Result) findings() (list []finding) {
	add := func(holds bool, tone report.Tone, says, remedy string) {
		if holds {
			list = append(list, finding{tone, says, remedy})
		}
	}
	const checkAddresses = "check the crawlers' addresses before you block anyone."
	alarm, offenders, doubted := r.harmFinding(true), r.Offenders(), r.names(Crawler.isDoubted)
	add(alarm.says != "", bad, alarm.says, alarm.remedy)
	add(r.Unjudged != nil, notable, words.Capital(fmt.Sprint(r.Unjudged))+".", "")
	add(offenders != nil, bad, r.culprits()+" broke robots.txt.", r.howToStop())
	add(offenders != nil && r.Total.Refused > 0, "", fmt.Sprintf(
		"Crawlers made %s for blocked URLs: the server refused %s and served %s.",
		words.Count(r.Total.Blocked, "request"), words.Number(r.Total.Refused), words.Number(r.Total.Served)), "")
	add(doubted != nil, notable, "Someone went against robots.txt under the name of "+words.List(doubted, 3)+
		", but such names are often forged: --verify or --ranges tells.", checkAddresses)
	add(r.MaybeNewer, "", "That holds only if this file was live throughout the logs.", "")
	add(r.Unconfirmed.any(), notable, words.Capital(r.unconfirmed())+".", checkAddresses)
	add(r.Unserved.any(), notable, r.unserved()+", so its rules may have gone unseen.",
		"have /robots.txt answer 200 to everyone.")
	add(r.Total.Unsure > 0 && r.Unjudged == nil, notable,
		"Some requests seem to be for blocked URLs, but could not be judged.", "log each URL as it was sent.")
	add(list == nil, "", r.allClear(), r.howToStop())

	lesser, training := r.harmFinding(false), r.Training.finding()
	add(lesser.says != "" && alarm.says == "" && offenders == nil, "", lesser.says, "")
	add(training.says != "", "", training.says, training.remedy)
	add(r.Draft != "", "", fmt.Sprintf(
		"The draft would block %s that the current file allows, and allow %s that it blocks.",
		words.Count(r.Total.DraftBlocked, "request"), words.Number(r.Total.DraftAllowed)), "")
	return list
}

// Verdict says in a few sentences what the logs show.
func (r *Result) Verdict() string {
	var sentences []string
	for _, f := range r.findings() {
		sentences = append(sentences, f.says)
	}
	return strings.Join(sentences, " ")
}

// Action says what to do first.
func (r *Result) Action() string {
	if r.Unjudged != nil && r.KeptOut() == nil {
		return ""
	}
	for _, f := range r.findings() {
		if f.remedy != "" {
			return "What to do: " + f.remedy
		}
	}
	return "Nothing needs to be done."
}

// Alarm says in a sentence how the server harmed search crawlers, or is "" if it did not.
func (r *Result) Alarm() string { return r.harmFinding(true).says }

var harmWords = map[HarmKind]struct{ what, why, remedy string }{
	robotsFailed: {
		"robots.txt failed", "A crawler that cannot get robots.txt may stop crawling the whole site.",
		"have /robots.txt answer 200, even during maintenance, and exempt it from rate limits.",
	},
	pagesRefused: {
		"allowed URLs were refused", "A crawler cannot index what it is refused.",
		"look for a firewall, CDN or rate-limit rule that catches the crawler. " +
			"If that is meant, block it in robots.txt too.",
	},
	pagesFailed: {
		"allowed URLs failed", "Crawlers slow down on server errors, and drop pages that keep failing.",
		"look in the server's error log at those times.",
	},
}

// harmFinding tells of the grave harms, or of the others. It is empty if there are none.
func (r *Result) harmFinding(grave bool) finding {
	victims, lead := map[HarmKind]Answered{}, "Search crawlers were kept out for a time: "
	for _, c := range r.Crawlers {
		for _, h := range c.Harms {
			if h.Grave != grave {
				continue
			}
			victims[h.Kind] = victims[h.Kind].with(c.Agent, h.Statuses)
			if h.Course != ended {
				lead = "The site risks losing its place in search: "
			}
		}
	}
	var clauses, remedies []string
	for _, kind := range harmKinds {
		if v := victims[kind]; v.any() {
			clauses = append(clauses, harmWords[kind].what+" for "+v.String())
			remedies = append(remedies, harmWords[kind].remedy)
		}
	}
	if clauses == nil {
		return finding{}
	}
	if !grave {
		lead = "Note that "
	}
	return finding{says: lead + strings.Join(clauses, ", and ") + ".", remedy: remedies[0]}
}

func (r *Result) allClear() string {
	none := "No crawler"
	if r.Narrowed {
		none += " asked about"
	}
	if len(r.Crawlers) == 0 {
		return none + " came."
	}
	return none + " that is bound by robots.txt broke it."
}

// culprits names the offenders, as a claim unless a check bore out every name.
func (r *Result) culprits() string {
	offenders := r.Offenders()
	switch {
	case !slices.ContainsFunc(r.Crawlers, func(c Crawler) bool { return c.Broke && c.Claimed }):
		return words.List(offenders, 3)
	case len(offenders) == 1:
		return "A client that calls itself " + offenders[0]
	}
	return "Clients that call themselves " + words.List(offenders, 3)
}

// howToStop is "" if the server already refuses all who took what the file blocks.
func (r *Result) howToStop() string {
	isRefused := func(name string) bool { return slices.Contains(r.NowRefused, name) }
	if names := slices.DeleteFunc(slices.Clone(r.Remedy.Stopped), isRefused); len(names) > 0 {
		return "have the server refuse " + words.List(names, mostNames) + ", with the robots enforce command below."
	}
	goesOn := func(c Crawler) bool { return c.Broke && c.Served+c.TooFast > 0 && !isRefused(c.Agent) }
	if slices.ContainsFunc(r.Crawlers, goesOn) {
		return "if they are not the site's own tools, limit or refuse them at the server."
	}
	return ""
}

// finding is empty if no training crawler came.
func (t Training) finding() finding {
	var clauses sentences
	clauses.add(t.Served != nil, "%s still got blocked pages", words.List(t.Served, 3))
	clauses.add(t.Allowed != nil, "robots.txt lets in %s", words.List(t.Allowed, 3))
	if clauses == nil && t.KeptOut == nil {
		return finding{}
	}
	if clauses == nil {
		return finding{says: "The AI training crawlers that came are now kept out: " + words.List(t.KeptOut, 3) + "."}
	}
	clauses.add(t.KeptOut != nil, "no page now goes to %s", words.List(t.KeptOut, 3))
	remedy := "look at the notes on each crawler below."
	if t.Allowed != nil {
		remedy = "nothing, unless AI training is unwelcome; robots generate --block ai-training refuses it."
	}
	return finding{says: "AI training crawlers are not kept out: " + strings.Join(clauses, "; ") + ".", remedy: remedy}
}

func (r *Result) unserved() string { return "robots.txt was not served to " + r.Unserved.String() }

func (r *Result) unconfirmed() string {
	return fmt.Sprintf("the real %s may be kept out, as no request in that name passed its check, "+
		"and the server answered %s", r.Unconfirmed.who(), r.Unconfirmed.Statuses.codes())
}

func (a Answered) who() string { return words.List(crawlers.ByProminence(a.Crawlers), 3) }

// String gives the crawlers and statuses as in "Googlebot and bingbot (403, 429)".
func (a Answered) String() string { return a.who() + " (" + a.Statuses.codes() + ")" }

// enforcement says how to have the server refuse the crawlers that it served blocked URLs.
func (r *Result) enforcement() []string {
	var advice []string
	if r.MaybeNewer {
		advice = append(advice, "If the file is newer than the logs, give its date, as --robots FILE@DATE.")
	}
	if r.Remedy.Stopped == nil {
		return advice
	}
	command := "robots enforce " + shellWord(r.File) + " --for nginx"
	if r.Remedy.Added != nil {
		// Without "all", the names would take the place of those that are refused by default.
		command += " --agent " + crawlers.All
	}
	for _, name := range r.Remedy.Added {
		command += " --agent " + shellWord(name)
	}
	return append(advice,
		fmt.Sprintf("The server gave blocked URLs to %s. To have it refuse them (or --for apache, or caddy):",
			words.List(r.Remedy.Stopped, mostNames)),
		command)
}

var bareWord = regexp.MustCompile(`^[\w./:+-]+$`)

func shellWord(text string) string {
	if bareWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
