package lint

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/robots/robots/internal/engine/pattern"
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/harm"
)

var blocksPages = &Check{
	Name: "blocks-pages", Severity: report.Error,
	Summary: "A rule keeps Googlebot or bingbot from pages that `--urls` lists.",
	Doc: "Only with `--urls`. It is an error if the rule takes many of them: a tenth of the weight, or a tenth of " +
		"the pages and more than two, or half of them. So is the largest of several rules that take as much " +
		"together. Fewer are a warning.",
	run: func(p *pass) {
		if p.pages == nil {
			return
		}
		for _, cohort := range p.admittedSearchers() {
			p.reportBlockedPages(cohort[0])
		}
	},
}

// admittedSearchers returns the leading engines by cohort, less those that blocks-everything speaks of.
func (p *pass) admittedSearchers() [][]crawlers.Crawler {
	return slices.DeleteFunc(crawlers.Fold(p.leadingSearchers(), p.file), func(cohort []crawlers.Crawler) bool {
		return p.losing(cohort, harm.NearlyAll) != nil
	})
}

// blockedAlike returns the leading engines that a line keeps from a URL.
func (p *pass) blockedAlike(line int, sent string) []crawlers.Crawler {
	return those(p.leadingSearchers(), func(m crawlers.Crawler) bool {
		return int(p.decide(p.policy(m), sent).Rule.Line) == line
	})
}

func (p *pass) reportBlockedPages(m crawlers.Crawler) {
	policy, byLine, firstSent := p.policy(m), map[int]*harm.Share{}, map[int]string{}
	all := p.pages.Where(func(page harm.Page) bool {
		if !p.budget.Spend(1) {
			return false
		}
		d := policy.Explain(page.Sent)
		line := int(d.Rule.Line)
		if d.Allowed || p.platform.Stock(line) {
			return false
		}
		if byLine[line] == nil {
			byLine[line], firstSent[line] = new(harm.Share), page.Sent
		}
		byLine[line].Add(page)
		return true
	})
	largestFirst := func(a, b int) int {
		return cmp.Or(cmp.Compare(byLine[b].Of(all.Whole), byLine[a].Of(all.Whole)), a-b)
	}
	for rank, line := range slices.SortedFunc(maps.Keys(byLine), largestFirst) {
		count, blocked := harm.Count{Part: *byLine[line], Whole: all.Whole}, p.blockedAlike(line, firstSent[line])
		i := issue{
			line: line, severity: count.Severity(), url: count.Part.Examples[0], count: count.Part.URLs,
			harm:    harm.Harm{Who: harm.AudienceOf(m), Extent: harm.Section},
			message: cite(p.code(line)) + " keeps " + whom(blocked) + " from " + count.String(),
			remedy:  "remove or narrow the rule, if those pages should be found in search",
		}
		if rank == 0 && len(byLine) > 1 {
			i.message += "; all the rules together block " + all.String()
		}
		if rank == 0 && all.Many() {
			i.severity, i.harm.Extent = report.Error, harm.Most
		}
		p.report(i)
	}
}

var blocksContent = &Check{
	Name: "blocks-content", Severity: report.Warning,
	Summary: "Googlebot or bingbot is kept from what looks like a section of the site's content.",
	Doc: "This is a guess from the path, made only without `--urls`. A top folder with a name such as `/blog/` or " +
		"`/products/` is a warning. Paths for upkeep, such as `/wp-admin/`, `/cart` and `/search`, are no " +
		"finding, and other sections are a hint.",
	Bad:  "User-agent: *\nDisallow: /products/\n",
	Good: "User-agent: *\nDisallow: /wp-admin/\n",
	run: func(p *pass) {
		if p.pages != nil {
			return
		}
		for _, cohort := range p.admittedSearchers() {
			policy := p.policy(cohort[0])
			var likely, unknown []pattern.Rule
			for rule := range rulesOf(policy) {
				if rule.Allow || p.platform.Stock(int(rule.Line)) {
					continue
				}
				isLikely := isContentFolder(rule.Written)
				isUnknown := p.hints && harm.OfPattern(rule.Glob) == harm.Section && harm.IsContent(rule.Written)
				if !isLikely && !isUnknown || p.decide(policy, pageUnder(rule)).Rule.Line != rule.Line {
					continue
				}
				if isLikely {
					likely = append(likely, rule)
				} else {
					unknown = append(unknown, rule)
				}
			}
			p.reportContent(likely, report.Warning)
			p.reportContent(unknown, report.Hint)
		}
	},
}

// contentFolders are the names of content on most sites.
var contentFolders = strings.Fields(`
	article articles blog blogs category categories collection collections courses docs documentation events guides
	jobs news pages posts pricing product products product-category recipes shop
	artikel produkt produkte produit produits producto productos noticias`)

// anyLanguage matches what may stand before a top folder: nothing, a language or a wildcard.
var anyLanguage = regexp.MustCompile(`^(/[a-z]{2}(-[a-z]{2})?|/?\*)?/$`)

// isContentFolder reports whether a rule's path is the whole of such a top folder.
func isContentFolder(written string) bool {
	parent, name := path.Split(syntax.Fold(strings.TrimSuffix(strings.TrimSuffix(written, "*"), "/")))
	return slices.Contains(contentFolders, name) && anyLanguage.MatchString(parent)
}

// pageUnder returns a URL that the rule covers, and that no other is likely to be aimed at.
func pageUnder(rule pattern.Rule) string { return sampleURL(rule.Glob.Text + "*") }

func (p *pass) reportContent(rules []pattern.Rule, severity report.Severity) {
	if rules == nil {
		return
	}
	slices.SortFunc(rules, func(a, b pattern.Rule) int { return cmp.Compare(a.Line, b.Line) })
	blocked := p.blockedAlike(int(rules[0].Line), pageUnder(rules[0]))
	i := issue{
		severity: severity, harm: harm.Harm{Who: harm.AudienceOf(blocked...), Extent: harm.Section},
		message: whom(blocked) + " cannot read " + harm.Paths(rules, 4) + ", where the site may have pages that " +
			"should be found",
		remedy: "remove each rule that covers such pages; --urls with the site's sitemap counts them",
	}
	for _, rule := range rules {
		i.line = int(rule.Line)
		p.report(i)
	}
}
