package audit

import (
	"errors"
	"fmt"
	"mime"
	"slices"
	"strings"

	"github.com/robots/robots/internal/crawl/fetch"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/verdict"
	"github.com/robots/robots/internal/verdict/harm"
	"github.com/robots/robots/internal/verdict/live"
)

func (a *audit) checkDelivery() {
	resp, name := a.live.Response, a.live.Name
	status := cause{
		check: robotsStatus, file: name, who: harm.Leading, extent: harm.All, replaces: lintNotServed,
		remedy: "answer with 200 and the file, or with 404 if there is none",
	}
	_, badHTTPS := errors.AsType[fetch.HandshakeError](resp.Err)
	if badHTTPS {
		status.remedy = "serve HTTPS with a current certificate for that name, " +
			"from a public authority, with its whole chain"
	}
	switch {
	case a.live.Unseen() != nil: // which lint tells of
		a.FileUnseen = verdict.SiteOf(a.live).Outcomes()[0]
	case resp.Failed():
		status.message = "crawling of the whole site may stop, since robots.txt is unreachable (" + resp.Problem() +
			"): Google stops for 12 hours and then uses an old copy or none, and most others use one or fetch nothing"
		status.headline = "search engines may stop crawling the whole site, since its robots.txt is unreachable"
		a.add(status, name)
	}
	if a.lockedOut() && badHTTPS {
		a.unseen("No sitemap or page was read, since HTTPS fails.")
	} else if a.lockedOut() {
		a.unseen("No sitemap or page was read, since robots.txt could not be had; --own-site reads them regardless.")
	}
	if resp.Failed() {
		return
	}

	delivery := func(message, remedy string) {
		a.add(cause{check: robotsDelivery, file: name, extent: harm.Corner, message: message, remedy: remedy}, name)
	}
	kind, _, _ := mime.ParseMediaType(resp.Header.Get("Content-Type"))
	if resp.Status/100 == 2 && len(resp.Body) > 0 && kind != "text/plain" {
		delivery(fmt.Sprintf("a strict crawler may ignore robots.txt, since it is served as %.60q",
			resp.Header.Get("Content-Type")), "serve it as text/plain")
	}
	const fewHops = 3 // http to https to www, and one to spare
	if resp.Status/100 == 3 {
		a.add(cause{
			check: robotsDelivery, file: name, who: harm.Leading, extent: harm.Section, replaces: lintNotServed,
			message: "crawlers take everything to be allowed, since robots.txt is never reached: " + resp.Problem(),
			remedy:  "serve the file at /robots.txt",
		}, name)
	} else if len(resp.Hops) > fewHops {
		delivery(fmt.Sprintf("crawlers may give up on robots.txt, since it lies behind %d redirects; "+
			"past five, Google takes everything to be allowed", len(resp.Hops)), "redirect once at most")
	}
	if !a.fileOrigin.SameSite(a.start.Origin) {
		delivery("another site, "+a.fileOrigin.Host+", sets the rules for this one, since robots.txt redirects there",
			"serve the file from this site")
	}
}

// findMisplaced tries the folders of the audited URL.
func (a *audit) findMisplaced() {
	const deepest = 5
	folder, file := splitPath(a.start.Target)
	if file != "" && !strings.Contains(file, ".") {
		folder += file + "/"
	}
	client := a.Fetch
	client.Transport = a.web.Gate
	for tried := 0; folder != "/" && tried < deepest && !a.lockedOut(); tried++ {
		src, err := live.Fetch(a.ctx, client, a.start.Origin.String()+folder+"robots.txt")
		switch {
		case err != nil:
			return
		case src.Response.Err != nil:
			a.unseen("%s was not tried: %v.", src.Name, src.Response.Err)
		case src.Doc.Foreign() == "" && len(src.Response.Hops) == 0 &&
			slices.ContainsFunc(src.Doc.Lines, func(l syntax.Line) bool { return l.Field.Known() }):
			a.add(cause{
				check: misplacedFile, file: src.Name, extent: harm.Section,
				message: "no crawler obeys the robots.txt in " + folder + ", since it is not at the root",
				remedy: "move its rules to " + a.live.Name + ", with " + strings.TrimSuffix(folder, "/") +
					" before each path",
			}, src.Name)
		}
		folder, _ = splitPath(strings.TrimSuffix(folder, "/"))
	}
}

// checkMirror holds the Host line against where the site's redirects end.
func (a *audit) checkMirror() {
	src := a.judged()
	value := dialect.Host(src.Doc)
	if value == "" {
		return
	}
	address := value
	if !weburl.IsWeb(value) {
		address = a.start.Origin.Scheme + "://" + value
	}
	mirror, err := weburl.Parse(address)
	reached := func(o weburl.Origin) bool {
		return o == mirror.Origin || address != value && o.Host == mirror.Origin.Host
	}
	if err != nil || reached(a.fileOrigin) || reached(a.landing) {
		return
	}
	line := 1 + slices.IndexFunc(src.Doc.Lines, func(l syntax.Line) bool {
		return l.Field == syntax.Host && src.Doc.Slice(l.Value) == value
	})
	a.add(cause{
		check: originsDiffer, file: src.Name, line: line, doc: src.Doc, extent: harm.Corner,
		message: fmt.Sprintf("search engines will not take %s for the main address, "+
			"since they go by redirects and %s does not lead there", value, a.start.Origin),
		remedy: "redirect to the mirror, or correct the line",
	}, a.Site)
}
