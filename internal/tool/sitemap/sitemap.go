// Package sitemap lists the pages in sitemaps. It is "robots sitemap".
package sitemap

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"net/http"
	"time"

	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/tool/sitemapstate"
	"github.com/robots/robots/internal/verdict"
	"github.com/robots/robots/internal/verdict/crawlers"
	sitemaps "github.com/robots/robots/sitemap"
)

// A Request names sitemaps, and says which of their pages are wanted.
type Request struct {
	// Sources are the URLs of sitemaps or sites, and names that Open knows.
	Sources []string
	Open    func(name string) (io.ReadCloser, error)
	Client  *http.Client
	Timeout time.Duration
	// Since leaves out what was last modified before it.
	Since time.Time
	// AllowedFor leaves out what any of these crawlers may not fetch, by the robots.txt that Files finds.
	AllowedFor []crawlers.Crawler
	Files      verdict.Supplier
	// State, if set, leaves out what earlier runs listed, and records what this one does.
	State  *sitemapstate.State
	Output Output
}

// An Output takes pages as they are found, since there may be millions.
type Output interface {
	// Progress is called for each page that was read, wanted or not.
	Progress()
	Page(Page) error
	// Problem takes a fault that the run goes on after, such as a *sitemaps.Error.
	Problem(error)
	// Sync returns nil only if every page so far has been written.
	Sync() error
}

// A Page is an entry of a sitemap, as JSON and CSV have it.
type Page struct {
	Loc        string               `json:"loc"`
	LastMod    string               `json:"lastmod"`
	Sitemap    string               `json:"sitemap"`
	ChangeFreq string               `json:"changefreq,omitempty"`
	Priority   *float64             `json:"priority,omitempty"`
	OutOfScope bool                 `json:"out_of_scope,omitempty"`
	Images     []sitemaps.Image     `json:"images,omitempty"`
	Videos     []sitemaps.Video     `json:"videos,omitempty"`
	Alternates []sitemaps.Alternate `json:"alternates,omitempty"`
	News       *sitemaps.News       `json:"news,omitempty"`
}

func pageOf(e sitemaps.Entry) Page {
	return Page{
		Loc: e.Loc, LastMod: e.LastMod, Sitemap: e.Sitemap, ChangeFreq: e.ChangeFreq, Priority: e.Priority,
		OutOfScope: e.OutOfScope, Images: e.Images, Videos: e.Videos, Alternates: e.Alternates, News: e.News,
	}
}

// A Result sums up the pages that were listed.
type Result struct {
	// OutOfScope counts those that their sitemap may not speak for.
	OutOfScope int
}

type run struct {
	Request
	walker sitemaps.Walker
	filter *robotsFilter
	result Result
	// outputFailed is set once a Sync fails. A second one could succeed though the pages are lost.
	outputFailed bool
}

// Run lists the pages. Even after an error, the state records those that were written.
func Run(ctx context.Context, request Request) (Result, error) {
	r := &run{Request: request, filter: newRobotsFilter(request)}
	client := *request.Client
	client.Transport = r.filter
	r.walker = sitemaps.Walker{Client: &client, Timeout: request.Timeout, Since: request.Since}
	err := r.list(ctx)
	if recordErr := r.record(); recordErr != nil {
		err = recordErr
	}
	return r.result, err
}

func (r *run) list(ctx context.Context) error {
	for _, source := range r.Sources {
		r.filter.namedBy = nil
		for entry, err := range r.entries(ctx, source) {
			switch {
			case ctx.Err() != nil:
				return ctx.Err()
			case err != nil:
				r.Output.Problem(err)
			case !entry.IsSitemap:
				if err := r.add(ctx, entry); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (r *run) entries(ctx context.Context, source string) iter.Seq2[sitemaps.Entry, error] {
	if weburl.IsWeb(source) {
		return r.walker.Walk(ctx, source)
	}
	return func(yield func(sitemaps.Entry, error) bool) {
		f, err := r.Open(source)
		if errors.Is(err, fs.ErrNotExist) {
			err = fmt.Errorf("%w (for a site, start with https://)", err)
		}
		if err != nil {
			yield(sitemaps.Entry{}, err)
			return
		}
		defer f.Close()
		r.walker.WalkReader(ctx, source, f)(yield)
	}
}

// add lists an entry, if it is wanted.
func (r *run) add(ctx context.Context, entry sitemaps.Entry) error {
	r.Output.Progress()
	wanted, err := r.filter.allows(ctx, entry.Loc)
	if wanted && r.State != nil {
		wanted, err = r.State.Add(entry.Loc, entry.LastMod)
	}
	if !wanted {
		return err
	}
	if entry.OutOfScope {
		r.result.OutOfScope++
	}
	if err := r.Output.Page(pageOf(entry)); err != nil {
		return err
	}
	if r.State != nil && r.State.Due() {
		return r.record()
	}
	return nil
}

// record commits the state, but only if the output has been written without error.
func (r *run) record() error {
	if r.State == nil || r.outputFailed {
		return nil
	}
	if err := r.Output.Sync(); err != nil {
		r.outputFailed = true
		return fmt.Errorf("the latest URLs were not recorded, so the next run prints them again: %w", err)
	}
	return r.State.Commit()
}
