package watch

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/robots/robots/internal/crawl/gate"
	"github.com/robots/robots/internal/crawl/guard"
	"github.com/robots/robots/internal/crawl/unseen"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/tool/page"
	"github.com/robots/robots/internal/verdict/sample"
	"github.com/robots/robots/sitemap"
)

const (
	// steadySitemaps are read on every pass. Of the rest, spareSitemaps are tried in turn, to see that they work.
	steadySitemaps = 8
	spareSitemaps  = 2
	// mostSitemaps is how many of a site's sitemaps are known of.
	mostSitemaps = 10_000
	// mostParts is how many parts of a site are counted.
	mostParts = 256
	// fewestLost is the smallest loss of pages or sitemaps that is news.
	fewestLost = 5
	// shrinkSettles is how long a smaller sitemap is an alarm, before it counts as the site's usual size.
	shrinkSettles = 14 * 24 * time.Hour
)

// A size is how much a site's sitemaps list. As JSON, it is part of the archive's format.
type size struct {
	// Pages counts those of each steady sitemap, and Files all the sitemaps that are named.
	Pages map[string]int `json:"pages,omitempty"`
	Files int            `json:"files,omitempty"`
	// Parts counts the same pages by their kind of sitemap and top folder.
	Parts map[string]int `json:"parts,omitempty"`
}

func (s size) withoutSmallParts() size {
	s.Parts = maps.Clone(s.Parts)
	maps.DeleteFunc(s.Parts, func(_ string, pages int) bool { return pages < fewestLost })
	return s
}

func (s size) total() (pages int) {
	for _, n := range s.Pages {
		pages += n
	}
	return pages
}

// A listing is what a site's sitemaps gave on one pass.
type listing struct {
	size
	// whole is set if every sitemap that is named is a steady one.
	whole bool
	// failed has the sitemaps that do not work, and problem what is wrong with the first.
	failed  []string
	problem string
	// untried has all that are known of, with true for those that were found neither to work nor to fail.
	// unread is set if one of those is steady.
	untried map[string]bool
	unread  bool
}

// A sitemapFile is one that is yet to be read.
type sitemapFile struct {
	url weburl.URL
	// namers are the sites that led to it.
	namers []weburl.Origin
	// guessed is set for /sitemap.xml where robots.txt names none.
	guessed bool
}

// readSitemaps gives add each page of the steady sitemaps. Those that failed before are read too.
func (s *survey) readSitemaps(ctx context.Context, add func(sitemap string, u weburl.URL)) listing {
	l := listing{size: size{Pages: map[string]int{}, Parts: map[string]int{}}, untried: map[string]bool{}}
	var queue []sitemapFile
	name := func(f sitemapFile) {
		address := f.url.String()
		_, named := l.untried[address]
		if !named && len(l.untried) < mostSitemaps && len(address) <= longestURL {
			l.untried[address], queue = true, append(queue, f)
		}
	}
	for _, f := range s.roots() {
		name(f)
	}
	taken := map[string]int{}
	for n := 0; n < steadySitemaps && len(queue) > 0; n++ {
		f := takeNext(&queue, taken)
		address := f.url.String()
		l.Pages[address] = 0
		err := s.readSitemap(ctx, f, func(entry sitemap.Entry, u weburl.URL) {
			if entry.IsSitemap {
				name(sitemapFile{url: u, namers: append(slices.Clip(f.namers), f.url.Origin)})
				return
			}
			if !s.isOwn(u) {
				return
			}
			add(address, u)
			if entry.News == nil { // news is listed for two days, so its sitemap is often empty
				l.Pages[address]++
				l.countPart(sample.Part(address, u), s.usual.Size)
			}
		})
		absent := err != nil && (errors.Is(err, gate.ErrDisallowed) || !s.couldNotAsk(err))
		if f.guessed && absent && s.usual.Size.Pages[address] == 0 {
			delete(l.Pages, address) // the site has no sitemap, and need have none
			continue
		}
		l.unread = !s.noteSitemap(&l, address, err) || l.unread
	}
	l.Files, l.whole = len(l.untried), len(queue) == 0
	for _, f := range s.spares(queue) {
		s.noteSitemap(&l, f.url.String(), s.readSitemap(ctx, f, func(sitemap.Entry, weburl.URL) {}))
	}
	return l
}

// countPart always has room for a usual part, which would otherwise seem to have gone.
func (l *listing) countPart(part string, usual size) {
	if l.Parts[part] > 0 || usual.Parts[part] > 0 || len(l.Parts) < mostParts && len(part) <= longestURL {
		l.Parts[part]++
	}
}

func (s *survey) roots() (files []sitemapFile) {
	namers := []weburl.Origin{s.site.Origin, s.fileOrigin}
	for _, line := range dialect.Sitemaps(s.now.Text.Doc) {
		u, err := weburl.Parse(line)
		if err == nil {
			u.Origin = cmp.Or(u.Origin, s.site.Origin)
			files = append(files, sitemapFile{url: plain(u), namers: namers})
		}
	}
	if files == nil {
		return []sitemapFile{{weburl.URL{Origin: s.site.Origin, Target: "/sitemap.xml"}, namers, true}}
	}
	return files
}

