package index

import (
	"cmp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/panics"
	"github.com/robots/robots/internal/engine/pattern"
	"github.com/robots/robots/internal/read/weburl"
)

// ByUsage is the reason for a URL that may be fetched, but not used for the purpose.
const ByUsage dialect.Reason = "usage"

// A Source knows the standings of origins, and holds their rules: an Index, or a screen over an archive.
type Source interface {
	Store
	// Find sets the standing of each query. Only a Judge may call it.
	Find([]Query) error
	// IsExact reports whether each origin is judged alone, and never by a twin.
	IsExact() bool
}

// A Query is a URL to be judged.
type Query struct {
	URL weburl.URL
	// At counts only for a Source that judges each URL at its own time.
	At time.Time

	// The rest is set by Judge, and holds until its next call.
	Standing
	// Refusals are in the order of the crawlers. If the site is unknown there is one, of no crawler, that says why.
	Refusals []Refusal
	// decider is the place of the answer that decided.
	decider int

	hash  uint64
	place int64
	site  Ref
}

// A Refusal is why some of the crawlers may not have a URL.
type Refusal struct {
	// Crawlers has their places among those of the question.
	Crawlers []int
	Reason   dialect.Reason
	// Line is that of the robots.txt, if one decides, and Pattern that of a rule.
	Line    int
	Pattern string
	// Source quotes what refuses the purpose.
	Source string
}

// Evidence returns the answer that a query was judged by. It shares the memory of the URL.
func (q *Query) Evidence() Evidence {
	basis, answer := q.Bases[q.decider], &q.Answers[q.decider]
	if basis == None {
		return Evidence{}
	}
	e := Evidence{basis, q.URL.Origin, time.UnixMilli(answer.FetchedAt).UTC(), answer.SHA256}
	if site, spelling := SiteOf(e.Origin); spelling != answer.From {
		e.Origin = answer.From.Of(site)
	}
	return e
}

// A Judge judges URLs a round at a time. Its zero value is ready, and is for one goroutine.
type Judge struct {
	store    Store
	refusals []Refusal
	places   []int
	agents   []string
	set      pattern.Set

	tests, sets, abouts buffer
}

// RoundSize is how many queries are best judged together.
const RoundSize = 512

// Judge sets the standing and the refusals of each query. Nothing that it sets shares memory with the source.
func (j *Judge) Judge(source Source, queries []Query) error {
	j.store, j.refusals, j.places, j.agents = source, j.refusals[:0], j.places[:0], j.agents[:0]
	j.tests.ref, j.sets.ref, j.abouts.ref = 0, 0, 0
	defer func() { j.store, j.set = nil, pattern.Set{} }()
	return readFrom(source, func() error {
		if err := source.Find(queries); err != nil {
			return err
		}
		if err := j.warm(queries); err != nil {
			return err
		}
		for i := range queries {
			if err := j.judge(&queries[i]); err != nil {
				return err
			}
			if err := j.judgeWithoutDot(source, &queries[i]); err != nil {
				return err
			}
		}
		return nil
	})
}

// readFrom runs read, and makes sure that the store could be trusted meanwhile.
func readFrom(s Store, read func() error) error {
	err := panics.Catch(func(any) error { return s.damaged() }, read)
	return cmp.Or(s.unchanged(), err)
}

// warm has the rules of all the queries fetched from memory side by side. In a data set in random order,
// waiting for them one at a time would take most of the time that judging does.
func (j *Judge) warm(queries []Query) error {
	var sum byte
	for i := range queries {
		if q := &queries[i]; q.Bases[0] != None {
			sum += j.store.warm(q.Answers[0].Rules)
		}
	}
	for i := range queries {
		q := &queries[i]
		if q.Bases[0] == None {
			continue
		}
		tests, err := j.testsOf(&q.Answers[0])
		if err != nil {
			return err
		}
		q.site = tests[0].set
	}
	for i := range queries {
		sum += j.store.warm(queries[i].site)
	}
	runtime.KeepAlive(sum)
	return nil
}

