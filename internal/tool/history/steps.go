package history

import (
	"cmp"
	"time"

	"github.com/robots/robots/internal/output/field"
	"github.com/robots/robots/internal/verdict"
)

// A reader makes a Result of snapshots.
type reader struct {
	Request
	snapshots Snapshots
	result    Result
}

// A step is a snapshot that counts.
type step struct {
	Snapshot
	at Moment
	// sight is set if there is no telling what the file said, and doubt then says so in a sentence.
	sight verdict.Sight
	doubt string
}

func stepOf(s Snapshot, after *time.Time) step {
	st := step{Snapshot: s, at: Moment{s.First, after, s.Answer.Status, s.Commit}}
	switch {
	case s.Unseen != nil:
		st.sight.Unseen, st.doubt = s.Unseen.Problem, cannotTell(s.Unseen)
	case s.Damage != nil:
		st.Kind, st.sight.Unseen = Outage, s.Damage.Error()
		st.doubt = "Cannot tell what robots.txt said, since " + s.Damage.Error() + "."
	}
	return st
}

// eachStep visits the snapshots that count. A damaged file always does, and so does an answer that was kept from
// this client if the file has not been seen since: the version before must not pass for the latest.
func (r *reader) eachStep(visit func(step) error) error {
	var (
		after         *time.Time // when the last file was last seen
		troubledSince time.Time  // when the snapshots that were passed over since then began
		hidden        *step      // the first of those that was kept from this client
		passedOver    int
		found         bool
	)
	for s, err := range r.snapshots {
		if err != nil && s.Damage == nil {
			return err
		}
		st := stepOf(s, after)
		if !r.All && s.Kind >= ErrorPage {
			passedOver++
			troubledSince = cmp.Or(troubledSince, s.First)
			if hidden == nil && s.Unseen != nil {
				hidden = &st
			}
			continue
		}
		troubledSince, hidden, found = time.Time{}, nil, true
		if err := visit(st); err != nil {
			return err
		}
		if s.Commit == "" && st.doubt == "" {
			after = &s.Last
		}
	}
	if hidden != nil {
		r.result.PassedOver = passedOver - 1
		return visit(*hidden)
	}
	if !found {
		return field.Errorf("there is no robots.txt to tell of, only outages and error pages: %v lists them", allField)
	}
	r.result.PassedOver, r.result.TroubledSince = passedOver, troubledSince
	return nil
}
