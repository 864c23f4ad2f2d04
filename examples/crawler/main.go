// Crawler is a complete polite crawler for any number of sites. It prints the
// pages that it may index, found through sitemaps and links, and is given
// none whose use in search is refused.
//
//	go run ./examples/crawler https://your-site.example/ https://your-other.example/
package main

import (
	"cmp"
	"context"
	"errors"
	"log"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/robots/robots"
	"github.com/robots/robots/meta"
	"github.com/robots/robots/polite"
	"github.com/robots/robots/sitemap"
)

const name, workers, pagesPerSite, mostTries = "ExampleBot", 16, 1000, 5

// purpose is what the pages are for. A collector of training data has robots.PurposeAITraining.
const purpose = robots.PurposeSearch

var errBusy = errors.New("the site is busy")

func main() {
	gate, err := polite.New(name+"/1.0", polite.WithPurpose(purpose),
		polite.WithMinDelay(time.Second), polite.WithMaxWait(10*time.Minute))
	if err != nil || len(os.Args) < 2 {
		log.Fatal(cmp.Or(err, errors.New("usage: crawler URL [more URLs]")))
	}
	crawl(gate, os.Args[1:], log.New(os.Stdout, "", 0))
}

type crawler struct {
	queue  *polite.Queue
	client *http.Client
	out    *log.Logger

	mu   sync.Mutex
	seen map[string]map[string]int // for each site, how often each URL was queued
}

func crawl(gate *polite.Gate, sites []string, out *log.Logger) {
	// A redirect goes back into the queue, so that no worker waits for its turn.
	stop := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	c := &crawler{
		queue: gate.NewQueue(len(sites)*pagesPerSite, pagesPerSite), out: out, seen: map[string]map[string]int{},
		client: &http.Client{Transport: gate, CheckRedirect: stop, Timeout: time.Minute},
	}
	for _, site := range sites {
		c.seen[siteOf(site)] = map[string]int{}
	}
	ctx, walker := context.Background(), sitemap.Walker{Client: &http.Client{Transport: gate}}
	var seeding sync.WaitGroup
	for _, site := range sites {
		seeding.Go(func() {
			c.add(strings.TrimSuffix(site, "/")+"/", 1)
			for entry, err := range walker.Walk(ctx, site) {
				if err != nil {
					log.Printf("%q: some pages may be missed: %v", site, err)
				} else if !entry.IsSitemap {
					c.add(entry.Loc, 1)
				}
			}
		})
	}
	go func() { seeding.Wait(); c.queue.Drain() }()
	c.queue.Run(ctx, workers, func(page string, err error) {
		if err == nil { // robots.txt allows the page, and its turn has come
			err = c.visit(page)
		}
		// The Gate has slowed the host, and the queue holds the page until its time.
		later := errors.Is(err, errBusy) || errors.Is(err, polite.ErrTooSoon) || errors.Is(err, polite.ErrUnreachable)
		if later && c.add(page, mostTries) {
			return
		}
		if err != nil && !errors.Is(err, polite.ErrDisallowed) {
			log.Printf("%q: %v", page, err) // a refusal names its source
		}
	})
}

func siteOf(page string) string {
	if u, err := url.Parse(page); err == nil {
		return strings.TrimPrefix(u.Host, "www.")
	}
	return ""
}

// add queues a page of one of the sites, unless it was queued so many times already.
func (c *crawler) add(page string, tries int) (queued bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	seen := c.seen[siteOf(page)]
	wanted := seen != nil && seen[page] < tries && (seen[page] > 0 || len(seen) < pagesPerSite)
	if !wanted || c.queue.TryAdd(page) != nil {
		return false
	}
	seen[page]++
	return true
}

func (c *crawler) visit(address string) error {
	resp, err := c.client.Get(address)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if to, err := resp.Location(); err == nil {
		c.add(to.String(), 1)
		return nil
	} else if resp.StatusCode == http.StatusTooManyRequests || resp.StatusCode == http.StatusServiceUnavailable {
		return errBusy
	}
	if resp.StatusCode != http.StatusOK {
		return errors.New(resp.Status)
	}
	page, err := meta.Read(resp.Body, resp.Header)
	if err != nil {
		return err
	}
	directives := page.For(robots.Agent{Name: name})
	if directives.Index() {
		c.out.Print(address)
	}
	for link := range page.Links(address) {
		if directives.Follow() && !link.NoFollow {
			c.add(link.URL, 1)
		}
	}
	return nil
}
