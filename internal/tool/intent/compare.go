package intent

import (
	"cmp"
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/robots/robots/internal/engine/catalogue"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/prove"
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/harm"
)

// A comparison holds the new file against the old, to fill in the generator's Effects.
type comparison struct {
	*generator
	file     *crawlers.File
	policies *crawlers.Compiler
}

func (g *generator) findEffects(file *crawlers.File) error {
	g.effects.Crawlers = map[Effect][]string{}
	g.effects.PartialNames = len(g.dialects) > 0 && g.dialects[0].Traits().PartialNames
	c := comparison{g, file, crawlers.NewCompiler(file)}
	for _, find := range []func(){
		c.searchLosses, c.sitemapLosses, c.bans, c.admissions, c.openings, c.exemptions, c.exceptions,
		c.overturnedRules, c.outrankingRules, c.delays,
	} {
		find()
		if g.budget.Spent() {
			return prove.ErrUndecided
		}
	}
	return c.sharedFirstWords()
}

func (c comparison) add(effect Effect, labels ...string) {
	c.effects.Crawlers[effect] = append(c.effects.Crawlers[effect], labels...)
}

// A change is how the crawlers fare that obey the same groups, before and after.
type change struct {
	members  []crawlers.Crawler
	labels   []string
	old, now *dialect.Policy
}

// changes yields one for each cohort of the wanted readers, while the budget lasts.
func (c comparison) changes(wanted func(*reader) bool) iter.Seq[change] {
	return func(yield func(change) bool) {
		var members []crawlers.Crawler
		for _, r := range c.readers {
			if !r.IsToken() && wanted(r) {
				members = append(members, r.Crawler)
			}
		}
		for _, alike := range crawlers.Fold(members, c.old, c.file) {
			old, now := c.oldPolicies.Policy(alike[0], c.budget), c.policies.Policy(alike[0], c.budget)
			if c.budget.Spent() || !yield(change{alike, crawlers.Labels(alike), old, now}) {
				return
			}
		}
	}
}

// fetchesFor reports whether r is a crawler of the class that still comes, or one that the owner named.
func (r *reader) fetchesFor(class catalogue.Class) bool {
	return r.Class() == class && r.Entry.Name == r.Label && !r.Entry.Retired && (!r.Entry.ControlOnly || r.singledOut)
}

func (c comparison) searchLosses() {
	e := &c.effects
	matters := func(r *reader) bool {
		// An engine does not stand or fall by a helper that ignores the * group.
		return r.fetchesFor(catalogue.Search) && (r.singledOut || !r.Agent.NamedOnly) && r.expect != nil
	}
	for ch := range c.changes(matters) {
		if !c.budget.Spend(costTryRule * (ch.old.Set.Len() + ch.now.Set.Len())) {
			return
		}
		impact := harm.Change(ch.old, ch.now, c.assets(ch.now))
		lost := impact.Lost
		if lost.Serious() {
			e.addLoss(lost, ch.labels)
		}
		if impact.LostPages.Part.URLs > 0 && lost.Extent != harm.Assets && lost.Extent < harm.Most {
			e.AssetLoss.Part = harm.Part{Extent: harm.Assets, Example: impact.LostPages.Part.Examples[0]}
			e.AssetLoss.Who = append(e.AssetLoss.Who, ch.labels...)
		}
	}
	slices.SortFunc(e.SearchLosses, func(a, b Loss) int { return cmp.Compare(b.Extent, a.Extent) })
}

// addLoss keeps one Loss for each extent.
func (e *Effects) addLoss(part harm.Part, who []string) {
	at := slices.IndexFunc(e.SearchLosses, func(l Loss) bool { return l.Extent == part.Extent })
	if at < 0 {
		at = len(e.SearchLosses)
		e.SearchLosses = append(e.SearchLosses, Loss{Part: part})
	}
	e.SearchLosses[at].Who = append(e.SearchLosses[at].Who, who...)
}

// assets returns the stylesheets and scripts that the owner typed, and the usual ones that a policy blocks.
func (c comparison) assets(now *dialect.Policy) (pages harm.Pages) {
	for _, p := range c.recipe.Disallow {
		if ending := path.Ext(strings.TrimRight(p, "*?$")); ending == ".css" || ending == ".js" {
			pages = append(pages, harm.Page{URL: p, Sent: sampleURL(p)})
		}
	}
	for _, asset := range harm.BlockedAssets(now) {
		pages = append(pages, harm.Page{URL: asset.URL, Sent: asset.URL})
	}
	return pages
}

