package intent

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/robots/robots/internal/engine/catalogue"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/prove"
	"github.com/robots/robots/internal/output/field"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/verdict/crawlers"
)

// A Recipe is an intent in the words of a few common wishes.
type Recipe struct {
	// Disallow blocks patterns for every crawler but those of leftAlone, and Allow makes
	// exceptions. A Disallow that lies wholly inside an Allow is an exception to that in
	// turn. Allow opens nothing to a crawler that the file bans by name.
	Disallow []string `json:"disallow,omitempty"`
	Allow    []string `json:"allow,omitempty"`
	// Block bans some crawlers from the whole site. Only bans all but some, and lifts a ban on those.
	Block []string `json:"block,omitempty"`
	Only  []string `json:"only,omitempty"`
	// Except leaves crawlers out of the classes in Block.
	Except []string `json:"except,omitempty"`
	// Refuse has purposes, whose refusal is stated in every form that has a word for them.
	Refuse     []string `json:"refuse,omitempty"`
	Sitemaps   []string `json:"sitemaps,omitempty"`
	CrawlDelay string   `json:"crawl_delay,omitempty"`
	Host       string   `json:"host,omitempty"`
}

// read returns the recipe with its values tidied, or the first that cannot be what was meant.
func (r Recipe) read() (Recipe, error) {
	r.Disallow, r.Allow = tidied(r.Disallow), tidied(r.Allow)
	for _, list := range []*[]string{&r.Disallow, &r.Allow, &r.Block, &r.Only, &r.Except, &r.Sitemaps} {
		*list = distinct(*list)
	}
	return r, r.check()
}

// withCompanions adds to names the other crawlers of their search engines, unless Block names those.
func (r Recipe) withCompanions(names []string, old *crawlers.File) []string {
	named := slices.DeleteFunc(slices.Clone(r.Block), func(name string) bool {
		return isAll(name) || crawlers.IsClass(name)
	})
	blocked := setOf(named, nil)
	others := slices.DeleteFunc(companions(names, old), func(m crawlers.Crawler) bool { return blocked.has(m.Key()) })
	return slices.Concat(names, crawlers.Labels(others))
}

// intent returns what a recipe that has been read asks of old, on top of base, which may be nil.
func (r Recipe) intent(
	ctx context.Context, base *Intent, old *crawlers.File, dialects []dialect.Dialect,
) (*Intent, error) {
	r.Only, r.Except = r.withCompanions(r.Only, old), r.withCompanions(r.Except, old)
	base = cmp.Or(base, new(Intent))
	in := &Intent{
		Expect: slices.Clone(base.Expect), Sitemaps: slices.Concat(base.Sitemaps, r.Sitemaps),
		CrawlDelay: r.CrawlDelay, Host: r.Host,
	}
	everyone, site := []string{crawlers.All}, []string{"/"}
	b, blocked := prove.NewBudget(ctx), r.blocked()
	allows, disallows := indexOfEach(r.Allow, b), indexOfEach(r.Disallow, b)
	spared := r.leftAlone(old, dialects)
	for _, p := range r.Disallow {
		except := slices.DeleteFunc(allows.patternsNear(dialect.All, p),
			func(allow string) bool { return covers(allow, p) })
		if !b.Keep(expectationSize + stringSize*cap(except)) {
			return nil, prove.ErrUndecided
		}
		in.Expect = append(in.Expect, Expectation{
			Origin: field.Name("disallow"), Agents: everyone, But: spared, Patterns: []string{p}, Except: except,
		})
	}
	for _, p := range r.Allow {
		e := Expectation{
			Origin: field.Name("allow"), Agents: everyone, But: blocked, Allowed: true, Patterns: []string{p},
			sparesBans: true,
		}
		e.Except = slices.DeleteFunc(disallows.patternsNear(dialect.All, p), func(disallow string) bool {
			return !covers(p, disallow) || covers(disallow, p)
		})
		if !b.Keep(expectationSize + stringSize*cap(e.Except)) {
			return nil, prove.ErrUndecided
		}
		if len(r.Only) > 0 {
			e.Agents = r.Only
		} else if len(r.Except) > 0 && slices.ContainsFunc(r.Block, isAll) {
			e.Agents, e.But = r.Except, nil
		}
		in.Expect = append(in.Expect, e)
	}
	if len(r.Block) > 0 {
		in.Expect = append(in.Expect, Expectation{
			Origin: field.Name("block"), Agents: r.Block, But: r.Except, Patterns: site,
		})
	}
	if len(r.Only) > 0 {
		in.Expect = append(in.Expect, Expectation{
			Origin: field.Name("only"), Agents: everyone, But: r.Only, Patterns: site,
		})
	}
	if err := r.addUsage(in, base); err != nil {
		return nil, err
	}
	if len(in.Expect)+len(in.Sitemaps)+len(in.Usage) == 0 && r.CrawlDelay+r.Host == "" {
		return nil, field.Errorf("say what the file should do: give an intent, paths to %v, crawlers to %v, "+
			"a sitemap or a delay (to allow the whole site, %v /)", field.Name("disallow"), field.Name("block"),
			field.Name("allow"))
	}
	return in, in.consistent(b)
}

