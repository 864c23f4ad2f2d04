package audit

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/robots/robots/internal/crawl/folder"
	"github.com/robots/robots/internal/read/weburl"
)

func runFolder(ctx context.Context, r Request) (Result, error) {
	site, err := folder.Open(r.Dir, r.URL)
	if err != nil {
		return Result{}, err
	}
	defer site.Close()
	r.Fetch.Transport, r.OwnSite = site, true
	return (&audit{Request: r, ctx: ctx, start: site.Base, Folder: site}).run()
}

// hasRootFile is false for a folder below the root, whose site's robots.txt is out of sight.
func (a *audit) hasRootFile() bool { return a.Folder == nil || a.start.Target == "/" }

// describeFolder says what a folder cannot show. It stands in for the checks of delivery.
func (a *audit) describeFolder() error {
	if err := a.live.Response.Err; err != nil {
		return fmt.Errorf("the robots.txt in %s cannot be read: %w", a.Folder.Name, err)
	}
	// A project's folder has templates that would pass for pages.
	signs := append([]string{"index.html", "robots.txt"}, usualSitemaps...)
	if !slices.ContainsFunc(signs, a.hasFile) && a.Draft == nil {
		return fmt.Errorf("%s has no index.html, robots.txt or sitemap.xml: give the folder that the site "+
			"was built into, such as public or dist", a.Folder.Name)
	}
	a.unseen("A folder cannot show the server's headers (such as X-Robots-Tag), its redirects, its firewall, " +
		"or other hosts: audit the site again once it is served.")
	switch {
	case a.Draft != nil:
	case !a.hasRootFile():
		a.unseen("Every URL was taken to be allowed, since %s lies above the folder: give a copy with --draft.",
			a.live.Name)
	case a.live.Response.Status != http.StatusOK:
		a.unseen("The folder has no robots.txt, so every URL was taken to be allowed.")
	}
	return nil
}

func (a *audit) hasFile(name string) bool { return a.Folder.Has(a.Folder.URLOf(name)) }

var usualSitemaps = []string{"sitemap.xml", "sitemap.xml.gz", "sitemap_index.xml", "sitemap-index.xml"}

// folderSitemaps returns the files that are sitemaps by their names, or by a Sitemap line for another host.
func (a *audit) folderSitemaps(named []string) (found []string) {
	var candidates []weburl.URL
	for _, address := range named {
		u, err := weburl.Parse(address)
		if err == nil && (u.Origin.Host == "" || a.Folder.Covers(u)) {
			return nil
		}
		candidates = append(candidates, weburl.URL{Origin: a.start.Origin, Target: u.Target})
	}
	for _, name := range usualSitemaps {
		candidates = append(candidates, a.Folder.URLOf(name))
	}
	for _, u := range candidates {
		if a.Folder.Has(u) && !strings.HasSuffix(u.String(), "/") && u.Target != "" {
			a.unseen("%s was taken for the sitemap, though no Sitemap line names it.", u)
			return []string{u.String()}
		}
	}
	return nil
}

// enqueueRest queues the folder's pages that no sitemap lists.
func (a *audit) enqueueRest() {
	for u, err := range a.Folder.Unserved() {
		if a.ctx.Err() != nil {
			return
		}
		if err == nil {
			a.enqueueLinked(u)
		} else {
			a.omit(unopened, "file", fmt.Sprintf("%s: %v", u.Target, err))
		}
	}
}
