package logs

import (
	"slices"
	"strings"

	"github.com/robots/robots/internal/engine/catalogue"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/verdict/crawlers"
)

const (
	// mostStrangers caps the bots that neither the catalogue nor a file names.
	mostStrangers = 1000
	otherBots     = "(other bots)"
	// longestName keeps a header that is one long word from filling a report.
	longestName = 64
)

type crawler struct {
	member crawlers.Crawler
	// pooled is set for the bots past the cap, which share a tally.
	pooled     bool
	own, apart *tally
}

// An identifier knows crawlers by their User-Agent headers.
type identifier struct {
	byHeader    map[string]*crawler // nil for a browser
	headerBytes int
	byName      map[string]*crawler
	addressed   map[string]bool // the names in the files
	strangers   int
	pool        *crawler
	// only has the names that the report is narrowed to, or is nil.
	only     map[string]bool
	dialects []dialect.Dialect
}

func newIdentifier(files []*crawlers.File, chosen crawlers.Selection) (*identifier, error) {
	r := &identifier{
		byHeader: map[string]*crawler{}, byName: map[string]*crawler{}, addressed: map[string]bool{},
		pool:     &crawler{member: crawlers.Crawler{Label: otherBots}.In(chosen.Reading()), pooled: true},
		dialects: chosen.Dialects,
	}
	for _, f := range files {
		for _, name := range f.View(dialect.RFC9309).Names() {
			r.addressed[syntax.Fold(name)] = true
		}
	}
	if slices.ContainsFunc(chosen.Or(crawlers.All).Names, crawlers.IsAll) {
		return r, nil
	}
	members, err := chosen.Resolve()
	r.only = map[string]bool{}
	for _, m := range members {
		r.only[m.Key()] = true
	}
	return r, err
}

// named reports whether a file or the user speaks of a client by name.
func (r *identifier) named(key string) bool { return r.addressed[key] || r.only[key] }

// wanted takes * for the crawlers that no file names.
func (r *identifier) wanted(key string) bool {
	return r.only == nil || r.only[key] || r.only[dialect.Everyone] && !r.addressed[key]
}

// identify returns nil for a browser, any other client that is no crawler, and a
// crawler that is not wanted.
func (r *identifier) identify(header string) *crawler {
	const mostBytes, perEntry = 4 << 20, 64
	c, seen := r.byHeader[header]
	if !seen {
		r.headerBytes += len(header) + perEntry
		if r.headerBytes > mostBytes {
			clear(r.byHeader)
			r.headerBytes = len(header) + perEntry
		}
		header = strings.Clone(header)
		c = r.find(header)
		r.byHeader[header] = c
	}
	return c
}

func (r *identifier) find(header string) *crawler {
	sender := catalogue.InUse().Sender(header)
	if sender.Entry != nil {
		return r.register(crawlers.Of(sender.Entry))
	}
	name, key := sender.Name, syntax.Fold(sender.Name)
	if catalogue.IsBrowser(name) || !sender.Crawls && !r.named(key) {
		return nil
	}
	if !r.named(key) {
		name = words.Shorten(name, longestName)
		key = syntax.Fold(name)
	}
	if !r.wanted(key) {
		return nil
	}
	if !r.named(key) && r.byName[key] == nil {
		if r.strangers == mostStrangers {
			return r.pool
		}
		r.strangers++
	}
	m := crawlers.Named(strings.Clone(name))
	if m.Entry == nil {
		m.Agent.Fallbacks = dialect.HeaderFallbacks(header)
	}
	return r.register(m)
}

func (r *identifier) register(m crawlers.Crawler) *crawler {
	key := m.Key()
	if !r.wanted(key) {
		return nil
	}
	if len(r.dialects) > 0 {
		m = m.In(r.dialects[0])
	}
	if r.byName[key] == nil {
		r.byName[key] = &crawler{member: m}
	}
	return r.byName[key]
}
