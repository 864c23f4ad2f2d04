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

// A job is one run.
type job struct {
	Request
	// problems are the warnings and errors so far, which the Result carries.
	problems []string
}

// Run reads every log that it can. If ctx ends first, it reports on what it has read.
func Run(ctx context.Context, r Request) (*Result, error) {
	j := &job{Request: r}
	config, err := j.config(ctx)
	if err != nil {
		return nil, err
	}
	a, err := newAnalysis(config)
	if err != nil {
		return nil, err
	}
	j.readLogs(ctx, a)
	result, err := a.Result()
	if err != nil {
		return nil, err
	}
	result.ReadProblems = j.problems
	return result, nil
}

func (j *job) config(ctx context.Context) (config Config, err error) {
	config = Config{Request: j.Request, Format: accesslog.Options{Forwarded: j.Forwarded}}
	if j.Layout != "" {
		if config.Format.Layout, err = accesslog.ParseLayout(j.Layout); err != nil {
			return config, field.Errorf("%v: %w", field.Name("log_format"), err)
		}
	}
	if config.Versions, err = j.versions(ctx); err != nil {
		return config, err
	}
	if j.Draft != "" {
		src, err := j.Load(ctx, j.Draft)
		if err != nil {
			return config, err
		}
		config.DraftSite = new(verdict.SiteOf(src))
	}
	for _, arg := range j.Ranges {
		ranges, err := j.loadRanges(splitOwner(arg))
		if err != nil {
			return config, err
		}
		config.Lists = append(config.Lists, ranges)
	}
	return config, nil
}

func (j *job) versions(ctx context.Context) (versions []Version, _ error) {
	if j.Archive != "" {
		stored, err := archive.Open(j.Archive)
		if err != nil {
			return nil, err
		}
		defer stored.Close()
		return archivedVersions(ctx, past.New(stored, j.At), j.Host)
	}
	for _, arg := range j.Robots {
		name, since, err := splitDate(arg)
		if err != nil {
			return nil, err
		}
		src, err := j.Load(ctx, name)
		if err != nil {
			return nil, err
		}
		versions = append(versions, Version{Site: verdict.SiteOf(src), Since: since})
		j.problems = append(j.problems, src.Warnings()...)
	}
	return versions, nil
}

func (j *job) loadRanges(owners, name string) (Ranges, error) {
	f, err := j.Open(name)
	if err != nil {
		return Ranges{}, err
	}
	defer f.Close()
	ranges, err := readRanges(f, owners, name)
	if err != nil {
		return Ranges{}, fmt.Errorf("%s: %w", name, err)
	}
	return ranges, nil
}

func (j *job) readLogs(ctx context.Context, a *analysis) {
	seen := map[string]bool{}
	for _, name := range j.Logs {
		if seen[filepath.Clean(name)] {
			j.warn(name + " is given twice, and read once")
			continue
		}
		seen[filepath.Clean(name)] = true
		err := j.readLog(ctx, a, name)
		if ctx.Err() != nil {
			j.fail(errors.New("interrupted: the report covers only what was read"))
			return
		}
		if err != nil {
			j.fail(err)
		}
	}
}

func (j *job) readLog(ctx context.Context, a *analysis, name string) error {
	f, err := j.Open(name)
	if err != nil {
		return err
	}
	defer f.Close()
	if name == source.Stdin {
		name = "standard input"
	}
	stats, err := a.Read(ctx, f)
	if stats.Requests > 0 && stats.Unreadable > 0 {
		j.warn(fmt.Sprintf("%s: skipped %s of %s", name, words.Count(stats.Unreadable, "unreadable line"),
			words.Number(stats.Requests+stats.Unreadable)))
		// The lines hold visitors' addresses, so they stay out of a page that is passed on.
		for _, s := range stats.Samples {
			j.Warn(fmt.Sprintf("%s:%d: %v: %s", name, s.Line, s.Err, words.Shorten(report.Visible(s.Text), 120)))
		}
	}
	for _, warning := range stats.Warnings {
		j.warn(name + ": " + warning)
	}
	if _, named := errors.AsType[*fs.PathError](err); err != nil && !named {
		return fmt.Errorf("%s: %w", name, err)
	}
	if err == nil && stats.Requests == 0 {
		j.warn(name + " holds no requests")
	}
	return err
}

func (j *job) warn(message string) {
	j.Warn(message)
	j.problems = append(j.problems, message)
}

func (j *job) fail(err error) {
	j.Fail(err)
	j.problems = append(j.problems, err.Error())
}
