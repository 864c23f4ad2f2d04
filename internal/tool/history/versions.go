package history

import (
	"context"

	"github.com/robots/robots/internal/tool/diff"
	"github.com/robots/robots/internal/verdict"
)

// A Version is a snapshot whose meaning differs from that of the one before.
type Version struct {
	Moment
	Summary string `json:"summary"`
	verdict.Sight
	// Edits has a line for each of the first few. There are none unless both snapshots are files.
	Edits []string `json:"-"`
}

const mostEdits = 5

// findVersions lists the first snapshot, and each whose meaning is new.
func (r *reader) findVersions(ctx context.Context) error {
	// previous is the step before, and good the latest that was no outage or error page.
	var previous, good *step
	return r.eachStep(func(now step) (err error) {
		isNew := previous == nil || now.Kind != previous.Kind || now.doubt != previous.doubt
		var change diff.Result
		if now.Kind < ErrorPage && good != nil {
			if change, err = now.Compare(ctx, good.Snapshot, r.Crawlers); err != nil {
				return err
			}
			// To have no file and to have one that says nothing are the same.
			bothHaveText := now.Text.Doc.Text != "" && good.Text.Doc.Text != ""
			isNew = !change.Equal() || previous.Kind >= ErrorPage || isNew && bothHaveText
		}
		if isNew {
			v := Version{Moment: now.at, Sight: now.sight}
			switch {
			case now.doubt != "":
				v.Summary = now.doubt
				r.result.Incomplete = true
			case good == nil || now.Kind != File:
				v.Summary = now.Describe(ctx)
			default:
				v.Summary, v.Edits = describeChange(*previous, change), change.Brief(mostEdits)
				r.result.Incomplete = r.result.Incomplete || change.Undecided != nil
			}
			err = r.Version(v)
		}
		previous = &now
		if now.Kind < ErrorPage {
			good = &now
		}
		return err
	})
}
