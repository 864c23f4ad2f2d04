package audit

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/verdict/harm"
)

// isAudited reports whether an origin is the audited one or, for a live site, another way to it.
func (a *audit) isAudited(o weburl.Origin) bool {
	own := a.start.Origin
	if o == own || a.Folder != nil {
		return o == own
	}
	port := func(o weburl.Origin) string { return strings.TrimPrefix(o.Host, o.Hostname()) }
	return o.Hostname() == own.Hostname() || o == a.landing || isLoopback(o) && isLoopback(own) && port(o) == port(own)
}

func isLoopback(o weburl.Origin) bool {
	address, _ := netip.ParseAddr(strings.Trim(o.Hostname(), "[]"))
	return address.IsLoopback() || o.Hostname() == "localhost"
}

// isDevelopment reports whether an origin is not the site's, and is named like a developer's or a staging one.
func (a *audit) isDevelopment(o weburl.Origin) bool {
	name := o.Hostname()
	if a.isAudited(o) {
		return false
	}
	if address, err := netip.ParseAddr(strings.Trim(name, "[]")); err == nil {
		return address.IsLoopback() || address.IsPrivate() || address.IsUnspecified()
	}
	labels := strings.Split(name, ".")
	first, _, _ := strings.Cut(labels[0], "-")
	return slices.Contains([]string{"localhost", "local", "internal"}, labels[len(labels)-1]) ||
		len(labels) > 2 && slices.Contains([]string{"staging", "stage", "stg", "preprod", "uat"}, first)
}

// isBeyondFolder reports whether a folder is being audited, and an origin is not its own.
func (a *audit) isBeyondFolder(o weburl.Origin) bool { return a.Folder != nil && o != a.start.Origin }

// isMisbuilt reports whether a URL in a sitemap is the site's own, under the wrong origin.
func (a *audit) isMisbuilt(u weburl.URL) bool {
	return a.isDevelopment(u.Origin) || a.isBeyondFolder(u.Origin) && a.Folder.Has(u)
}

// wasMisbuilt reports whether a URL has been reported as on the wrong host.
func (a *audit) wasMisbuilt(address string) bool {
	u, err := weburl.Parse(address)
	return err == nil && a.seen.has(u, misbuilt)
}

// checkSitemapHosts looks for Sitemap lines that were written for another address.
func (a *audit) checkSitemapHosts() {
	src := a.judged()
	// A file that names its own sitemap may well name those of sister sites too.
	namesOwn := slices.ContainsFunc(dialect.Sitemaps(src.Doc), func(address string) bool {
		u, err := weburl.ParseAbsolute(address)
		return err == nil && u.Origin == a.start.Origin
	})
	for i := range src.Doc.Lines {
		u, isNamed := sitemapOn(src.Doc, i+1)
		if isNamed && (a.isDevelopment(u.Origin) || !namesOwn && a.isMisbuilt(u)) {
			c := listedOnWrongHost.about(u.Origin.String()).at(src.Name, src.Doc, i+1)
			c.noun, c.extent, c.replaces = "sitemap", harm.Section, lintNotPublic
			a.add(c, u.String())
			a.seen.first(u, misbuilt)
		}
	}
}
