// Package logs holds access logs against robots.txt: who came, and who obeyed.
//
// It blames a crawler only for what the logs prove, in whatever order they come.
// All that it remembers has a cap, so its memory does not grow with the logs.
package logs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"time"

	"github.com/robots/robots/internal/crawl/archive"
	"github.com/robots/robots/internal/output/field"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/read/accesslog"
	"github.com/robots/robots/internal/verdict"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/past"
	"github.com/robots/robots/internal/verdict/source"
)

// A Request says which logs to read, and what to hold them against.
type Request struct {
	Logs []string
	// Layout is the nginx log_format or Apache LogFormat that wrote them, or "" to guess.
	Layout string
	// Forwarded takes the client's address from X-Forwarded-For.
	Forwarded bool
	// TrustURLs says that the server rewrites no URL, so that a log of decoded paths can be judged.
	TrustURLs bool
	// Host picks one virtual host, or is "all" if every one has this robots.txt.
	Host string
	// Crawlers, if it has names, are the only ones to report on.
	Crawlers crawlers.Selection

	// Robots are versions of the file, each as SOURCE or SOURCE@DATE.
	Robots []string
	// Archive, if set, names an archive that has the versions up to At.
	Archive string
	At      time.Time
	// Draft, if set, is a source that is not live yet.
	Draft string

	// Ranges are files of operators' addresses, each as FILE or NAME=FILE.
	Ranges []string
	// Resolver turns on forward-confirmed reverse DNS.
	Resolver Resolver

	// Open opens a log or a file of ranges, and Load gets a robots.txt.
	Open func(name string) (io.ReadCloser, error)
	Load func(ctx context.Context, name string) (*source.Source, error)
	// Warn is told of what may mislead in a log, Fail of each log that cannot be read to its end,
	// and Progress of requests as they are read.
	Warn     func(string)
	Fail     func(error)
	Progress func(requests int)
}

// Run reads every log that it can. If ctx ends first, it reports on what it has read.
func Run(ctx context.Context, r Request) (*Result, error) {
	config := Config{Request: r, Format: accesslog.Options{Forwarded: r.Forwarded}}
	if err := config.load(ctx); err != nil {
		return nil, err
	}
	a, err := newAnalysis(config)
	if err != nil {
		return nil, err
	}
	a.readLogs(ctx)
	return a.Result()
}

// load reads all that the request names, but for the logs.
func (c *Config) load(ctx context.Context) (err error) {
	if c.Layout != "" {
		if c.Format.Layout, err = accesslog.ParseLayout(c.Layout); err != nil {
			return field.Errorf("%v: %w", field.Name("log_format"), err)
		}
	}
	if c.Versions, err = c.versions(ctx); err != nil {
		return err
	}
	if c.Draft != "" {
		src, err := c.Load(ctx, c.Draft)
		if err != nil {
			return err
		}
		c.DraftSite = new(verdict.SiteOf(src))
	}
	for _, arg := range c.Ranges {
		if err := c.loadRanges(splitOwner(arg)); err != nil {
			return err
		}
	}
	return nil
}

func (c *Config) versions(ctx context.Context) (versions []Version, _ error) {
	if c.Archive != "" {
		stored, err := archive.Open(c.Archive)
		if err != nil {
			return nil, err
		}
		defer stored.Close()
		return archivedVersions(ctx, past.New(stored, c.At), c.Host)
	}
	for _, arg := range c.Robots {
		name, since, err := splitDate(arg)
		if err != nil {
			return nil, err
		}
		src, err := c.Load(ctx, name)
		if err != nil {
			return nil, err
		}
		versions = append(versions, Version{Site: verdict.SiteOf(src), Since: since})
		c.problems = append(c.problems, src.Warnings()...)
	}
	return versions, nil
}

func (c *Config) loadRanges(owners, name string) error {
	f, err := c.Open(name)
	if err != nil {
		return err
	}
	defer f.Close()
	ranges, err := readRanges(f, owners, name)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	c.Lists = append(c.Lists, ranges)
	return nil
}

func (a *analysis) readLogs(ctx context.Context) {
	seen := map[string]bool{}
	for _, name := range a.config.Logs {
		if seen[filepath.Clean(name)] {
			a.warn(name + " is given twice, and read once")
			continue
		}
		seen[filepath.Clean(name)] = true
		err := a.readLog(ctx, name)
		if ctx.Err() != nil {
			a.fail(errors.New("interrupted: the report covers only what was read"))
			return
		}
		if err != nil {
			a.fail(err)
		}
	}
}

func (a *analysis) readLog(ctx context.Context, name string) error {
	f, err := a.config.Open(name)
	if err != nil {
		return err
	}
	defer f.Close()
	if name == source.Stdin {
		name = "standard input"
	}
	stats, err := a.Read(ctx, f)
	if stats.Requests > 0 && stats.Unreadable > 0 {
		a.warn(fmt.Sprintf("%s: skipped %s of %s", name, words.Count(stats.Unreadable, "unreadable line"),
			words.Number(stats.Requests+stats.Unreadable)))
		// The lines hold visitors' addresses, so they stay out of a page that is passed on.
		for _, s := range stats.Samples {
			a.config.Warn(fmt.Sprintf("%s:%d: %v: %s", name, s.Line, s.Err, words.Shorten(report.Visible(s.Text), 120)))
		}
	}
	for _, warning := range stats.Warnings {
		a.warn(name + ": " + warning)
	}
	if _, named := errors.AsType[*fs.PathError](err); err != nil && !named {
		return fmt.Errorf("%s: %w", name, err)
	}
	if err == nil && stats.Requests == 0 {
		a.warn(name + " holds no requests")
	}
	return err
}

func (a *analysis) warn(message string) {
	a.config.Warn(message)
	a.config.problems = append(a.config.problems, message)
}

func (a *analysis) fail(err error) {
	a.config.Fail(err)
	a.config.problems = append(a.config.problems, err.Error())
}
