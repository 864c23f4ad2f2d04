// Package diff says all that an edit of a robots.txt changes, for every crawler.
//
// Run proves the changes (diff.go, usage.go, settings.go), traces them to edited lines (edits.go), measures them
// (extent.go, list.go) and chooses what to tell first (rank.go, highlights.go). The files named words*.go, text.go
// and page.go only put a Result into words.
package diff

import (
	"context"
	"slices"
	"sync"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/prove"
	"github.com/robots/robots/internal/verdict"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/harm"
	"github.com/robots/robots/internal/verdict/platform"
)

// A Result is what changed.
type Result struct {
	// Edits and Changes are the changes of verdict, the worst first: by edited line for
	// people, and by pair of deciding lines for programs.
	Edits    []*Edit
	Changes  []*Change
	Settings []SettingChange
	// Undecided names the crawlers for which there may be more changes.
	Undecided []string
	// Notes tell of bans with unexpected effects, and of what the proof does not cover.
	Notes []string

	Scope Scope
	// List is nil unless the request had one.
	List *ListTotals

	// Highlights, Spared and Use are what a reader must not miss. Use may be nil.
	Highlights []*Effect
	Spared     Spared
	Use        *SettingChange

	// Advice is what the owner should look at.
	Advice Advice

	// judges are compiled when a real URL is first looked up.
	judges func() []*judges
}

// A Scope is what the proof covers.
type Scope struct {
	// Within and Crawlers are as the request had them.
	Within, Crawlers []string
	// Everyone is set if all crawlers were compared, and EverySearcher if at least all search crawlers.
	Everyone, EverySearcher bool
	// TwoDialects is set if the proof leaves out the URLs that either dialect rewrites.
	TwoDialects bool
	// UseInNotes is set if a note tells of a change of use that does not count for these crawlers.
	UseInNotes bool
	// OddEscapes is set if the proof of a use leaves out URLs with needless escapes.
	OddEscapes bool
}

// proved reports whether there can be no change but those found.
func (r Result) proved() bool { return len(r.Undecided) == 0 && !r.Scope.TwoDialects }

// Equal reports that nothing changed, and that this is proved.
func (r Result) Equal() bool { return len(r.Changes)+len(r.Settings)+len(r.Undecided) == 0 }

// A Change is the URLs that one old line and one new line decide differently.
type Change struct {
	Agents []string `json:"agents"`
	// URL is a witness, for each of the agents.
	URL string `json:"url"`
	Old Side   `json:"old"`
	New Side   `json:"new"`
	// Hits and Examples are set by counting real URLs.
	Hits     *int     `json:"hits,omitempty"`
	Examples []string `json:"examples,omitempty"`
	Headline string   `json:"headline"`
	// Weight is set if those URLs have weights.
	Weight *float64 `json:"weight,omitempty"`
	// Edit is the Text of the edit behind the change, and Extent how much that edit blocks or allows.
	// Where the agents differ in these, they are the worst.
	Edit   string      `json:"edit"`
	Extent harm.Extent `json:"extent"`

	names   *names
	effects []*Effect
	listed  harm.Share
}

// A Side is a verdict and its line, which is 0 if no rule decided.
type Side struct {
	Allowed bool   `json:"allowed"`
	Line    int    `json:"line"`
	Rule    string `json:"rule"`
}

// linePair tells changes apart. The lines settle the verdicts.
type linePair [2]int32

// A cohort is crawlers that change alike.
type cohort struct {
	old, new crawlers.Crawler
	names    *names
	turns    map[linePair]turned
	// joined has, while the cohort is compared, each list of names with its own added.
	joined map[*names]*names
}

// turned is where a URL that two lines decide differently is told of.
type turned struct {
	change *Change
	effect *Effect
}

// Run proves what differs between two files.
func Run(ctx context.Context, r Request) (Result, error) {
	c := comparison{
		Request: r, old: crawlers.Open(r.Old.Doc), new: crawlers.Open(r.New.Doc),
		budget: prove.NewBudget(ctx), measuring: prove.NewBudget(ctx), wording: prove.BudgetOf(ctx, wordingSteps),
		byLines: map[linePair][]*Change{}, edits: map[editKey]*Edit{}, effects: map[effectKey][]*Effect{},
		outcomeOf: map[effectKey]*Effect{}, outside: map[dialect.Dialect]*dialect.Policy{},
		writer: platform.Of(r.New.Doc),
	}
	c.rules = sync.OnceValues(func() (*ruleFile, *ruleFile) { return numberRules(c.old, c.new) })
	if err := r.Check(); err != nil {
		return Result{}, err
	}
	if err := c.choose(); err != nil {
		return Result{}, err
	}
	c.kinds = crawlers.FoldBy(c.members, c.keys((*crawlers.File).TermsKey))
	for _, alike := range c.fold((*crawlers.File).Key) {
		c.compareVerdicts(alike)
	}
	c.noteLosers()
	c.compareUsage()
	c.compareSettings()
	c.describe()
	c.rank()
	c.Undecided = slices.Compact(slices.Sorted(slices.Values(c.Undecided)))
	c.judges = judgesOf(r, c.cohorts, c.outside)
	if r.List != nil {
		if err := c.count(r.List); err != nil {
			return Result{}, err
		}
	}
	c.highlight(c.outcomes)
	c.advise()
	return c.Result, nil
}

