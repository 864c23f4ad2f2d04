package audit

import (
	"context"
	"slices"
	"strings"

	"github.com/robots/robots/internal/engine/catalogue"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/prove"
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/tool/diff"
	"github.com/robots/robots/internal/verdict"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/harm"
)

// judging is the state of judging the site's URLs for the crawlers in question.
type judging struct {
	members []crawlers.Crawler
	// pageJudges has the members, and imageJudges, in the same order, the crawlers that fetch images for them.
	pageJudges, imageJudges *verdict.Batch
	// noImages has the labels of those of the latter that may fetch nothing.
	noImages []string
	// unjudged has the origins whose robots.txt is unreachable.
	unjudged map[weburl.Origin]bool
	// changes is what the draft changes, and changed has those that a real URL falls under.
	changes diff.Result
	changed map[*diff.Change]cause
}

// A standIn supplies one file for the audited site, and the live ones elsewhere.
type standIn struct {
	*audit
	site verdict.Site
}

func (s standIn) At(ctx context.Context, origin weburl.Origin) (verdict.Site, error) {
	if s.governs(origin) {
		return s.site, nil
	}
	return s.web.At(ctx, origin)
}

// governs reports whether the audited robots.txt is that of origin.
func (a *audit) governs(origin weburl.Origin) bool {
	return origin == a.start.Origin || origin == a.fileOrigin
}

// A block is a line that blocks a URL, and to whom.
type block struct {
	name   string
	doc    *syntax.Document
	line   int
	labels []string
}

func (a *audit) prepareJudges() {
	site := verdict.SiteOf(a.judged())
	leading := crawlers.Labels(harm.Engines())
	// Run has tried the names.
	a.members, _ = a.Lint.Crawlers.Or(append(leading, dialect.Everyone)...).Resolve(site.File())
	isShutOut := func(m crawlers.Crawler) bool { return site.Judge(m).Access() == prove.Blocked }
	// A crawler that is blocked while another is not was blocked on purpose.
	welcome := slices.DeleteFunc(slices.Clone(a.members), isShutOut)
	if len(welcome) > 0 && len(a.Lint.Crawlers.Names) == 0 {
		a.members = welcome
	}
	forImages := slices.Clone(a.members)
	for i, m := range a.members {
		if m.Entry != nil && m.Entry.ImageCrawler != "" {
			forImages[i] = crawlers.Named(m.Entry.ImageCrawler).In(m.Agent.Dialect)
		}
		if isShutOut(forImages[i]) {
			a.noImages = append(a.noImages, forImages[i].Label)
		}
	}
	files := standIn{a, site}
	a.pageJudges, a.imageJudges = verdict.NewBatch(files, a.members), verdict.NewBatch(files, forImages)
	a.unjudged = map[weburl.Origin]bool{}
	if a.Draft != nil && a.hasRootFile() {
		a.compareDraft()
	}
}

// blocks returns the lines that block u for any of the crawlers.
func (a *audit) blocks(u weburl.URL) []block { return a.blocksBehind(nil, a.pageJudges, u) }

// blocksBehind is for a URL that a page names. It leaves out the crawlers that never see the page.
func (a *audit) blocksBehind(pageBlocks []block, judges *verdict.Batch, u weburl.URL) []block {
	if a.isBeyondFolder(u.Origin) {
		return nil
	}
	ruling, err := judges.Judge(a.ctx, "", u)
	if err != nil {
		return nil
	}
	if (ruling.Site.Unreachable() || ruling.Sight.Unseen != "") && !a.governs(u.Origin) && !a.unjudged[u.Origin] {
		a.unjudged[u.Origin] = true
		a.unseen("The URLs of %s were not judged: its robots.txt could not be had.", u.Origin)
	}
	var blocks []block
	for i, v := range ruling.Verdicts {
		if v.Allowed || v.Reason != dialect.ByRule || isBlocked(pageBlocks, a.members[i]) {
			continue
		}
		at := slices.IndexFunc(blocks, func(b block) bool { return b.line == v.Line })
		if at < 0 {
			at = len(blocks)
			blocks = append(blocks, block{name: ruling.Site.Name, doc: ruling.Site.File().Doc, line: v.Line})
		}
		if !slices.Contains(blocks[at].labels, v.Agent) {
			blocks[at].labels = append(blocks[at].labels, v.Agent)
		}
	}
	return blocks
}

func isBlocked(blocks []block, m crawlers.Crawler) bool {
	return slices.ContainsFunc(blocks, func(b block) bool { return slices.Contains(b.labels, m.Label) })
}

// readers returns the crawlers that none of the blocks is for.
func (a *audit) readers(blocks []block) []crawlers.Crawler {
	return slices.DeleteFunc(slices.Clone(a.members), func(m crawlers.Crawler) bool { return isBlocked(blocks, m) })
}

func audienceOf(labels []string) (most harm.Audience) {
	for _, label := range labels {
		most = max(most, harm.AudienceOf(crawlers.Crawler{Entry: catalogue.InUse().Lookup(label)}))
	}
	return most
}

// phrase names crawlers for a client. The three that an audit asks about by default are all named.
func phrase(labels []string) string {
	named := slices.DeleteFunc(slices.Clone(labels), func(label string) bool { return label == dialect.Everyone })
	if len(named) == len(labels) || len(named) == 0 || len(named) > 2 {
		return crawlers.Phrase(labels)
	}
	return strings.Join(named, ", ") + " and other crawlers"
}

// blame returns c as caused by the block's line.
func (b block) blame(c cause) cause { return c.at(b.name, b.doc, b.line).touching(b.labels) }
