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
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/verdict"
	"github.com/robots/robots/internal/verdict/live"
)

func (a *audit) checkDelivery() {
	resp, name := a.live.Response, a.live.Name
	add := func(c cause, what string) { a.add(c.about(what).in(name), name) }
	down := fileDown
	_, badHTTPS := errors.AsType[fetch.HandshakeError](resp.Err)
	if badHTTPS {
		down.remedy = "serve HTTPS with a current certificate for that name, " +
			"from a public authority, with its whole chain"
	}
	if a.live.Unseen() != nil { // which lint tells of
		a.FileUnseen = verdict.SiteOf(a.live).Outcomes()[0]
	} else if resp.Failed() {
		add(down, resp.Problem())
	}
	if a.lockedOut() && badHTTPS {
		a.unseen("No sitemap or page was read, since HTTPS fails.")
	} else if a.lockedOut() {
		a.unseen("No sitemap or page was read, since robots.txt could not be had; --own-site reads them regardless.")
	}
	if resp.Failed() {
		return
	}
	contentType := resp.Header.Get("Content-Type")
	kind, _, _ := mime.ParseMediaType(contentType)
	if resp.Status/100 == 2 && len(resp.Body) > 0 && kind != "text/plain" {
		add(fileNotText, fmt.Sprintf("%.60q", contentType))
	}
	const fewHops = 3 // http to https to www, and one to spare
	if resp.Status/100 == 3 {
		add(fileNotReached, resp.Problem())
	} else if len(resp.Hops) > fewHops {
		add(fileFarAway, words.Count(len(resp.Hops), "redirect"))
	}
	if !a.fileOrigin.SameSite(a.start.Origin) {
		add(fileOffSite, a.fileOrigin.Host)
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
			a.add(fileInFolder.about(strings.TrimSuffix(folder, "/")).in(src.Name), src.Name)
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
	a.add(falseMirror.about(value).at(src.Name, src.Doc, line), a.Site)
}
