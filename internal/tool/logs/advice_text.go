package logs

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/verdict/crawlers"
)

// harmWords has, for each kind, its name, its clause with the crawlers and statuses, and why it matters.
var harmWords = map[HarmKind]struct{ name, clause, why string }{
	robotsFailed: {
		"robots.txt failed", "robots.txt failed for %s (%s)",
		"A crawler that cannot get robots.txt may stop crawling the whole site.",
	},
	pagesRefused: {
		"allowed URLs refused", "the server refused %s (%s) on URLs that robots.txt allows",
		"A crawler cannot index what it is refused.",
	},
	pagesFailed: {
		"allowed URLs failed", "pages failed for %s (%s)",
		"Crawlers slow down on server errors, and drop pages that keep failing.",
	},
}

var stepWords = map[Step]string{
	Step(robotsFailed): "have /robots.txt answer 200, even during maintenance, and exempt it from rate limits.",
	Step(pagesRefused): "look for a firewall, CDN or rate-limit rule that catches the crawler. " +
		"If that is meant, block it in robots.txt too.",
	Step(pagesFailed): "look in the server's error log at those times.",
	checkAddresses:    "check the crawlers' addresses before you block anyone.",
	serveFile:         "have /robots.txt answer 200 to everyone.",
	limitOffenders:    "if they are not the site's own tools, limit or refuse them at the server.",
	weighTraining:     "nothing, unless AI training is unwelcome; robots generate --block ai-training refuses it.",
	readNotes:         "look at the notes on each crawler below.",
}

var courseWords = map[Course]string{ongoing: "no recovery logged", intermittent: "on and off", ended: "recovered"}

// Action says what to do first.
func (r *Result) Action() string {
	switch r.FirstStep {
	case noStep:
		return ""
	case relax:
		return "Nothing needs to be done."
	case enforceFile:
		return "What to do: have the server refuse " + words.List(r.toRefuse(), mostNames) +
			", with the robots enforce command below."
	}
	return "What to do: " + stepWords[r.FirstStep]
}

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