// sampleURL returns a URL that a typed pattern matches.
func sampleURL(p string) string {
	return dialect.Encode(strings.ReplaceAll(strings.TrimSuffix(p, "$"), "*", "x"))
}

// sitemapLosses finds a sitemap that is newly blocked, or new and blocked, for an engine that may fetch pages.
func (c comparison) sitemapLosses() {
	listed, had := dialect.Sitemaps(c.file.Doc), sitemapsOf(c.old.Doc)
	for ch := range c.changes(func(r *reader) bool { return harm.AudienceOf(r.Crawler) == harm.Leading }) {
		at := slices.IndexFunc(listed, func(address string) bool {
			u, err := weburl.ParseAbsolute(address)
			return err == nil && c.budget.Spend(costURLByte*len(address)) && !ch.now.Allowed(u.Sent()) &&
				(ch.old.Allowed(u.Sent()) || !had[dialect.Encode(address)])
		})
		if at >= 0 && !blocksPages(ch.now) {
			c.effects.BlockedSitemap = listed[at]
			c.add(SitemapBlocked, ch.labels...)
		}
	}
}

// bans finds the blocks that do more than the owner may think, and those that do less.
func (c comparison) bans() {
	unnamedAds := func(r *reader) bool { return r.fetchesFor(catalogue.Ads) && !r.singledOut && !r.IgnoresRobotsTxt() }
	for ch := range c.changes(unnamedAds) {
		if harm.LostLandingPage(ch.old, ch.now) != "" {
			c.add(AdsStopped, ch.labels...)
		}
	}
	notable := func(r *reader) bool { return r.Entry != nil && r.Entry.BanMeans != "" && r.singledOut }
	for ch := range c.changes(notable) {
		if !blocksPages(ch.old) && blocksPages(ch.now) {
			for _, m := range ch.members {
				c.effects.NotableBans = append(c.effects.NotableBans, m.Entry)
			}
		}
	}
	blocks := func(e *Expectation) bool { return !e.Allowed }
	for _, r := range c.readers {
		if r.IgnoresRobotsTxt() && r.singledOut && slices.ContainsFunc(r.expect, blocks) {
			c.add(IgnoresFile, r.Label)
		}
	}
}

func (c comparison) admissions() {
	invited := setOf(c.recipe.withCompanions(c.recipe.Only, c.old), nil)
	for ch := range c.changes(func(r *reader) bool { return invited.has(r.Key()) && !r.banned }) {
		switch {
		case shutOut(ch.old) && !shutOut(ch.now):
			c.add(Admitted, ch.labels...)
		case blocksPages(ch.old) && blocksPages(ch.now), !ch.old.Allowed("/") && !ch.now.Allowed("/"):
			c.add(StillBlocked, ch.labels...)
		}
	}
}

func (c comparison) openings() {
	if len(c.recipe.Allow) == 0 {
		return
	}
	blocksSome := func(p *dialect.Policy) bool {
		// findEffects sees a spent budget.
		_, found, _ := prove.Counterexample(p, prove.Scope{Within: c.recipe.Allow}, true, c.budget)
		return found
	}
	for ch := range c.changes(func(r *reader) bool { return r.standing == ordinary && !r.banned }) {
		if shutOut(ch.old) && blocksSome(ch.old) && !blocksSome(ch.now) {
			c.add(Opened, ch.labels...)
		}
	}
	for ch := range c.changes(func(r *reader) bool { return r.standing == banKept && !r.banned }) {
		if blocksSome(ch.old) {
			c.add(NotOpened, ch.labels...)
		}
	}
}

func (c comparison) exemptions() {
	exempt := setOf(c.recipe.leftAlone(c.old, c.dialects), nil)
	for ch := range c.changes(func(r *reader) bool { return c.recipe.Disallow != nil && exempt.has(r.Key()) }) {
		stillAllowed := func(p string) bool { return ch.now.Allowed(sampleURL(p)) }
		if slices.ContainsFunc(c.recipe.Disallow[:min(len(c.recipe.Disallow), mostTried)], stillAllowed) {
			c.add(Exempt, ch.labels...)
		}
	}
}

// mostTried bounds the patterns that are tried for the sake of a note.
const mostTried = 100

// exceptions finds the crawlers in Except that fare no better for it.
func (c comparison) exceptions() {
	for _, name := range c.recipe.Except {
		for _, m := range crawlers.InDialects(membersOf(name), c.dialects...) {
			usage := c.file.Terms(m).Usage(c.file.Policy(m).Explain("/"), "/", dialect.Training)
			switch {
			case usage.Blocked:
				c.add(StillBlocked, m.Label)
			case usage.Stance == dialect.Refused && (m.Class() == catalogue.AITraining || len(c.recipe.Refuse) > 0):
				c.add(ExceptedButRefused, m.Label)
			}
		}
	}
}

