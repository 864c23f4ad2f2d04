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

func (c *Counts) add(more Counts) {
	c.Records += more.Records
	c.Kept += more.Kept
	c.Rejected += more.Rejected
	c.Unknown += more.Unknown
	c.Unreadable += more.Unreadable
	c.TooEarly += more.TooEarly
	c.Unseen += more.Unseen
	c.KeptInDoubt += more.KeptInDoubt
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
	t := j.totals
	r := Result{
		Counts: t.Counts, ByAgent: map[string]int64{}, ByAgentAndReason: map[string]map[dialect.Reason]int64{},
		TopOrigins: t.top(), Approximate: t.Rough, MissingOrigins: t.missing,
		ByBasis: map[string]int64{}, Weights: t.Weights,
		Agents: j.labels, KeptUnknown: j.KeepUnknown,
	}
	r.ByReason, _ = t.Reasons.named()
	for _, basis := range index.Bases {
		r.ByBasis[basis.String()] = t.Bases[basis]
	}
	for i, m := range j.crawlers {
		r.ByAgentAndReason[m.Label], r.ByAgent[m.Label] = t.Refused[i].named()
		if m.Entry == nil && !m.IsToken() && m.Label != dialect.Everyone && crawlers.Mistaken(m.Label) == "" {
			r.UnknownAgents = append(r.UnknownAgents, m.Label)
		}
	}
	return r
}