// takeNext takes the first sitemap of the kind that has had the fewest turns, so that products-1.xml is not left
// out for posts-2.xml.
func takeNext(queue *[]sitemapFile, taken map[string]int) sitemapFile {
	kindOf := func(f sitemapFile) string {
		return strings.Join(strings.FieldsFunc(f.url.String(), unicode.IsDigit), "")
	}
	next := slices.MinFunc(*queue, func(a, b sitemapFile) int { return taken[kindOf(a)] - taken[kindOf(b)] })
	taken[kindOf(next)]++
	*queue = slices.DeleteFunc(*queue, func(f sitemapFile) bool { return f.url == next.url })
	return next
}

// spares returns those that failed before, and then those whose turn it is.
func (s *survey) spares(rest []sitemapFile) (files []sitemapFile) {
	failed := s.trouble(causeSitemap).URLs
	for _, f := range rest {
		if slices.Contains(failed, f.url.String()) && len(files) < spareSitemaps {
			files = append(files, f)
		}
	}
	for i := 0; i < min(len(rest), spareSitemaps) && len(files) < spareSitemaps; i++ {
		f := rest[(max(s.usual.Turn, 0)+i)%len(rest)]
		if !slices.Contains(failed, f.url.String()) {
			files = append(files, f)
		}
		s.turns = i + 1
	}
	return files
}

var (
	errChild   = errors.New("an index's sitemaps are read apart")
	errStopped = errors.New("the site has had its time")
)

// readSitemap reads one file, and none that it names. It returns the fault that lost the file, or the rest of it.
func (s *survey) readSitemap(ctx context.Context, f sitemapFile, add func(sitemap.Entry, weburl.URL)) (fault error) {
	if s.mustStop() {
		return errStopped
	}
	entries := 0
	alone := roundTrip(func(req *http.Request) (*http.Response, error) {
		if entries > 0 {
			return nil, errChild
		}
		return s.gate.RoundTrip(req)
	})
	walker := sitemap.Walker{Client: &http.Client{Transport: alone}, Timeout: s.timeout()}
	for entry, err := range walker.Walk(guard.NamedBy(ctx, f.namers...), f.url.String()) {
		problem, isFault := errors.AsType[*sitemap.Error](err)
		switch {
		case errors.Is(err, errChild):
			return fault
		case err == nil:
			entries, fault = entries+1, nil // what came before was only one bad entry
			if u, err := weburl.ParseAbsolute(entry.Loc); err == nil {
				add(entry, plain(u))
			}
		case !isFault:
			return err
		case !problem.Warning && (entries == 0 || !strings.HasPrefix(problem.Err.Error(), "skipped")):
			fault = problem.Err
		}
	}
	return fault
}

// couldNotAsk reports whether an error says nothing of the sitemap itself.
func (s *survey) couldNotAsk(err error) bool {
	if hidden := unseen.Of(0, unseen.Problem(0, nil, nil, err)); hidden != nil {
		// A firewall before the pages too is one trouble, and not two.
		return hidden.Cause != unseen.Challenge || s.readings[0].Cause == page.Firewall
	}
	_, refused := errors.AsType[gate.Refusal](err)
	return refused || errors.Is(err, errStopped) || strings.HasPrefix(err.Error(), "status 429")
}

// noteSitemap reports whether anything was learnt.
func (s *survey) noteSitemap(l *listing, address string, err error) bool {
	if err != nil && s.couldNotAsk(err) {
		return false
	}
	l.untried[address] = false
	if err != nil {
		l.failed, l.problem = append(l.failed, address), cmp.Or(l.problem, words.Shorten(err.Error(), longestDetail))
	}
	return true
}

// lostPart reports whether a whole section has left the sitemaps. One that has only moved leaves the total as it was.
func (l listing) lostPart(usual size, lost int) bool {
	for part, was := range usual.Parts {
		// A section has ten pages, or a tenth of the site. A smaller folder comes and goes in everyday editing.
		isSection := was >= 2*fewestLost || 10*was >= usual.total()
		if isSection && l.Parts[part] == 0 && 2*lost >= was {
			return true
		}
	}
	return false
}

// shrunk returns the zero Trouble unless a third of what was listed has gone, or a whole section, or a sitemap that
// is still named has emptied. Where only some sitemaps are read, it also counts the sitemaps themselves.
func (l listing) shrunk(usual size) Trouble {
	much := func(was, is int) bool { return was-is >= fewestLost && 3*(was-is) >= was }
	was, is, noun, emptied := 0, 0, "page", false
	var smaller []string
	for _, address := range slices.Sorted(maps.Keys(usual.Pages)) {
		before := usual.Pages[address]
		now, counted := l.Pages[address]
		if !l.whole && !counted {
			continue
		}
		was, is = was+before, is+now
		if now < before && len(smaller) < mostExamples {
			smaller = append(smaller, address)
		}
		emptied = emptied || counted && now == 0 && before >= fewestLost
	}
	if l.whole {
		is = l.total()
	}
	switch {
	case much(was, is), emptied && was-is >= fewestLost, l.lostPart(usual, was-is):
	case !l.whole && much(usual.Files, l.Files):
		was, is, noun = usual.Files, l.Files, "sitemap"
	default:
		return Trouble{}
	}
	t := Trouble{Cause: causeSitemap, Count: was - is, Examples: smaller, Urgent: 2*is < was}
	t.Summary, t.Action = describeShrinkage(was, is, noun)
	return t
}