func (j *Judge) testsOf(answer *Answer) ([]test, error) {
	const testSize = 24
	record, err := j.store.read(answer.Rules, &j.tests)
	if err != nil {
		return nil, err
	}
	tests, _ := pattern.CutRaw[test](record, len(record)/testSize)
	return tests, nil
}

func (j *Judge) judge(q *Query) error {
	before := len(j.refusals)
	q.decider = 0
	if q.Bases[0] == None {
		j.refusals = append(j.refusals, Refusal{Reason: gapReasons[q.Gap]})
	}
	for i := 0; i < len(q.Answers) && q.Bases[i] != None && len(j.refusals) == before; i++ {
		if err := j.addRefusals(&q.Answers[i], q.URL.Sent()); err != nil {
			return err
		}
		if len(j.refusals) > before {
			q.decider = i
		}
	}
	q.Refusals = slices.Clip(j.refusals[before:])
	return nil
}

// judgeWithoutDot takes a.example for a twin of a.example., which is the same name. Many servers have no file under
// the name with the dot, so the twin's refusals hold whatever that one answered.
func (j *Judge) judgeWithoutDot(source Source, q *Query) error {
	host := strings.Replace(strings.TrimSuffix(q.URL.Origin.Host, "."), ".:", ":", 1)
	if host == q.URL.Origin.Host || source.IsExact() || q.isRefused() {
		return nil
	}
	round := []Query{{URL: q.URL, At: q.At}}
	twin := &round[0]
	twin.URL.Origin.Host = host
	if err := source.Find(round); err != nil || twin.Bases[0] == None {
		return err
	}
	err := j.judge(twin)
	if q.Bases[0] == None || twin.isRefused() {
		twin.Bases[twin.decider] = Twin
		*q = *twin
	}
	return err
}

func (q *Query) isRefused() bool { return q.Bases[0] != None && len(q.Refusals) > 0 }

func (j *Judge) addRefusals(answer *Answer, sent string) error {
	tests, err := j.testsOf(answer)
	for err == nil && len(tests) > 0 {
		cohort := tests[:1+tests[0].voices]
		tests = tests[len(cohort):]
		var r Refusal
		if outcome := answer.Outcomes[cohort[0].dialect]; outcome == dialect.Obey {
			err = j.findRefusal(cohort, sent, &r)
		} else if d := outcome.Decision(); !d.Allowed {
			r.Reason = d.Reason
		}
		if err == nil && r.Reason != "" {
			r.Crawlers, err = j.members(cohort[0].about)
			j.refusals = append(j.refusals, r)
		}
	}
	return err
}

// findRefusal leaves r as it is for a URL that a cohort may have.
func (j *Judge) findRefusal(cohort []test, sent string, r *Refusal) error {
	for i := range cohort {
		t := &cohort[i]
		if t.set == 0 {
			continue
		}
		flat, err := j.store.read(t.set, &j.sets)
		if err != nil {
			return err
		}
		j.set = pattern.FromFlat(flat)
		rule, refused := t.dialect.Refusal(&j.set, sent)
		if !refused {
			continue
		}
		if i == 0 {
			*r = Refusal{Reason: dialect.ByRule, Line: int(rule.Line), Pattern: strings.Clone(rule.Written)}
			return nil
		}
		var token []byte
		if t.about != 0 {
			token, err = j.store.read(t.about, &j.abouts)
		}
		voice := dialect.Voice{Field: t.field, Token: string(token)}
		*r = Refusal{Reason: ByUsage, Line: int(rule.Line), Source: voice.Cite(rule)}
		return err
	}
	return nil
}

func (j *Judge) members(ref Ref) ([]int, error) {
	record, err := j.store.read(ref, &j.abouts)
	if err != nil {
		return nil, err
	}
	places, _ := pattern.CutRaw[uint32](record, len(record)/4)
	start := len(j.places)
	for _, place := range places {
		j.places = append(j.places, int(place))
	}
	return slices.Clip(j.places[start:]), nil
}
