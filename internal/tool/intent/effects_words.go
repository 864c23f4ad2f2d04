package intent

import (
	"slices"
	"strings"
	"time"

	"github.com/robots/robots/internal/engine/catalogue"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/verdict/harm"
)

type notes []string

// when adds a note if it applies.
func (n *notes) when(applies bool, text string) {
	if applies {
		*n = append(*n, text)
	}
}

// naming adds a note that ends in the names of the crawlers, if there are any.
func (n *notes) naming(labels []string, text string) {
	n.when(len(labels) > 0, text+" "+who(labels))
}

func who(labels []string) string { return harm.Who(distinct(labels), 3) }

// notes has the worst first.
func (e Effects) notes(r Recipe, in *Intent) []string {
	return append([]string{}, slices.Concat(e.lossNotes(in), e.accessNotes(), r.doubts(), e.limitNotes(r, in))...)
}

func (e Effects) lossNotes(in *Intent) (n notes) {
	for _, loss := range e.SearchLosses {
		n = append(n, loss.SearchLoss(who(loss.Who)))
	}
	assets := harm.Part{Extent: harm.Assets, What: "files such as " + e.AssetLoss.Example}
	n.when(e.AssetLoss.Who != nil, assets.SearchLoss(who(e.AssetLoss.Who)))
	n.naming(e.Crawlers[SitemapBlocked], "new pages may be slow to be found, since the sitemap "+e.BlockedSitemap+
		", if it is on this site, is blocked for")
	n.when(e.Crawlers[AdsStopped] != nil, harm.AdLoss(who(e.Crawlers[AdsStopped])))
	for _, entry := range e.NotableBans {
		n = append(n, entry.BanNote())
	}
	if slowed := e.Crawlers[Slowed]; slowed != nil {
		pages := words.Count(int64(24*time.Hour/in.delay()), "page")
		n.naming(slowed, "new pages may be slow to reach search results, since at most "+pages+
			" a day can now be fetched by")
	}
	n.when(in.Usage[dialect.Search] == dialect.Refused,
		"search engines may drop the site, or may ignore the signal: noindex is the sure way out of search")
	return n
}

func (e Effects) accessNotes() (n notes) {
	n.naming(e.Crawlers[Admitted], "the site, but for its blocked sections, is now open to")
	n.naming(e.Crawlers[StillBlocked], "as the file had it, the home page or most of the site stays blocked for")
	n.naming(e.Crawlers[Opened], "the allowed paths can now be fetched by crawlers that the file had shut out:")
	n.naming(e.Crawlers[NotOpened], "the file's ban by name stays, unless an intent file lifts it, for")
	n.naming(e.Crawlers[Exempt],
		"not blocked, since they serve ads or ignore the * group (an intent file can block them):")
	n.naming(e.Crawlers[ExceptedButRefused],
		"not blocked, but still refused AI training, since the signals speak to every crawler:")
	n.naming(e.Crawlers[LongerDelay], "a longer delay is kept, until you edit its Crawl-delay line, for")
	n.when(e.Overturned != nil, "these old rules no longer hold for every crawler: "+words.List(e.Overturned, 3))
	n.when(e.Outranking != nil, "these rules were added to outrank longer ones with *: "+words.List(e.Outranking, 3))
	return n
}

// limitNotes say where the proof, or robots.txt itself, stops.
func (e Effects) limitNotes(r Recipe, in *Intent) (n notes) {
	blocksClass := func(purpose string) bool {
		return slices.ContainsFunc(r.Block, func(name string) bool {
			return strings.EqualFold(string(catalogue.Class(strings.ToLower(name)).Purpose()), purpose)
		})
	}
	n.when(slices.ContainsFunc(r.Refuse, func(purpose string) bool { return !blocksClass(purpose) }),
		"a refusal keeps no crawler out, and not every operator honours it: consider blocking their class too")
	n.when(e.ListedFiles > 0, "the proof covers only the "+words.Count(e.ListedFiles, "file")+
		" now in the site's folder: any other URL may stay allowed")
	n = append(n, e.Unreached.notes()...)
	n.naming(e.Crawlers[IgnoresFile], "crawlers that say they ignore robots.txt may not keep to this file:")
	n.naming(e.Crawlers[IgnoresDelay], "some crawlers ignore Crawl-delay:")
	n = append(n, in.caveats()...)
	n.when(e.PartialNames, "in this dialect a group also binds crawlers whose name overlaps its own, "+
		"so the proof covers only the catalogue and the names in the file")
	n.naming(e.Crawlers[ChangedToo],
		"changed too, since a User-agent line also addresses the crawler named by its first word:")
	return n
}

func (u Unreached) notes() (n notes) {
	for _, p := range dialect.Purposes {
		n.naming(u[p], "nothing is said of "+p.Noun()+" to crawlers that ignore the * group:")
	}
	return n
}
