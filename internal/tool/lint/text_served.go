package lint

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/verdict/harm"
)

// Unseen is the one check that cannot be disabled: without it, silence would pass for a sound file.
var Unseen = &Check{
	Name: "unseen", Severity: report.Error,
	Summary: "The file was kept from this client, so nothing can be said of it.",
	Doc: "The server refused the request (401, 403 or 451), a firewall sent a challenge, or the answer could not " +
		"be read. Crawlers may still get the real file. The exit status is 2. Let this client through, or use a " +
		"saved copy.",
	run: func(p *pass) {
		if answer := p.src.Record.Unseen(); answer != nil {
			p.report(issue{
				message: "we cannot tell what robots.txt says to crawlers, since this client got " + answer.Problem,
				remedy:  answer.Remedy(), harm: harm.Harm{Who: harm.Leading, Extent: harm.All},
			})
		}
	},
}

var notServed = &Check{
	Name: "not-served", Severity: report.Error,
	Summary: "The server answers without a file, so crawlers may fetch everything.",
	Doc: "Crawlers read the rules only under a status of 200 to 299. After a 404 or redirects that lead nowhere, " +
		"they take the site to have no robots.txt, whatever a browser shows. It is an error if rules were sent " +
		"under such a status, and otherwise a warning.",
	run: func(p *pass) {
		resp := p.src.Response
		if resp == nil || resp.Problem() == "" || p.src.Record.Outage != nil {
			return
		}
		cause := ", since the server answers: " + resp.Problem()
		i := issue{
			severity: report.Warning, message: "crawlers see no robots.txt, and may fetch everything" + cause,
			remedy: "if the site has rules or a sitemap, serve the file with status 200",
		}
		if p.src.HasUnheededRules() {
			i = issue{
				message: "crawlers ignore all the rules that a browser shows here" + cause,
				remedy:  "serve the file with status 200",
			}
		} else if p.src.Unseen() != nil {
			return
		}
		p.report(i)
	},
}

var sitemapNotPublic = &Check{
	Name: "sitemap-not-public", Severity: report.Warning,
	Summary: "A Sitemap line points at a developer's machine or a staging site.",
	Doc: "Search engines cannot reach `localhost` or a private address, and should not be sent to a staging host. " +
		"The line usually comes from a build with the wrong base URL, and then the sitemap's own URLs are wrong too.",
	Bad:  "Sitemap: http://localhost:3000/sitemap.xml\n",
	Good: "Sitemap: https://example.com/sitemap.xml\n",
	run:  eachValue(findPrivateSitemap, findBadSitemap),
}

func findPrivateSitemap(l textLine) *issue {
	if l.Field != syntax.Sitemap {
		return nil
	}
	u, err := weburl.ParseAbsolute(l.value)
	host := u.Origin.Hostname()
	if err != nil || host == l.src.URL.Origin.Hostname() {
		return nil
	}
	labels := strings.Split(host, ".")
	isStaging := len(labels) > 2 && slices.Contains([]string{"staging", "stage", "preprod", "uat"}, labels[0])
	if !isStaging && !isPrivateHost(host) {
		return nil
	}
	return l.fault("search engines are sent to "+words.Shorten(host, 80)+", which looks like no public site",
		"write the site's public address, and check the base URL that the site was built with")
}

func isPrivateHost(host string) bool {
	if address, err := netip.ParseAddr(strings.Trim(host, "[]")); err == nil {
		return address.IsPrivate() || !address.IsGlobalUnicast()
	}
	dot := strings.LastIndexByte(host, '.')
	return dot < 0 || slices.Contains([]string{".localhost", ".local", ".internal", ".lan"}, host[dot:])
}
