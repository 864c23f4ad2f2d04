package logs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/verdict/crawlers"
)

var harmWords = map[HarmKind]struct{ what, why, action string }{
	robotsFailed: {
		"robots.txt failed", "A crawler that cannot get robots.txt may stop crawling the whole site.",
		"have /robots.txt answer 200, even during maintenance, and exempt it from rate limits.",
	},
	pagesRefused: {
		"allowed URLs refused", "A crawler cannot index what it is refused.",
		"look for a firewall, CDN or rate-limit rule that catches the crawler. " +
			"If that is meant, block it in robots.txt too.",
	},
	pagesFailed: {
		"allowed URLs failed", "Crawlers slow down on server errors, and drop pages that keep failing.",
		"look in the server's error log at those times.",
	},
}

var courseWords = map[Course]string{ongoing: "no recovery logged", intermittent: "on and off", ended: "recovered"}

// Action says what to do first.
func (r *Result) Action() string {
	for _, kind := range harmKinds {
		isGrave := func(h Harm) bool { return h.Kind == kind && h.Grave }
		if r.names(func(c Crawler) bool { return slices.ContainsFunc(c.Harms, isGrave) }) != nil {
			return "What to do: " + harmWords[kind].action
		}
	}
	isNowRefused := func(name string) bool { return slices.Contains(r.NowRefused, name) }
	toRefuse := slices.DeleteFunc(slices.Clone(r.Remedy.Stopped), isNowRefused)
	goesOn := func(c Crawler) bool { return c.Broke && c.Served+c.TooFast > 0 && !isNowRefused(c.Agent) }
	switch {
	case r.Unjudged != nil:
		return ""
	case len(toRefuse) > 0:
		return "What to do: have the server refuse " + words.List(toRefuse, mostNames) +
			", with the robots enforce command below."
	case r.doubt() != "" || r.Unconfirmed != "":
		return "What to do: check the crawlers' addresses before you block anyone."
	case r.Unserved != "":
		return "What to do: have /robots.txt answer 200 to everyone."
	case r.names(goesOn) != nil:
		return "What to do: if they are not the site's own tools, limit or refuse them at the server."
	case len(r.Training.Allowed) > 0:
		return "What to do: nothing, unless AI training is unwelcome; robots generate --block ai-training refuses it."
	case r.isUncertain() || len(r.Training.Served) > 0:
		return "What to do: look at the notes on each crawler below."
	}
	return "Nothing needs to be done."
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

func shellWord(text string) string {
	if bareWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
