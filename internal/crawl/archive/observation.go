package archive

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/robots/robots/internal/crawl/unseen"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/syntax"
)

// An Answer is how a fetch of robots.txt ended.
type Answer struct {
	// Status is 0 if there was no answer. Problem says why, or what stood in for the site's own answer.
	Status  int
	Problem string
	// Location is where the last of the Redirects led.
	Redirects int
	Location  string
	// Body is set exactly if Status is 2xx and there is no Problem.
	Body BodyID
}

// Failed reports whether the answer says nothing about the file.
func (a Answer) Failed() bool {
	return dialect.Failed(a.Status) || unseen.Of(a.Status, a.Problem).HidesStatus()
}

// An Observation is a run of fetches with one answer.
type Observation struct {
	Answer
	First, Last time.Time
	// between has the times between those two. They tell where to split the run, if another answer turns up later.
	between []byte
}

// MaxSightings is how many of an observation's times are kept. Past that, the closest are thinned out.
const MaxSightings = 150

func newObservation(answer Answer, times []int64) Observation {
	for len(times) > MaxSightings {
		closest := 1
		for i := 2; i < len(times)-1; i++ {
			if times[i+1]-times[i-1] < times[closest+1]-times[closest-1] {
				closest = i
			}
		}
		times = slices.Delete(times, closest, closest+1)
	}
	o := Observation{Answer: answer, First: timeOf(times[0]), Last: timeOf(times[len(times)-1])}
	for i := 1; i < len(times)-1; i++ {
		o.between = binary.AppendUvarint(o.between, uint64(times[i]-times[i-1]))
	}
	return o
}

// times returns when the answer is known to have been given, in order.
func (o Observation) times() []int64 {
	times := []int64{o.First.UnixMilli()}
	for rest := o.between; ; {
		step, n := binary.Uvarint(rest)
		if n <= 0 {
			break
		}
		times, rest = append(times, times[len(times)-1]+int64(step)), rest[n:]
	}
	if o.Last.After(o.First) {
		times = append(times, o.Last.UnixMilli())
	}
	return times
}

// LastSeenBy returns the latest time that the answer was given, up to a time that is not before First.
func (o Observation) LastSeenBy(at time.Time) time.Time {
	if !at.Before(o.Last) {
		return o.Last
	}
	times := o.times()
	after, _ := slices.BinarySearch(times, at.UnixMilli()+1)
	return timeOf(times[after-1])
}

func (o Observation) equal(other Observation) bool {
	return o.Answer == other.Answer && o.First.Equal(other.First) && o.Last.Equal(other.Last) &&
		bytes.Equal(o.between, other.between)
}

const observationColumns = "first_seen, last_seen, status, problem, redirects, location, body, sightings"

func scanObservation(row *sqlite3.Stmt) Observation {
	return Observation{
		First: timeOf(row.ColumnInt64(0)), Last: timeOf(row.ColumnInt64(1)),
		Answer: Answer{row.ColumnInt(2), row.ColumnText(3), row.ColumnInt(4), row.ColumnText(5),
			BodyID(row.ColumnInt64(6))},
		between: row.ColumnBlob(7, nil),
	}
}

// Add notes that an origin gave an answer at a time, and reports whether that was news.
// The archive comes out the same whatever the order, and however often.
func (tx *Tx) Add(origin string, at time.Time, answer Answer) (news bool) {
	return tx.add(origin, answer, []int64{at.UnixMilli()})
}

type sighting struct {
	at int64
	Answer
}

func (tx *Tx) add(origin string, answer Answer, times []int64) (news bool) {
	old := tx.around(origin, times[0], times[len(times)-1])
	all := sightingsOf(old)
	for _, at := range times {
		i, taken := slices.BinarySearchFunc(all, at, func(s sighting, at int64) int { return cmp.Compare(s.at, at) })
		switch {
		case !taken:
			all, news = slices.Insert(all, i, sighting{at, answer}), true
		case tx.outranks(answer, all[i].Answer):
			all[i].Answer, news = answer, true
		}
	}
	if news {
		tx.replace(origin, old, runsOf(all))
	}
	return news
}

// around returns the observations that a span of time touches, and a neighbour on either side.
func (tx *Tx) around(origin string, from, to int64) (found []Observation) {
	const query = "SELECT " + observationColumns + ` FROM observations WHERE origin = ?1 AND first_seen >= coalesce(
		(SELECT max(first_seen) FROM observations WHERE origin = ?1 AND first_seen < ?2), ?2) ORDER BY first_seen`
	for row := range tx.rows(query, origin, from) {
		found = append(found, scanObservation(row))
		if row.ColumnInt64(0) > to {
			break
		}
	}
	return found
}

// outranks chooses between two answers of one millisecond, by nothing that depends on their order.
// A file comes before no file, and that before a failure. Of two files, the one that refuses more comes first.
func (tx *Tx) outranks(a, b Answer) bool {
	if a == b {
		return false
	}
	if a.Failed() != b.Failed() {
		return b.Failed()
	}
	bodyA, bodyB := tx.Body(a.Body), tx.Body(b.Body)
	return cmp.Or(
		cmp.Compare(a.Status, b.Status),
		cmp.Compare(refusalsIn(bodyB), refusalsIn(bodyA)),
		cmp.Compare(a.Redirects, b.Redirects),
		bytes.Compare(bodyA.SHA256[:], bodyB.SHA256[:]),
		cmp.Compare(a.Location, b.Location),
		cmp.Compare(a.Problem, b.Problem),
	) < 0
}

// refusalsIn counts the lines of a file that can refuse something.
func refusalsIn(body Body) (count int) {
	text, _ := body.Text() // a damaged body has none, and gives way
	doc := syntax.Parse(text)
	for _, line := range doc.Lines {
		switch line.Field {
		case syntax.Disallow, syntax.ContentSignal, syntax.ContentUsage:
			if doc.Slice(line.Value) != "" {
				count++
			}
		}
	}
	return count
}

func runsOf(all []sighting) (runs []Observation) {
	var times []int64
	for i, s := range all {
		times = append(times, s.at)
		if i+1 == len(all) || all[i+1].Answer != s.Answer {
			runs, times = append(runs, newObservation(s.Answer, times)), times[:0]
		}
	}
	return runs
}

// replace writes only what differs. Both lists are in order.
func (tx *Tx) replace(origin string, old, fresh []Observation) {
	find := func(list []Observation, o Observation) (int, bool) {
		return slices.BinarySearchFunc(list, o, func(a, b Observation) int { return a.First.Compare(b.First) })
	}
	for _, o := range old {
		if _, stays := find(fresh, o); !stays {
			tx.exec("DELETE FROM observations WHERE origin = ? AND first_seen = ?", origin, o.First)
		}
	}
	for _, o := range fresh {
		if i, was := find(old, o); !was || !old[i].equal(o) {
			tx.exec("REPLACE INTO observations (origin, "+observationColumns+") "+
				"VALUES (?, ?, ?, ?, ?, ?, ?, nullif(?, 0), ?)",
				origin, o.First, o.Last, o.Status, o.Problem, o.Redirects, o.Location, int64(o.Body), o.between)
		}
	}
}
