package watch

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/robots/robots/internal/crawl/archive"
	"github.com/robots/robots/internal/engine/catalogue"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/panics"
	"github.com/robots/robots/internal/engine/pattern"
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/tool/history"
	"github.com/robots/robots/internal/tool/page"
	"github.com/robots/robots/internal/verdict"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/harm"
	"github.com/robots/robots/internal/verdict/platform"
)

// A SiteStatus is how one site stands. Its pages are sent to clients, so it holds no secret and no local path.
type SiteStatus struct {
	Origin  weburl.Origin
	Name    string
	Staging bool
	// Checked is when robots.txt was last asked for.
	Checked time.Time
	Answer  Availability
	// Trouble says in a sentence what came in place of the file, and Failing since when.
	Trouble string
	Failing time.Time
	// Rules is nil unless it is known what crawlers go by.
	Rules *Rules
	// Pages is nil if only robots.txt is watched.
	Pages *Pages
	Past  Past
}

// An Availability is what came of asking for robots.txt.
type Availability int

const (
	NotJudged Availability = iota // the fault lies with this program or its archive
	Unseen                        // the answer was kept from this client
	Down
	Lost   // there was a file, and is none now
	Absent // there has been no file
	Served
)

// Rules are what a site's robots.txt comes to.
type Rules struct {
	// Search and Training are sentences.
	Search, Training string
	// Blocked is the most that a leading search engine loses.
	// Lines are the rules that do it if that is serious, and those that block the heaviest listed pages;
	// or else those of Content.
	Blocked harm.Extent
	Lines   []string
	// Content are the owner's rules that keep one from what may be content.
	Content              []pattern.Rule
	AISearch, AITraining Bans
	// Where says where the file is edited, if that is known.
	Where    string
	Sitemaps []string
	// Unmet says what fails of the site's intent, and Failures has a line for each of the first few.
	Unmet    string
	Failures []string
}

// Bans names the crawlers of a class that are kept from most of a site or more, and those that are not.
type Bans struct{ Blocked, Open []string }

// statuses goes on past a site that there is no telling of.
func (w *watcher) statuses(ctx context.Context, at time.Time) (sites []SiteStatus, err error) {
	err = w.Archive.Write(func(tx *archive.Tx) error {
		tx.IndexEvents()
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, origin := range w.Sites {
		site := w.site(origin)
		s := SiteStatus{Origin: origin, Name: site.Name, Staging: site.Staging}
		err := panics.Catch(panics.AsBug, func() error { return w.fillStatus(ctx, &s, site, at) })
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err != nil {
			w.fail(fmt.Errorf("the page cannot tell of %v: %w", origin, err))
			s.Answer, s.Rules = NotJudged, nil
		}
		sites = append(sites, s)
	}
	return sites, nil
}

func (w *watcher) fillStatus(ctx context.Context, s *SiteStatus, site Site, at time.Time) error {
	m, err := w.recall(s.Origin)
	if err != nil {
		return err
	}
	s.Checked, s.Failing = m.last.Tried, m.state.Failing
	if site.ReadsPages {
		s.Pages = &Pages{Unread: "The pages have not been read yet."}
		if m.state.Pages != nil {
			s.Pages = m.state.Pages
		}
	}
	var leading archive.Timeline
	err = w.Archive.Read(func(tx *archive.Tx) error {
		leading = tx.Leading(s.Origin.String(), at)
		s.Past = readPast(tx, s.Origin.String())
		return nil
	})
	// What an earlier pass saw must not stand for a visit that came to nothing.
	if err != nil || len(leading) == 0 || s.Checked.Before(w.passBegan) {
		return err
	}
	now, err := history.Load(w.Archive, s.Origin, leading)
	// An outage or a refusal is known without the file before it.
	if err != nil && (!history.IsDamage(err) || now.Kind != history.Outage) {
		return err
	}
	s.Answer = availability(now, m.state)
	if now.Kind != history.File {
		s.Trouble = now.Describe(ctx)
	}
	if s.Answer < Lost {
		return nil
	}
	s.Rules = rulesOf(ctx, now, s.Pages)
	if site.Intent == nil {
		return nil
	}
	// The event that told of the intent may be of an older file.
	tested, err := testIntent(ctx, site.Intent, now, w.Crawlers)
	if tested.broken != nil {
		s.Rules.Unmet, s.Rules.Failures = tested.summary, tested.details
	}
	return err
}

func availability(now history.Snapshot, told state) Availability {
	switch {
	case now.Unseen != nil:
		return Unseen
	case told.Unseen:
		return NotJudged
	case now.Kind == history.Outage:
		return Down
	case now.Kind == history.File:
		return Served
	case !told.Failing.IsZero() && !told.Good.IsZero():
		return Lost
	}
	return Absent
}

func rulesOf(ctx context.Context, now history.Snapshot, pages *Pages) *Rules {
	site, doc := now.Site(), now.Text.Doc
	writer := platform.Of(doc)
	r := &Rules{
		Training: site.Training(ctx)[0], Where: writer.Where(0),
		AISearch: bansOf(site, catalogue.AISearch), AITraining: bansOf(site, catalogue.AITraining),
	}
	r.Search, r.Blocked = site.Search()
	r.Sitemaps = dialect.Sitemaps(doc)
	var heaviest []string
	if pages != nil {
		for _, u := range parseAll(pages.Stake.Examples) {
			heaviest = append(heaviest, u.Sent())
		}
	}
	listed := map[int32]bool{}
	for _, m := range page.Engines() {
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
				r.addLine(doc, v.Line)
			}
		}
	}
	if r.Lines == nil {
		for _, rule := range r.Content {
			r.addLine(doc, int(rule.Line))
		}
	}
	return r
}

func (r *Rules) addLine(doc *syntax.Document, number int) {
	line := fmt.Sprintf("Line %d: %s", number, words.Shorten(verdict.RuleText(doc, number), longestDetail))
	if len(r.Lines) < mostDetails && !slices.Contains(r.Lines, line) {
		r.Lines = append(r.Lines, line)
	}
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
