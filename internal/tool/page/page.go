// Package page fetches one page, and holds it against robots.txt: may a
// crawler fetch it, index it and follow its links, and why.
package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path/filepath"

	"github.com/robots/robots/internal/crawl/fetch"
	"github.com/robots/robots/internal/crawl/gate"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/read/htmlpage"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/verdict"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/source"
)

// A Request asks about a live page, or a saved one.
type Request struct {
	// Name is the page's URL, or a file for Open.
	Name string
	Open func(name string) (io.ReadCloser, error)
	// URL and Header are for a file: where it is served, and lines of the response's header. Both may be left out.
	URL    string
	Header []string
	// Robots, if set, stands for the robots.txt of the page's origin. Sites has all the others.
	Robots *source.Source
	Sites  verdict.Supplier
	Client fetch.Client

	Crawlers []crawlers.Crawler
	// Purpose may be empty.
	Purpose dialect.Purpose
}

// A Result has an answer for each crawler, in order.
type Result struct {
	Visit   Visit
	Purpose dialect.Purpose
	Answers []UsageAnswer
	// Refused is set if any crawler is refused anything, and Unknown if any answer could not be learnt.
	Refused, Unknown bool
	Warnings         []string
	// Failure says why a live page could not be had, unless robots.txt blocks it.
	Failure error
}

// Run answers a request. A live page that cannot be had is no error: the Result says why.
func Run(ctx context.Context, req Request) (Result, error) {
	v, err := req.visit(ctx)
	if err != nil {
		return Result{}, err
	}
	result, isLive := Result{Purpose: req.Purpose}, weburl.IsWeb(req.Name)
	if !isLive && req.URL == "" && req.Robots != nil {
		result.warn("taking the page to be served at " + v.Last().Name() + ": say where it is with --url")
	}
	siteIsLive := isLive || req.URL != "" && req.Robots == nil
	if req.Purpose == dialect.Training && v.Page != nil && siteIsLive {
		if err := v.readReservation(ctx, req.Client); err != nil {
			result.warn(err.Error())
		}
	}
	warnings, err := v.govern(ctx, req.Sites, req.Robots)
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return Result{}, err
	}
	result.Visit = v
	result.warn(warnings...)
	for _, crawler := range req.Crawlers {
		answer := UsageAnswer{Answer: v.answer(req.Name, crawler)}
		if req.Purpose != "" {
			answer = v.use(answer.Answer, crawler, req.Purpose)
		}
		result.Answers = append(result.Answers, answer)
		result.Refused = result.Refused || answer.refused() || answer.Usage == dialect.Refused
		result.Unknown = result.Unknown || answer.unknown() || req.Purpose != "" && answer.Usage == ""
	}
	if errors.Is(v.Err, gate.ErrDisallowed) {
		result.warn(v.Last().Name() + " was not fetched, since robots.txt blocks it for " + req.Client.UserAgent +
			". If the site is yours, add --own-site to read it")
	} else if v.Err != nil {
		result.Failure = fmt.Errorf("%s: %w", v.Last().Name(), v.Err)
	}
	result.warn(v.warnings(req.Crawlers, result.WithoutUsage())...)
	return result, nil
}

func (r *Result) warn(warnings ...string) { r.Warnings = append(r.Warnings, warnings...) }

func (req Request) visit(ctx context.Context) (Visit, error) {
	if !weburl.IsWeb(req.Name) {
		return req.readFile()
	}
	if req.Header != nil || req.URL != "" {
		return Visit{}, errors.New("--header and --url are for a file: a live page has its own")
	}
	u, err := weburl.ParseAbsolute(req.Name)
	if err != nil {
		return Visit{}, err
	}
	return Fetch(ctx, req.Client.Transport, u, req.Client.Timeout), nil
}

// readFile gives a visit with no hop if there is no robots.txt to judge by.
func (req Request) readFile() (v Visit, err error) {
	if req.URL != "" || req.Robots != nil {
		u, err := weburl.Parse(cmp.Or(req.URL, "/"+url.PathEscape(filepath.Base(req.Name))))
		if err != nil {
			return v, fmt.Errorf("--url: %w", err)
		}
		if req.Robots == nil && u.Origin.Host == "" {
			return v, errors.New("a path has no robots.txt of its own: give a whole --url, or a file with --robots")
		}
		v.Hops = []Hop{{URL: u}}
	}
	header := http.Header{}
	for _, line := range req.Header {
		key, value, err := fetch.ParseField(line)
		if err != nil {
			return v, fmt.Errorf("--header %q: %w, as in 'X-Robots-Tag: noindex'", line, err)
		}
		header.Add(key, value)
	}
	file, err := req.Open(req.Name)
	if err != nil {
		return v, fmt.Errorf("%w (a live page starts with https://)", err)
	}
	defer file.Close()
	v.Page, err = htmlpage.Read(file, header)
	return v, err
}

// WithoutUsage returns the answers as they are reported when no purpose was asked about.
func (r Result) WithoutUsage() []Answer {
	answers := make([]Answer, len(r.Answers))
	for i, answer := range r.Answers {
		answers[i] = answer.Answer
	}
	return answers
}
