package page

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/robots/robots/internal/crawl/gate"
	"github.com/robots/robots/internal/crawl/unseen"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/read/htmlpage"
	"github.com/robots/robots/internal/read/pagelink"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/verdict/crawlers"
)

// A Cause is a way in which a page is kept out of search, robots.txt aside. Events hold these names.
type Cause string

const (
	NoIndex   Cause = "noindex"   // a tag or a header refuses indexing
	Canonical Cause = "canonical" // the page asks for another to be shown in its place
	Status    Cause = "status"    // the server gives an error, an empty page, or no answer
	Firewall  Cause = "firewall"  // a challenge came in the page's place
	// Unread is no fault of the page: this client did not ask for it, or could not read the answer.
	Unread Cause = "unread"
)

// An Obstacle is what keeps one page out of search. The zero value is none.
type Obstacle struct {
	Cause Cause
	// Detail is the directive and its place, the canonical URL, or the problem.
	Detail string
	// Crawlers has the labels of those that a noindex binds.
	Crawlers []string
}

// Obstacle returns the first thing that keeps the visited page out of the engines' results.
func (v Visit) Obstacle(engines []crawlers.Crawler, now time.Time) Obstacle {
	if failure := v.Failure(); failure.Cause != "" {
		return failure
	}
	// A page that only forwards is often marked noindex, and rightly.
	if _, forwards := v.Refresh(); forwards {
		return Obstacle{}
	}
	var refusal Obstacle
	for _, m := range engines {
		if d, unindexed := v.Page.For(m.Agent).Unindexed(now); unindexed {
			refusal = Obstacle{Cause: NoIndex, Detail: Cite(d), Crawlers: append(refusal.Crawlers, m.Label)}
		}
	}
	if refusal.Cause != "" {
		return refusal
	}
	if v.Page.Empty {
		return Obstacle{Cause: Status, Detail: "an empty page"}
	}
	at := v.Last().URL
	other, err := weburl.Parse(pagelink.Canonical(v.Page, at.String()))
	if err == nil && identity(other) != identity(at) {
		return Obstacle{Cause: Canonical, Detail: other.String()}
	}
	return Obstacle{}
}

// Hidden returns what came in place of the page, if even its status tells nothing of what crawlers get.
func (v Visit) Hidden() *unseen.Answer {
	if answer := unseen.Of(v.Last().Status, v.hiddenPage); answer.HidesStatus() {
		return answer
	}
	return nil
}

// IsWithheld reports whether the Gate did not send a request, which is no fault of what was asked for.
func IsWithheld(err error) bool {
	return errors.Is(err, gate.ErrDisallowed) || errors.Is(err, gate.ErrTooSoon)
}

// Failure says why the page was not given, if it was not.
func (v Visit) Failure() Obstacle {
	hidden, status := v.Hidden(), v.Last().Status
	switch {
	case IsWithheld(v.Err):
		return Obstacle{Cause: Unread, Detail: v.Err.Error()}
	case hidden != nil && hidden.Cause == unseen.Challenge:
		return Obstacle{Cause: Firewall, Detail: hidden.Problem}
	case hidden != nil:
		return Obstacle{Cause: Unread, Detail: hidden.Problem}
	case v.Err != nil:
		return Obstacle{Cause: Status, Detail: words.Shorten(v.Err.Error(), 200)}
	case status/100 != 2:
		return Obstacle{Cause: Status, Detail: fmt.Sprint("status ", status)}
	}
	return Obstacle{}
}

// Cite gives a directive without its line, so that pages of one template read alike.
func Cite(d htmlpage.Directive) string {
	place := "an X-Robots-Tag header"
	if !d.InHeader() {
		place = "a meta tag"
	}
	if d.To != dialect.Everyone {
		place += " for " + d.To
	}
	return fmt.Sprintf("%.60q in %s", d.Text, place)
}

// Refresh returns the other URL to which a page that was given sends its visitors.
func (v Visit) Refresh() (_ weburl.URL, ok bool) {
	if v.Page == nil || v.Last().Status/100 != 2 {
		return weburl.URL{}, false
	}
	at := v.Last().URL
	to, err := weburl.Parse(pagelink.Refresh(v.Page, at.String()))
	return to, err == nil && (to.Origin != at.Origin || to.Sent() != at.Sent())
}

// identity is the same for URLs that differ only in scheme, www, query, case, a final slash or index.html.
func identity(u weburl.URL) string {
	path, _, _ := strings.Cut(u.Sent(), "?")
	path = strings.TrimSuffix(strings.TrimSuffix(path, "/index.html"), "/")
	return strings.TrimPrefix(u.Origin.Host, "www.") + strings.ToLower(path)
}
