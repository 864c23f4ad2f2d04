package filter

import (
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/index"
)

// Counts are of records. Each is kept, rejected, unknown or unreadable; an unknown one may be kept too.
type Counts struct {
	Records    int64 `json:"records"`
	Kept       int64 `json:"kept"`
	Rejected   int64 `json:"rejected"`
	Unknown    int64 `json:"unknown"`
	Unreadable int64 `json:"unreadable"`
	// TooEarly are the unknown ones whose origin was archived only later.
	TooEarly int64 `json:"too_early"`
	// Unseen are the unknown ones whose origin answered with a refusal, a challenge, or what could not be read.
	Unseen int64 `json:"unseen"`
	// KeptInDoubt were judged without the site's latest answer: by an older file or, where the dialect gives up on
	// that, by none.
	KeptInDoubt int64 `json:"kept_in_doubt"`
}

// Weights are the sums of a field, over the records that the counts of the same names count.
type Weights struct {
	Field      string                     `json:"field"`
	Records    float64                    `json:"records"`
	Kept       float64                    `json:"kept"`
	Rejected   float64                    `json:"rejected"`
	Unknown    float64                    `json:"unknown"`
	Unreadable float64                    `json:"unreadable"`
	ByAgent    map[string]float64         `json:"by_agent"`
	ByReason   map[dialect.Reason]float64 `json:"by_reason"`
	ByBasis    map[string]float64         `json:"by_basis"`
	// Unweighed counts the records that have no usable number in the field. They weigh nothing.
	Unweighed int64 `json:"unweighed_records"`
}

// A Result is what a run did. As JSON, it is the summary file.
type Result struct {
	Counts
	// ByAgent counts a record for each crawler that may not have it, and ByReason once, for the first of them.
	ByAgent          map[string]int64                    `json:"by_agent"`
	ByReason         map[dialect.Reason]int64            `json:"by_reason"`
	ByAgentAndReason map[string]map[dialect.Reason]int64 `json:"by_agent_and_reason"`
	// TopOrigins lost most. Their counts are at least so much if Approximate is set.
	TopOrigins     []Loss `json:"top_origins"`
	Approximate    bool   `json:"top_origins_approximate"`
	MissingOrigins int64  `json:"missing_origins"`
	// ByBasis counts the records that could be read.
	ByBasis map[string]int64 `json:"by_basis"`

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
		Counts: Counts{
			Records: t[allRecords].Records, Kept: t[keptRecords].Records, Rejected: t[rejectedRecords].Records,
			Unknown: t[unknownRecords].Records, Unreadable: t[unreadableRecords].Records,
			TooEarly: t[tooEarlyRecords].Records, Unseen: t[unseenRecords].Records,
			KeptInDoubt: t[doubtfulRecords].Records,
		},
		ByAgentAndReason: map[string]map[dialect.Reason]int64{},
		TopOrigins:       j.totals.top(), Approximate: j.totals.rough, MissingOrigins: j.totals.missing,
		Agents: j.labels, KeptUnknown: j.KeepUnknown,
	}
	w := &Weights{
		Field: j.Fields.Weight, Records: t[allRecords].Weight, Kept: t[keptRecords].Weight,
		Rejected: t[rejectedRecords].Weight, Unknown: t[unknownRecords].Weight, Unreadable: t[unreadableRecords].Weight,
		Unweighed: t[unweighedRecords].Records,
	}
	if w.Field != "" {
		r.Weights = w
	}
	byBasis, byAgent := map[string]amount{}, map[string]amount{}
	for _, basis := range index.Bases {
		byBasis[basis.String()] = t[basisHeading(basis)]
	}
	for i, m := range j.crawlers {
		refused, total := t.byReason(crawlerHeading(i, reasons[0]))
		byAgent[m.Label] = total
		r.ByAgentAndReason[m.Label], _ = split(refused)
		if m.Entry == nil && !m.IsToken() && m.Label != dialect.Everyone && crawlers.Mistaken(m.Label) == "" {
			r.UnknownAgents = append(r.UnknownAgents, m.Label)
		}
	}
	byReason, _ := t.byReason(firstReason)
	r.ByReason, w.ByReason = split(byReason)
	r.ByBasis, w.ByBasis = split(byBasis)
	r.ByAgent, w.ByAgent = split(byAgent)
	return r
}

// byReason reads a heading for each reason, from the first on, and leaves out those without records.
func (t tally) byReason(first int) (amounts map[dialect.Reason]amount, total amount) {
	amounts = map[dialect.Reason]amount{}
	for i, reason := range reasons {
		if a := t[first+i]; a.Records > 0 {
			amounts[reason], total = a, total.plus(a)
		}
	}
	return amounts, total
}

func split[K comparable](amounts map[K]amount) (counts map[K]int64, weights map[K]float64) {
	counts, weights = map[K]int64{}, map[K]float64{}
	for key, a := range amounts {
		counts[key], weights[key] = a.Records, a.Weight
	}
	return counts, weights
}