const (
	// perChange is the bytes that a change keeps, besides its witness.
	perChange = 450
	// wordingSteps go to making witnesses plain, which no answer depends on.
	wordingSteps = prove.DefaultSteps / 20
)

type comparison struct {
	Request
	Result
	members []crawlers.Crawler
	// kinds parts them by all that either file says to them, so that each is looked up only once.
	kinds    [][]crawlers.Crawler
	cohorts  []*cohort
	old, new *crawlers.File
	writer   platform.File
	rules    func() (old, new *ruleFile)
	outside  map[dialect.Dialect]*dialect.Policy
	// budget is the proof's. Without the others a change is still found, but told less well.
	budget, measuring, wording *prove.Budget

	byLines map[linePair][]*Change
	edits   map[editKey]*Edit
	effects map[effectKey][]*Effect
	// outcomes are what all the edits together do to each cohort.
	outcomes  []*Effect
	outcomeOf map[effectKey]*Effect
}

func (c *comparison) compareVerdicts(alike kinds) {
	if c.budget.Spent() {
		c.Undecided = append(c.Undecided, alike.labels(nil)...)
		return
	}
	group := &cohort{old: c.before(alike[0][0]), new: c.after(alike[0][0]), turns: map[linePair]turned{}}
	group.names, group.joined = namesOf(alike), map[*names]*names{}
	both := policies{
		c.old.PaidPolicy(group.old, c.budget), c.new.PaidPolicy(group.new, c.budget),
		c.outsideIn(group.new.Agent.Dialect),
	}
	var findings []*finding
	for found, err := range prove.Diff(both.old, both.new, prove.Scope{Except: c.Within}, c.budget) {
		if err != nil {
			c.Undecided = append(c.Undecided, alike.labels(nil)...)
			break
		}
		change := c.changeFor(both, found)
		change.names = group.join(change.names, c.budget)
		findings = append(findings, &finding{Change: found, row: change})
	}
	if len(findings) > 0 {
		c.explain(group, alike, both, findings)
		c.cohorts = append(c.cohorts, group)
	}
}

// outsideIn returns a policy that allows the URLs whose changes are not passed.
func (c *comparison) outsideIn(d dialect.Dialect) *dialect.Policy {
	if c.outside[d] == nil {
		c.outside[d] = prove.Blocking(d, c.Within, nil)
	}
	return c.outside[d]
}

// changeFor returns a change already known whose witness holds for this cohort
// too, or else a new one.
func (c *comparison) changeFor(both policies, found prove.Change) *Change {
	lines := linePair{found.Old.Line, found.New.Line}
	for _, known := range c.byLines[lines] {
		if known.Old.Allowed != found.Old.Allow {
			continue
		}
		if known.URL == found.URL {
			return known
		}
		c.budget.Spend(costOfTrying(known.URL))
		if at, turns := both.turns(known.URL); turns && at == lines {
			return known
		}
	}
	change := &Change{
		URL: plainWitness(both, found, c.wording),
		Old: Side{found.Old.Allow, int(lines[0]), verdict.RuleText(c.old.Doc, int(lines[0]))},
		New: Side{found.New.Allow, int(lines[1]), verdict.RuleText(c.new.Doc, int(lines[1]))},
	}
	c.budget.Keep(perChange + len(change.URL))
	c.Changes, c.byLines[lines] = append(c.Changes, change), append(c.byLines[lines], change)
	return change
}

// describe fills in the fields that name crawlers, lines and changes for a reader.
func (c *comparison) describe() {
	for _, edit := range c.Edits {
		edit.old, edit.new = sorted(edit.old), sorted(edit.new)
		edit.Text = edit.text(c.old.Doc, c.new.Doc)
		if len(edit.new) > 0 {
			edit.Line = edit.new[0]
		}
		for _, effect := range edit.Effects {
			effect.Agents, effect.Headline = slices.Clip(effect.names.labels), effect.headline()
		}
	}
	for _, change := range c.Changes {
		change.Agents, change.Headline = slices.Clip(change.names.labels), change.headline()
	}
	for i, s := range c.Settings {
		c.Settings[i].Headline = s.headline()
	}
}
