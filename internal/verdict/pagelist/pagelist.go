// Package pagelist reads a site's pages from a sitemap, an export or any list.
// It stands apart from harm so that what only counts pages links no HTTP client.
package pagelist

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"os"
	"time"

	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/read/urllist"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/verdict/harm"
	"github.com/robots/robots/sitemap"
)

// MaxPages is the most that Load holds.
const MaxPages = 5_000_000

// A Request names a list.
type Request struct {
	// Name is a file, a sitemap's URL, or a site's URL, which stands for the sitemaps that its robots.txt names.
	Name string
	// Open is os.Open if it is nil.
	Open    func(name string) (io.ReadCloser, error)
	Options urllist.Options
	// Client fetches sitemaps. Without it nothing is fetched, and a URL or an index is an error.
	Client  *http.Client
	Timeout time.Duration
	// Bad is told by Load of each row or sitemap that could not be read. Without it, the first is an error.
	Bad func(urllist.Item)
}

// Load returns each page once, with the sum of its weights. A list without pages is an error.
func Load(ctx context.Context, r Request) (harm.Pages, error) {
	var pages harm.Pages
	places, unit := map[string]int{}, ""
	for item, err := range Items(ctx, r) {
		if err == nil && unit != item.Unit {
			unit = item.Unit
			err = harm.CheckUnit(unit)
		}
		switch {
		case err != nil:
			return nil, err
		case item.Err != nil && r.Bad == nil:
			return nil, Fault(r.Name, item)
		case item.Err != nil:
			r.Bad(item)
			if !item.HasBadWeight() {
				continue
			}
		}
		at, seen := places[item.Text]
		if !seen {
			if len(pages) == MaxPages {
				return nil, fmt.Errorf("%s has over %s pages: give a part of it", r.Name, words.Number(MaxPages))
			}
			at, places[item.Text] = len(pages), len(pages)
			pages = append(pages, harm.Page{URL: item.Text, Sent: item.URL.Sent(), Unit: unit})
		}
		pages[at].Weight += item.Weight
	}
	if pages == nil {
		return nil, fmt.Errorf("no page could be read from %s: give a sitemap, or one URL on each line", r.Name)
	}
	return pages, nil
}

// Fault returns the error of an item that has one, with its place in the list.
func Fault(list string, item urllist.Item) error {
	if _, inSitemap := errors.AsType[*sitemap.Error](item.Err); inSitemap {
		return item.Err
	}
	place := ""
	if item.Line > 0 {
		place = fmt.Sprintf("%s:%d: ", list, item.Line)
	}
	return fmt.Errorf("%s%q: %w", place, words.Shorten(item.Text, 80), item.Err)
}

// Items yields the rows as they are read, for a caller that need not hold them. An error ends the list.
func Items(ctx context.Context, r Request) iter.Seq2[urllist.Item, error] {
	if r.Options.Warn == nil {
		r.Options.Warn = func(string) {}
	}
	walker := sitemap.Walker{Client: r.Client, Timeout: r.Timeout}
	if r.Client == nil {
		walker.Client = &http.Client{Transport: offline{}}
	}
	if !r.Options.Sites { // a sitemap is no list of sites
		r.Options.Sitemap = func(content io.Reader) iter.Seq2[urllist.Item, error] {
			return r.itemsOf(walker.WalkReader(ctx, r.Name, content))
		}
	}
	return func(yield func(urllist.Item, error) bool) {
		var items iter.Seq2[urllist.Item, error]
		if weburl.IsWeb(r.Name) {
			items = urllist.FromSitemap(r.itemsOf(walker.Walk(ctx, r.Name)), r.Options)
		} else {
			f, err := r.open()
			if err != nil {
				yield(urllist.Item{}, err)
				return
			}
			defer f.Close()
			items = urllist.Read(f, r.Options)
		}
		for item, err := range items {
			if err != nil {
				err = fmt.Errorf("%s: %w", r.Name, err)
			}
			if !yield(item, err) {
				return
			}
		}
	}
}

func (r Request) open() (io.ReadCloser, error) {
	if r.Open == nil {
		return os.Open(r.Name)
	}
	return r.Open(r.Name)
}

// itemsOf makes a bad row of a fault that loses pages, so that a count which lacks them does not pass for whole.
func (r Request) itemsOf(entries iter.Seq2[sitemap.Entry, error]) iter.Seq2[urllist.Item, error] {
	return func(yield func(urllist.Item, error) bool) {
		for entry, err := range entries {
			fault, isFault := errors.AsType[*sitemap.Error](err)
			goOn := true
			switch {
			case isFault && fault.Warning:
			case isFault:
				goOn = yield(urllist.Item{Err: err}, nil)
			case err != nil:
				goOn = yield(urllist.Item{}, err)
			case !entry.IsSitemap:
				goOn = yield(urllist.NewItem(0, entry.Loc), nil)
			}
			if !goOn {
				return
			}
		}
	}
}

type offline struct{}

func (offline) RoundTrip(*http.Request) (*http.Response, error) {
	return nil, errors.New("no sitemap is fetched here: give a file that lists the pages themselves")
}
