// Package history says how a robots.txt's meaning changed over time, from an archive or from git.
package history

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/robots/robots/internal/crawl/archive"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/verdict/crawlers"
)

// A Request asks for the past of one file: that of Site in Archive, or else the one that Git names.
type Request struct {
	Archive string
	// Site is as people type it. If it is the URL of a page, that is the Page.
	Site string
	Git  string
	// Page, if set, is a URL or path: its Flips are then told, in place of the Versions.
	Page     string
	Crawlers crawlers.Selection
	// All counts outages and error pages too.
	All bool
	// Version is given each version, oldest first. Flips is given the verdicts that flipped in one snapshot.
	Version func(Version) error
	Flips   func([]Flip) error
}

// A Result says what the rows leave out.
type Result struct {
	// Incomplete is set if a file was not seen, or a change could not be decided.
	Incomplete bool

	// PassedOver counts the outages, error pages and refusals that are not listed.
	PassedOver int
	// TroubledSince is when those began, if no file has been seen after them.
	TroubledSince time.Time
	// Differing are crawlers that were not asked about, and whose verdict was at times the opposite.
	Differing []string

	// Shallow is set if the clone lacks the start of its history.
	Shallow bool
	// Uncommitted is the file's name, if it differs from what the last commit holds.
	Uncommitted string
}

// A Moment is when something was first seen. In an archive, it came about at some time since After.
type Moment struct {
	Time   time.Time  `json:"time"`
	After  *time.Time `json:"after,omitempty"`
	Status int        `json:"status"`
	Commit string     `json:"commit,omitempty"`
}

// Run reads the past.
func Run(ctx context.Context, r Request) (Result, error) {
	if err := r.Crawlers.Check(); err != nil {
		return Result{}, err
	}
	if r.Git == "" {
		return r.fromArchive(ctx)
	}
	file, err := track(ctx, r.Git)
	if err != nil {
		return Result{}, err
	}
	result, err := r.Read(ctx, file.snapshots(ctx))
	result.Shallow = file.shallow
	if file.edited {
		result.Uncommitted = r.Git
	}
	return result, err
}

func (r Request) fromArchive(ctx context.Context) (Result, error) {
	if r.Site == "" {
		return Result{}, errors.New("whose history? Give a site, or a URL of it")
	}
	stored, err := archive.Open(r.Archive)
	if err != nil {
		return Result{}, err
	}
	defer stored.Close()
	site, err := Find(stored, r.Site)
	if err != nil {
		return Result{}, err
	}
	if u, err := weburl.ParseAbsolute(r.Page); err == nil && u.Origin != site.Origin {
		return Result{}, fmt.Errorf("%s is not on %v, and has a robots.txt of its own", r.Page, site.Origin)
	}
	if r.Page == "" && r.namesPage(site) {
		r.Page = site.String()
	}
	return r.Read(ctx, Archived(stored, site.Origin, time.Now()))
}

// namesPage reports whether a URL stands for a page, and not for its site. The home page does so only for a crawler.
func (r Request) namesPage(u weburl.URL) bool {
	if u.Target == "/" {
		return r.Crawlers.Names != nil
	}
	return u.Target != "" && u.Target != dialect.RobotsTxt
}

// Read is Run for a caller that has the snapshots already.
func (r Request) Read(ctx context.Context, snapshots Snapshots) (Result, error) {
	reader := &reader{Request: r, snapshots: snapshots}
	var err error
	if r.Page == "" {
		err = reader.findVersions(ctx)
	} else {
		err = reader.findFlips()
	}
	return reader.result, err
}
