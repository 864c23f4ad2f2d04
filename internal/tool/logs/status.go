package logs

import (
	"maps"

	"github.com/robots/robots/internal/engine/dialect"
)

// Statuses counts responses by their status, which is 0 if it was not logged.
type Statuses map[int]int

func (s Statuses) only(test func(status int) bool) Statuses {
	kept := maps.Clone(s)
	maps.DeleteFunc(kept, func(status, _ int) bool { return !test(status) })
	return kept
}

// hungUp is what nginx logs when it is told to close the connection unanswered.
const hungUp = 444

// isServed includes 304, by which a crawler keeps the page that it has.
func isServed(status int) bool { return status/100 == 2 || status == 304 }

// isRefusal reports whether a status is one that servers and firewalls turn crawlers away with.
func isRefusal(status int) bool {
	switch status {
	case 401, 402, 403, 406, 418, 429, hungUp, 451:
		return true
	}
	return false
}

func isServerError(status int) bool { return status/100 == 5 }

// received returns the status as a dialect must read it. A log has some that are never
// sent: 499 from nginx and 460 from AWS say that the client gave up waiting.
func received(status int) int {
	switch status {
	case hungUp, 460, 499:
		return 0
	case 304:
		return 200
	}
	return status
}

// isOutage reports whether a logged status is a failure to say whether there is a robots.txt.
func isOutage(status int) bool { return dialect.Failed(received(status)) }

func isRedirect(status int) bool { return status/100 == 3 && status != 304 }

// isFinal is false for a redirect, whose end is logged elsewhere, and for an unknown status.
func isFinal(status int) bool { return status >= 200 && !isRedirect(status) }