// leftAlone returns the crawlers whose verdicts Disallow does not change: those that ignore the *
// group and have none of their own, and advertising crawlers, without which a site's ads stop.
// Where the whole site is closed, no hole is made in the * group for the latter.
func (r Recipe) leftAlone(old *crawlers.File, dialects []dialect.Dialect) []string {
	closesSite := slices.ContainsFunc(r.Disallow, func(p string) bool { return covers(p, "/") })
	var labels []string
	for _, m := range crawlers.InDialects(crawlers.Class(crawlers.All), dialects...) {
		group := old.Choose(m).Name
		ungrouped := m.Agent.NamedOnly && group == ""
		general := group == "" || group == dialect.Everyone
		if ungrouped || m.Class() == catalogue.Ads && !(closesSite && general) {
			labels = append(labels, m.Label)
		}
	}
	return labels
}

// blocked returns the names that are banned, once the exceptions are left out.
func (r Recipe) blocked() []string {
	if len(r.Except) == 0 {
		return r.Block
	}
	banned := setOf(r.Block, r.Except)
	if banned.all {
		return []string{crawlers.All}
	}
	in := Intent{Expect: []Expectation{{Agents: r.Block, But: r.Except}}}
	members := slices.DeleteFunc(in.known(), func(m crawlers.Crawler) bool { return !banned.has(m.Key()) })
	return crawlers.Labels(members)
}

// maxValues bounds each list of a Recipe. No robots.txt has room for so many different lines.
const maxValues = 50_000

func distinct(values []string) []string {
	var kept []string
	seen := map[string]bool{}
	for _, value := range values {
		if !seen[value] {
			seen[value], kept = true, append(kept, value)
		}
	}
	return kept
}

func covers(outer, inner string) bool {
	return dialect.RFC9309.Glob(outer).Match(general(dialect.RFC9309.Glob(inner)))
}

func (r Recipe) check() error {
	blocked := sync.OnceValue(func() agentSet { return setOf(r.Block, r.Except) })
	checkOnly := func(name string) error {
		if err := checkTypedAgent(name); err != nil {
			return err
		}
		if !slices.ContainsFunc(membersOf(name), func(m crawlers.Crawler) bool { return !blocked().has(m.Key()) }) {
			return field.Errorf("it contradicts %v", field.Name("block"))
		}
		return nil
	}
	checkExcept := func(name string) error {
		if len(r.Block) == 0 {
			return field.Errorf("it leaves a crawler out of %v, which is not given; to leave out a path, use %v",
				field.Name("block"), field.Name("allow"))
		} else if err := checkTypedAgent(name); err != nil {
			return err
		}
		return checkLeftOut(name, r.Block)
	}
	for _, list := range []struct {
		name   field.Name
		values []string
		check  func(string) error
	}{
		{"disallow", r.Disallow, checkTypedPath}, {"allow", r.Allow, checkTypedPath},
		{"block", r.Block, checkTypedAgent}, {"except", r.Except, checkExcept},
		{"only", r.Only, checkOnly}, {"sitemaps", r.Sitemaps, checkTypedSitemap},
	} {
		if len(list.values) > maxValues {
			return field.Errorf("nothing was written: %v has %s, and the limit is %s", list.name,
				words.Count(len(list.values), "value"), words.Number(maxValues))
		}
		for _, value := range list.values {
			if err := list.check(value); err != nil {
				return field.Errorf("%v %s: %w", list.name, quote(value), err)
			}
		}
	}
	if _, ok := dialect.RFC9309.ParseDelay(r.CrawlDelay); !ok && r.CrawlDelay != "" {
		return field.Errorf("%v %s: want seconds, such as 10 or 0.5", field.Name("crawl_delay"), quote(r.CrawlDelay))
	}
	if r.Host != "" && !dialect.ValidHost(r.Host) {
		return field.Errorf("%v %s: want one host name, such as example.com", field.Name("host"), quote(r.Host))
	}
	return nil
}
