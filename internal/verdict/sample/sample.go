// Package sample chooses which of a site's pages to read.
//
// Faults come from templates, and pages of one template mostly share a sitemap and a top folder. So the
// sample takes from every such part of the site. Within a part it takes the URLs of lowest hash, which
// are the same on every run, in any order of listing, and are seldom displaced by a new page.
package sample

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"

	"github.com/robots/robots/internal/read/weburl"
)

// mostParts bounds memory on a site that gives each user or product a top folder. Later ones share a part.
const mostParts = 256

// A Sample is drawn from a stream of URLs. It holds at most twice its size for each part of the site.
type Sample struct {
	size  int
	parts map[partName]*part
}

type partName struct{ sitemap, folder string }

type part struct {
	listed int
	kept   []candidate
}

type candidate struct {
	url  weburl.URL
	hash uint64
}

// New returns an empty sample of at most size pages.
func New(size int) *Sample { return &Sample{size: max(size, 0), parts: map[partName]*part{}} }

func nameOf(sitemap string, u weburl.URL) partName {
	return partName{withoutDigits(sitemap), withoutDigits(topFolder(u.Path()))}
}

// Part names the part of the site that a listed page is in. Watch stores these names.
func Part(sitemap string, u weburl.URL) string {
	name := nameOf(sitemap, u)
	return name.sitemap + " " + name.folder
}

// Add offers a page, with the address of the sitemap that lists it, or "".
func (s *Sample) Add(sitemap string, u weburl.URL) {
	name := nameOf(sitemap, u)
	if s.parts[name] == nil && len(s.parts) >= mostParts {
		name.folder = ""
	}
	if s.parts[name] == nil && len(s.parts) >= 2*mostParts {
		name.sitemap = ""
	}
	p := s.parts[name]
	if p == nil {
		p = new(part)
		s.parts[name] = p
	}
	sum := sha256.Sum256([]byte(u.Target))
	p.listed++
	p.kept = append(p.kept, candidate{u, binary.BigEndian.Uint64(sum[:])})
	if len(p.kept)/2 > s.size {
		p.trim(s.size)
	}
}

func (p *part) trim(size int) {
	slices.SortFunc(p.kept, byHash)
	p.kept = slices.Compact(p.kept)
	p.kept = p.kept[:min(len(p.kept), size)]
}

func byHash(a, b candidate) int {
	if a.hash != b.hash {
		return cmp.Compare(a.hash, b.hash)
	}
	return strings.Compare(a.url.String(), b.url.String())
}

// URLs returns the sample. Any start of it is spread too: one page of each part comes first, the largest
// part leading, and larger parts then get more turns.
func (s *Sample) URLs() []weburl.URL {
	type ranked struct {
		candidate
		turn, weight int
	}
	var all []ranked
	for _, p := range s.parts {
		p.trim(s.size)
		// The weight changes only when a part doubles, so growth hardly moves the sample.
		weight := bits.Len(uint(p.listed))
		for turn, c := range p.kept {
			all = append(all, ranked{c, turn, weight})
		}
	}
	slices.SortFunc(all, func(a, b ranked) int {
		return cmp.Or(a.turn*b.weight-b.turn*a.weight, b.weight-a.weight, byHash(a.candidate, b.candidate))
	})
	var urls []weburl.URL
	taken := map[weburl.URL]bool{}
	for _, r := range all {
		if len(urls) < s.size && !taken[r.url] {
			urls, taken[r.url] = append(urls, r.url), true
		}
	}
	return urls
}

// topFolder returns "" for a page that is in no folder. A language's folder, such as /en/, counts with the next.
func topFolder(path string) string {
	first, rest, inFolder := strings.Cut(strings.Trim(path, "/"), "/")
	if !inFolder {
		return ""
	}
	isLanguage := len(first) == 2 || len(first) == 5 && first[2] == '-'
	second, _, inSecond := strings.Cut(rest, "/")
	if isLanguage && inSecond {
		return first + "/" + second
	}
	return first
}

// withoutDigits makes one part of /2025/ and /2026/, and of numbered sitemaps, between which pages move.
func withoutDigits(name string) string {
	return strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' {
			return -1
		}
		return r
	}, name)
}
