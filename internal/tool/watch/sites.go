package watch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/robots/robots/internal/output/field"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/read/unpack"
	"github.com/robots/robots/internal/read/urllist"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/verdict/pagelist"
	"github.com/robots/robots/internal/verdict/source"
)

// Lists say which sites to watch. They are read again before each pass, unless one is a pipe.
type Lists struct {
	// Names are sites' URLs, and files that list sites.
	Names []string
	// Column is the files' column of sites, or "" for the likeliest.
	Column string
	// Open opens a file, and Spell writes the name of a field in a message about it.
	Open  func(name string) (io.ReadCloser, error)
	Spell func(field.Name) string
}

// isPipe reports whether a list can be read only once.
func isPipe(name string) bool {
	info, err := os.Stat(name)
	return name == source.Stdin || err == nil && !info.Mode().IsRegular()
}

// readSites takes the origins that are named or listed, each once. After an error, w keeps those that it had.
func (w *watcher) readSites(ctx context.Context, lists Lists) error {
	var sites []weburl.Origin
	var unwatched []string
	settings := map[weburl.Origin]Site{}
	add := func(site Site) {
		if _, listed := settings[site.Origin]; !listed {
			sites = append(sites, site.Origin)
		}
		if !settings[site.Origin].ReadsPages {
			settings[site.Origin] = site
		}
	}
	for _, name := range lists.Names {
		if isSitesFile(name) {
			entries, err := w.readSitesFile(ctx, lists, name)
			if err != nil {
				return err
			}
			for _, site := range entries {
				if settings[site.Origin].ReadsPages {
					return fmt.Errorf("%s: an earlier sites file has %v too: keep it in one", name, site.Origin)
				}
				add(site)
			}
			continue
		}
		err := w.readList(ctx, lists, name, func(item urllist.Item) {
			if problem := rowProblem(name, item); problem != "" {
				w.fail(errors.New(problem))
				unwatched = append(unwatched, problem)
			} else {
				add(Site{Origin: item.URL.Origin})
			}
		})
		if err != nil {
			return err
		}
	}
	if sites == nil {
		return errors.New("there is no site to watch: list one on each line")
	}
	w.Sites, w.Settings, w.Unwatched = sites, settings, unwatched
	return nil
}

func (w *watcher) readList(ctx context.Context, lists Lists, name string, add func(urllist.Item)) error {
	if weburl.IsWeb(name) {
		add(urllist.NewItem(0, name))
		return nil
	}
	options := urllist.Options{
		Column: lists.Column, ManyHosts: true, Sites: true, Unpack: unpack.ExceptZip, Spell: lists.Spell,
		Warn: func(warning string) { w.warn(name + ": " + warning) },
	}
	empty := true
	for item, err := range pagelist.Items(ctx, pagelist.Request{Name: name, Open: lists.Open, Options: options}) {
		empty = false
		switch {
		case err != nil:
			return err
		case item.Err != nil && item.Text == "":
			// An agency's client with no site yet must not turn every pass into a failure.
			w.warn(fmt.Sprintf("%s:%d: nothing is watched for this row, since it names no site", name, item.Line))
		default:
			add(item)
		}
	}
	if empty {
		w.warn(name + " holds no URLs") // other lists may have sites
	}
	return nil
}

var errNoSite = errors.New("not a site: write it as https://shop.example or shop.example")

// rowProblem says why an item is no site, or returns "".
func rowProblem(list string, item urllist.Item) string {
	err := item.Err
	if err == nil && item.URL.Origin.Host != "" {
		return ""
	}
	if err == nil || !weburl.IsWeb(item.Text) {
		err = errNoSite
	}
	if at := strings.LastIndexByte(item.Text, '@'); at >= 0 && strings.Contains(item.Text[:at], ":") {
		// What stands before the @ may be a password, which the parser's own error could quote.
		item.Text, err = "…"+item.Text[at:], errNoSite
	}
	if address, _, hasQuery := strings.Cut(item.Text, "?"); hasQuery {
		item.Text, err = address+"?…", errNoSite // so may a query be a token
	}
	problem := fmt.Sprintf("%q: %v", words.Shorten(item.Text, 80), err)
	if item.Line > 0 {
		return fmt.Sprintf("%s:%d: %s", list, item.Line, problem)
	}
	return problem
}
