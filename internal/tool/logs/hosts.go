package logs

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/read/weburl"
)

// mostHosts caps the virtual hosts: some logs record whatever name a client sends.
const mostHosts = 10_000

type host struct {
	name     string
	id       int32
	wanted   bool
	requests int
	// crawled is set if it served a page to a crawler.
	crawled bool
}

// key is the same for all the hosts past the cap.
func (h *host) key() int32 {
	if h == nil {
		return -1
	}
	return h.id
}

// hosts counts the virtual hosts, and picks out the one that is asked for.
type hosts struct {
	only string
	// alike is set if the user says that all have the same robots.txt.
	alike  bool
	byName map[string]*host
	// byID has their names. The hosts past the cap have none.
	byID       map[int32]string
	overflowed bool
}

func newHosts(only string) (*hosts, error) {
	h := &hosts{byName: map[string]*host{}, byID: map[int32]string{}, alike: only == "all"}
	if only == "" || h.alike {
		return h, nil
	}
	if !weburl.IsWeb(only) {
		only = "http://" + only
	}
	u, err := weburl.Parse(only)
	if err != nil {
		return nil, fmt.Errorf("--host: %w", err)
	}
	h.only = hostName(u.Origin.Host)
	return h, nil
}

// hostName makes one host of a site's http and https sides.
func hostName(logged string) string {
	const longest = 260
	name := strings.TrimSuffix(strings.TrimSuffix(words.Shorten(logged, longest), ":443"), ":80")
	return strings.ToLower(strings.TrimSuffix(name, "."))
}

// note counts a request. The host is nil past the cap.
func (h *hosts) note(logged string) (at *host, wanted bool) {
	name := hostName(logged)
	at = h.byName[name]
	if at == nil {
		wanted = h.only == "" || name == "" || name == h.only || strings.HasPrefix(name, h.only+":")
		if len(h.byName) >= mostHosts && name != h.only {
			h.overflowed = true
			return nil, wanted
		}
		at = &host{name: strings.Clone(name), id: int32(len(h.byName)), wanted: wanted}
		h.byName[at.name], h.byID[at.id] = at, at.name
	}
	at.requests++
	return at, at.wanted
}

// mixed returns the sites that served crawlers, if there are several and the user has not said which has the file.
func (h *hosts) mixed() []string {
	var sites []string
	for _, name := range h.names(true) {
		if h.byName[name].crawled {
			sites = append(sites, strings.TrimPrefix(name, "www."))
		}
	}
	slices.Sort(sites)
	sites = slices.Compact(sites)
	if len(sites) < 2 || h.only != "" || h.alike {
		return nil
	}
	return sites
}

// names lists the hosts that are wanted or those that are not, the busiest first.
func (h *hosts) names(wanted bool) []string {
	var names []string
	for _, at := range slices.SortedFunc(maps.Values(h.byName), func(a, b *host) int {
		return cmp.Or(b.requests-a.requests, strings.Compare(a.name, b.name))
	}) {
		if at.name != "" && at.wanted == wanted {
			names = append(names, at.name)
		}
	}
	return names
}
