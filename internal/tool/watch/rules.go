package watch

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots/internal/engine/catalogue"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/pattern"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/tool/history"
	"github.com/robots/robots/internal/verdict"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/harm"
	"github.com/robots/robots/internal/verdict/platform"
)

// Rules are what a site's robots.txt comes to.
type Rules struct {
	// Search and Training are sentences.
	Search, Training string
	// Blocked is the most that a leading search engine loses, and Content are the owner's rules that keep one
	// from what may be content.
	Blocked harm.Extent
	Content []pattern.Rule
	// Lines quote the rules behind a serious block and those that block the heaviest listed pages, or else Content.
	Lines                []string
	AISearch, AITraining Bans
	// Where says where the file is edited, if that is known.
	Where    string
	Sitemaps []string
}

// Bans names the crawlers of a class that are kept from most of a site or more, and those that are not.
type Bans struct{ Blocked, Open []string }

func rulesOf(ctx context.Context, now history.Snapshot, pages *Pages) *Rules {
	site, doc := now.Site(), now.Text.Doc
	writer := platform.Of(doc)
	r := &Rules{
		Training: site.Training(ctx)[0], Where: writer.Where(0), Sitemaps: dialect.Sitemaps(doc),
		AISearch: bansOf(site, catalogue.AISearch), AITraining: bansOf(site, catalogue.AITraining),
	}
	r.Search, r.Blocked = site.Search()
	quote := func(number int) {
		line := fmt.Sprintf("Line %d: %s", number, words.Shorten(verdict.RuleText(doc, number), longestDetail))
		if len(r.Lines) < mostDetails && !slices.Contains(r.Lines, line) {
			r.Lines = append(r.Lines, line)
		}
	}
	var heaviest []string
	if pages != nil {
		for _, u := range parseAll(pages.Stake.Examples) {
			heaviest = append(heaviest, u.Sent())
		}
	}
	listed := map[int32]bool{}
	for _, m := range harm.Engines() {
		judge := site.Judge(m)
		for _, rule := range judge.Blocks().Content {
			if !listed[rule.Line] && !writer.Stock(int(rule.Line)) {
				listed[rule.Line] = true
				r.Content = append(r.Content, rule)
			}
		}
		urls := slices.Clone(heaviest)
		if judge.Blocked() >= harm.Assets {
			urls = append(urls, "/", harm.AnyPage)
			for _, asset := range harm.BlockedAssets(site.File().Policy(m)) {
				urls = append(urls, asset.URL)
			}
		}
		for _, url := range urls {
			if v := judge.Verdict(url, url); !v.Allowed && v.Line > 0 {
				quote(v.Line)
			}
		}
	}
	if r.Lines == nil {
		for _, rule := range r.Content {
			quote(int(rule.Line))
		}
	}
	return r
}

// withPlace ends an action with where the file is edited, if that is known.
func (r *Rules) withPlace(action string) string {
	if r == nil || r.Where == "" {
		return action
	}
	return strings.TrimSuffix(action, ".") + "; " + r.Where + "."
}

func bansOf(site verdict.Site, class catalogue.Class) (b Bans) {
	// Those that heed only their own name would keep "all" from being said of a site that is closed to all.
	members := slices.DeleteFunc(slices.Clone(crawlers.Class(string(class))), func(m crawlers.Crawler) bool {
		return m.Entry.NamedOnly
	})
	for _, alike := range crawlers.Fold(members, site.File()) {
		if site.Judge(alike[0]).Blocked() >= harm.Most {
			b.Blocked = append(b.Blocked, crawlers.Labels(alike)...)
		} else {
			b.Open = append(b.Open, crawlers.Labels(alike)...)
		}
	}
	return b
}
