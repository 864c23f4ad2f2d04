package screen

import (
	"slices"
	"sync"

	"github.com/robots/robots/internal/crawl/archive"
	"github.com/robots/robots/internal/crawl/unseen"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/index"
)

// A compiler stores the rules of an archive's bodies in an index, each body once. It is safe to share.
type compiler struct {
	Question
	addRules func([]index.Cohort) (index.Ref, error)
	// forgets is set if a body is seldom needed twice, so that only so many need be remembered.
	forgets bool

	mu    sync.Mutex
	files map[fileKey]compiledFile
}

// A fileKey has the status, since an empty body is a file under 200 and a challenge under 202.
type fileKey struct {
	body   archive.BodyID
	status int
}

// A compiledFile is one body.
type compiledFile struct {
	rules  index.Ref
	sha256 [32]byte
	// kind is Hidden for a firewall's page that was archived as if it were the file. Under Exact, any other is a File.
	kind Kind
}

func (c *compiler) known(key fileKey) (compiledFile, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	file, known := c.files[key]
	return file, known
}

func (c *compiler) compile(key fileKey, digest [32]byte, text []byte) (file compiledFile, err error) {
	const mostRemembered = 400_000
	var doc *syntax.Document
	switch {
	case !c.Exact:
		file.kind, doc = ReadBody(key.status, text)
	case unseen.Problem(key.status, nil, text, nil) != "":
		file.kind, doc = Hidden, syntax.Parse(text)
	default:
		file.kind, doc = File, syntax.Parse(text)
	}
	file.sha256 = digest
	if file.rules, err = c.addRules(c.cohortsOf(doc)); err != nil {
		return file, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.files == nil || c.forgets && len(c.files) >= mostRemembered {
		c.files = map[fileKey]compiledFile{}
	}
	c.files[key] = file
	return file, nil
}

var onlyMember = []int{0}

// cohortsOf compiles the file once for each set of crawlers that it tells the same.
func (q Question) cohortsOf(doc *syntax.Document) []index.Cohort {
	places := [][]int{onlyMember}
	if len(q.Crawlers) > 1 {
		file, all := crawlers.Open(doc), make([]int, len(q.Crawlers))
		for i := range all {
			all[i] = i
		}
		key := file.Key
		if len(q.Purposes) > 0 {
			key = file.TermsKey
		}
		places = crawlers.FoldBy(all, func(i int) string { return key(q.Crawlers[i]) })
	}
	cohorts := make([]index.Cohort, len(places))
	for i, members := range places {
		c := &cohorts[i]
		c.Members, c.Policy = members, dialect.Compile(doc, q.Crawlers[members[0]].Agent)
		for _, purpose := range q.Purposes {
			c.Voices = append(c.Voices, c.Policy.Terms().Voices(purpose)...)
		}
		c.Voices = append(c.Voices, q.generalVoices(doc, &c.Policy)...)
	}
	return cohorts
}

// generalVoices are those of the * group, or else of the lines above all groups, on the purposes that a crawler's own
// policy does not speak of. No crawler is bound by them. But a site that gives one a Crawl-delay, or puts its signal
// at the top of the file, has refused all the same.
func (q Question) generalVoices(doc *syntax.Document, own *dialect.Policy) (voices []dialect.Voice) {
	statesUse := func(l syntax.Line) bool { return l.Field == syntax.ContentSignal || l.Field == syntax.ContentUsage }
	if q.Exact || len(q.Purposes) == 0 || !slices.ContainsFunc(doc.Lines, statesUse) {
		return nil
	}
	everyone := dialect.Compile(doc, dialect.Agent{Name: dialect.Everyone, Dialect: own.Dialect})
	general := everyone.Terms()
	general.Tokens = nil
	for _, purpose := range q.Purposes {
		switch {
		case speaksOf(own.Terms(), purpose):
		case speaksOf(general, purpose):
			voices = append(voices, general.Voices(purpose)...)
		default:
			voices = append(voices, termsAboveGroups(doc, own.Dialect).Voices(purpose)...)
		}
	}
	return voices
}

// termsAboveGroups reads the lines above the first User-agent line as if they were a group.
func termsAboveGroups(doc *syntax.Document, d dialect.Dialect) dialect.Terms {
	view := d.Read(doc)
	above := dialect.Range{First: 1, Last: int32(len(view.Lines))}
	if len(view.AgentLines) > 0 {
		above.Last = view.AgentLines[0].Line - 1
	}
	extras := view.Extras(dialect.Choice{AgentLines: []dialect.AgentLine{{Run: above}}})
	return dialect.Terms{Dialect: d, Runs: []*dialect.Extras{&extras}}
}

func speaksOf(terms dialect.Terms, purpose dialect.Purpose) bool {
	for _, vocabulary := range dialect.Vocabularies {
		for statement := range vocabulary.In(terms) {
			if vocabulary.Stance(statement, purpose) != dialect.Unstated {
				return true
			}
		}
	}
	return false
}
