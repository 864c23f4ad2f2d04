package audit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots/internal/output/words"
)

// A reason says why something was not looked at, and what to do about that.
type reason struct {
	cause, action string
	// incomplete is set if it leaves the audit without an answer.
	incomplete bool
}

var (
	withheld    = reason{cause: "robots.txt does not let the audit", action: "If the site is yours, add --own-site."}
	rateLimited = reason{"the server kept answering 429 or 503", "Audit again later.", true}
	// What a firewall answers says nothing of what crawlers get.
	firewalled = reason{
		"a firewall or a proxy answered in the site's place",
		"Cannot tell what crawlers get: let this client through, and audit again.", true,
	}
	failed    = reason{cause: "the server gave an error or no answer"}
	unopened  = reason{cause: "the folder did not give it"}
	elsewhere = reason{cause: "it lies outside what is audited"}
)

// An omission counts what was left out for one reason.
type omission struct {
	reason
	noun, first string
	count       int
}

func (a *audit) omit(why reason, noun, address string) {
	a.Incomplete = a.Incomplete || why.incomplete
	at := slices.IndexFunc(a.omissions, func(o omission) bool { return o.reason == why && o.noun == noun })
	if at < 0 {
		at = len(a.omissions)
		a.omissions = append(a.omissions, omission{reason: why, noun: noun, first: address})
	}
	a.omissions[at].count++
}

func (o omission) String() string {
	return strings.TrimSpace(fmt.Sprintf("Not read, as %s: %s (%s). %s",
		o.cause, words.Count(o.count, o.noun), placeOf(o.first, o.count), o.action))
}

func (a *audit) unseen(format string, args ...any) {
	a.Unseen = append(a.Unseen, fmt.Sprintf(format, args...))
}
