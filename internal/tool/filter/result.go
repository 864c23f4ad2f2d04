package filter

import (
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/index"
)

// Sums are counts of records, or the sums of a field over the same records.
// Each record is kept, rejected, unknown or unreadable; an unknown one may be kept too.
type Sums[N int64 | float64] struct {
	Records    N `json:"records"`
	Kept       N `json:"kept"`
	Rejected   N `json:"rejected"`
	Unknown    N `json:"unknown"`
	Unreadable N `json:"unreadable"`
	// ByAgent has a record for each crawler that may not have it, and ByReason once, for the first of them.
	ByAgent  map[string]N         `json:"by_agent"`
	ByReason map[dialect.Reason]N `json:"by_reason"`
	// ByBasis has the records that could be read.
	ByBasis map[string]N `json:"by_basis"`
}

// Weights are the sums of a field.
type Weights struct {
	Field string `json:"field"`
	Sums[float64]
	// Unweighed counts the records that have no usable number in the field. They weigh nothing.
	Unweighed int64 `json:"unweighed_records"`
}

// A Result is what a run did. As JSON, it is the summary file.
type Result struct {
	Sums[int64]
	// TooEarly are the unknown records whose origin was archived only later.
	TooEarly int64 `json:"too_early"`
	// Unseen are the unknown ones whose origin answered with a refusal, a challenge, or what could not be read.
	Unseen int64 `json:"unseen"`
	// KeptInDoubt were judged without the site's latest answer: by an older file or, where the dialect gives up on
	// that, by none.
	KeptInDoubt      int64                               `json:"kept_in_doubt"`
	ByAgentAndReason map[string]map[dialect.Reason]int64 `json:"by_agent_and_reason"`
	// TopOrigins lost most. Their counts are at least so much if Approximate is set.
	TopOrigins     []Loss `json:"top_origins"`
	Approximate    bool   `json:"top_origins_approximate"`
	MissingOrigins int64  `json:"missing_origins"`

	// Weights is nil unless a field is summed, Shards unless there is an out-dir, and Manifest unless it is wanted.
	Weights  *Weights  `json:"weights,omitempty"`
	Shards   *Shards   `json:"shards,omitempty"`
	Manifest *Manifest `json:"manifest,omitempty"`

	// Agents are the crawlers in the order given. UnknownAgents are those of them that the catalogue lacks.
	Agents, UnknownAgents []string `json:"-"`
	// KeptUnknown is set if the Unknown records are among the Kept.
	KeptUnknown bool `json:"-"`
	// MadeArchive is set if there was no archive, and an empty one was made.
	MadeArchive bool `json:"-"`
}

// A Loss is how many of an origin's records were rejected.
type Loss struct {
	Origin   string  `json:"origin"`
	Rejected int64   `json:"rejected"`
	Weight   float64 `json:"weight,omitempty"`
}

// Shards says what became of the files of a folder.
type Shards struct {
	Done   int       `json:"done"`
	Failed []Failure `json:"failed"`
	// Skipped are those of Done that an earlier run wrote. The summary leaves them out, so that it is equal either way.
	Skipped    int      `json:"-"`
	PassedOver []string `json:"-"`
}

// A Failure is a shard that got no output, and is in no count.
type Failure struct {
	Path  string `json:"path"`
	Error string `json:"error"`
}

func (j *job) result() Result {
	t := j.totals.tally
	r := Result{
		Sums:     sumsOf(t, j.labels, countOf),
		TooEarly: t[tooEarlyRecords].Records, Unseen: t[unseenRecords].Records, KeptInDoubt: t[doubtfulRecords].Records,
		TopOrigins: j.totals.top(), Approximate: j.totals.rough, MissingOrigins: j.totals.missing,
		Agents: j.labels, KeptUnknown: j.KeepUnknown, ByAgentAndReason: map[string]map[dialect.Reason]int64{},
	}
	if j.Fields.Weight != "" {
		r.Weights = &Weights{j.Fields.Weight, sumsOf(t, j.labels, weightOf), t[unweighedRecords].Records}
	}
	for i, m := range j.crawlers {
		r.ByAgentAndReason[m.Label], _ = byReason(t[crawlerHeading(i, reasons[0]):], countOf)
		if m.Entry == nil && !m.IsToken() && m.Label != dialect.Everyone && crawlers.Mistaken(m.Label) == "" {
			r.UnknownAgents = append(r.UnknownAgents, m.Label)
		}
	}
	return r
}

func countOf(a amount) int64    { return a.Records }
func weightOf(a amount) float64 { return a.Weight }

func sumsOf[N int64 | float64](t tally, agents []string, of func(amount) N) Sums[N] {
	s := Sums[N]{
		Records: of(t[allRecords]), Kept: of(t[keptRecords]), Rejected: of(t[rejectedRecords]),
		Unknown: of(t[unknownRecords]), Unreadable: of(t[unreadableRecords]),
		ByAgent: map[string]N{}, ByBasis: map[string]N{},
	}
	s.ByReason, _ = byReason(t[firstReason:], of)
	for i, agent := range agents {
		_, s.ByAgent[agent] = byReason(t[crawlerHeading(i, reasons[0]):], of)
	}
	for _, basis := range index.Bases {
		s.ByBasis[basis.String()] = of(t[basisHeading(basis)])
	}
	return s
}

// byReason reads one heading for each reason, and leaves out those without records.
func byReason[N int64 | float64](headings tally, of func(amount) N) (sums map[dialect.Reason]N, total N) {
	sums = map[dialect.Reason]N{}
	for i, reason := range reasons {
		if a := headings[i]; a.Records > 0 {
			sums[reason] = of(a)
			total += of(a)
		}
	}
	return sums, total
}