// overturnedRules are worth knowing of, since each was once wanted.
func (c comparison) overturnedRules() {
	if len(c.recipe.Allow)+len(c.recipe.Disallow)+len(c.recipe.Only) == 0 {
		return
	}
	var overturned []string
	keepsRules := func(r *reader) bool { return (!r.banned || r == c.readers[0]) && r.standing != banLifted }
	for ch := range c.changes(keepsRules) {
		c.budget.Spend(costTryRule * c.old.LinesRead(ch.members[0]))
		for _, r := range rulesOf(c.old, ch.members[0]) {
			glob := ch.old.Dialect.Glob(r.text)
			url := ch.old.Dialect.Restore(general(glob))
			idle := r.text == "" || r.allow && harm.OfPattern(glob) == harm.All // "Allow: /" made no exception
			if !idle && ch.old.Allowed(url) == r.allow && ch.now.Allowed(url) != r.allow {
				overturned = append(overturned, r.String())
			}
		}
	}
	c.effects.Overturned = distinct(overturned)
}

func (c comparison) outrankingRules() {
	if len(c.recipe.Allow)+len(c.recipe.Disallow) == 0 || c.old.Doc.Text == "" {
		return
	}
	plain := func(p string) string { return strings.TrimRight(p, "*") }
	known := map[string]bool{}
	for _, e := range c.in.Expect {
		for _, p := range e.Patterns {
			known[plain(dialect.Typed(p))] = true
		}
	}
	for _, line := range c.old.Doc.Lines {
		known[plain(c.old.Doc.Slice(line.Value))] = true
	}
	for _, line := range c.file.Doc.Lines {
		value := plain(c.file.Doc.Slice(line.Value))
		if line.Field.IsRule() && !known[value] && strings.Contains(value, "*") {
			known[value] = true
			c.effects.Outranking = append(c.effects.Outranking, value)
		}
	}
}

// slowDelay is where a delay starts to keep a search engine from the whole of a site of some size.
const slowDelay = 10 * time.Second

func (c comparison) delays() {
	if c.in.CrawlDelay == "" {
		return
	}
	c.add(IgnoresDelay, labelsOf(c.readers, (*reader).IgnoresCrawlDelay)...)
	obeying := slices.DeleteFunc(c.crawlers(), crawlers.Crawler.IgnoresCrawlDelay)
	key := func(m crawlers.Crawler) string { return fmt.Sprint(c.old.ExtrasKey(m), c.file.ExtrasKey(m)) }
	for _, alike := range crawlers.FoldBy(obeying, key) {
		if !c.budget.Spend(prove.CostCopyLine * (c.old.LinesRead(alike[0]) + c.file.LinesRead(alike[0]))) {
			return
		}
		was, delay := c.old.Extras(alike[0]).Delay, c.file.Extras(alike[0]).Delay
		for _, m := range alike {
			switch {
			case delay > c.in.delay():
				// Those who follow the * group go without saying.
				if m.Label == dialect.Everyone || c.file.Choose(m).Name != dialect.Everyone {
					c.add(LongerDelay, m.Label)
				}
			case delay >= slowDelay && delay > was && m.Class() == catalogue.Search:
				c.add(Slowed, m.Label)
			}
		}
	}
}

// sharedFirstWords proves the file for the crawlers that were so far taken for others of the same first word.
func (c comparison) sharedFirstWords() error {
	if c.file.Doc.Text == c.old.Doc.Text {
		return nil
	}
	readers, err := c.readersOf(keepAllNames, c.old, c.file)
	if err != nil {
		return err
	}
	// The first word of a catalogued name, such as Kangaroo, is no crawler unless the old file says so.
	apart := slices.DeleteFunc(readers, func(r *reader) bool {
		return !r.kept || c.old.IsFragment(r.Crawler) ||
			r.Entry == nil && r.agentLinesIn(c.old) == nil && isFirstWord(r.Label)
	})
	caught, err := c.wrongIn(apart, c.file, anyExtras)
	c.add(ChangedToo, labelsOf(caught, anyReader)...)
	return err
}

func anyReader(*reader) bool                 { return true }
func anyExtras(*reader, *crawlers.File) bool { return true }

func isFirstWord(name string) bool {
	starts := func(e *catalogue.Entry) bool { return syntax.EqualFold(dialect.RFC9309.Token(e.Name), name) }
	return catalogue.InUse().Find(starts) != nil
}
