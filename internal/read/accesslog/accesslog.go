// Package accesslog reads the access logs of web servers, proxies and CDNs. What wraps a line (compression,
// syslog, a container runtime, a shipper) is peeled off apart from the line's own format, so any format may be
// inside any wrapper. All is known by content.
package accesslog

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/robots/robots/internal/read/unpack"
)

// MaxLine is the longest line that is read. A longer one is skipped and counted.
const MaxLine = 64 << 10

// A Request is one entry of a log, with the log's escapes undone. Its strings
// share memory with the whole line: clone those that are kept.
type Request struct {
	Time time.Time
	// Host is the virtual host, if the log has one, and Client the address.
	Host, Client string
	// Target is the path and query, or "" if what the client sent has none.
	Target    string
	UserAgent string
	Method    string
	Status    int
	// Bytes is the size of the response, or -1 if the log does not have it.
	Bytes int64
	// Rewritable is set if Target is from a field that may hold $uri. Stats.Rewritten says whether it seems to.
	Rewritable bool
	// forwarded is X-Forwarded-For, unless Client was taken from it.
	forwarded string
}

// Stats say what became of a log's lines. Blank lines, comments and a server's
// messages about itself are in neither count.
type Stats struct {
	Requests, Unreadable int
	// Samples are the first few unreadable lines.
	Samples []Sample
	// Formats name what the lines were taken for, and Warnings say what may mislead.
	Formats, Warnings []string
	// Rewritten is set if URLs may be as the server decoded and rewrote them, and not as they were sent.
	Rewritten bool
}

// A Sample is an unreadable line, cut short.
type Sample struct {
	Line int
	Text string
	Err  error
}

var (
	// ErrUnknownFormat and ErrNoUserAgent are why a log that has lines is of no use.
	ErrUnknownFormat = errors.New("unknown log format: give the server's log_format or LogFormat with --log-format")
	ErrNoUserAgent   = errors.New("the log has no User-Agent field, so crawlers cannot be told from browsers: " +
		"log the combined format, or add that header to the fields")

	errErrorLog = errors.New("no requests, only a server's messages about itself: give the access log, " +
		"not the error log")
	errMisfit = errors.New("no line fits --log-format: give the format that this log was written with, " +
		"or leave the flag out")

	errTooLong   = fmt.Errorf("longer than the limit of %d KiB", MaxLine>>10)
	errMalformed = errors.New("not a log entry")
	errNoAgent   = errors.New("no User-Agent field")
	errNoTarget  = errors.New("no URL field")
	errNoTime    = errors.New("no readable time")
	errMisplaced = errors.New("the User-Agent is not where the combined format has it: " +
		"give the server's log_format or LogFormat with --log-format")
	errCutShort = errors.New("the rest of the line is missing")

	// These lines are passed over.
	errAside    = errors.New("not about a request")
	errMessage  = errors.New("from an error log")
	errInternal = errors.New("a CDN's own request")
)

// Options say what a log's content cannot.
type Options struct {
	// Layout, if not nil, is the format of every line.
	Layout *Layout
	// Forwarded takes the client from X-Forwarded-For.
	Forwarded bool
}

// Read passes each request to yield until that returns false. The stats hold
// even when there is an error.
func (o Options) Read(r io.Reader, yield func(Request) bool) (Stats, error) {
	plain, err := unpack.NewReader(r)
	if err != nil {
		return Stats{}, err
	}
	defer plain.Close()
	p := parser{Options: o}
	err = p.readAll(newSplitter(plain), yield)
	p.stats.Rewritten = p.seen.rewritten(o, p.stats.Requests)
	p.stats.Warnings = p.seen.warnings(o, p.stats.Requests)
	return p.stats, err
}

func (p *parser) readAll(lines *splitter, yield func(Request) bool) error {
	for {
		line, err := lines.next()
		uris := p.seen.uris
		switch err {
		case nil:
			err = p.parse(line)
		case errTooLong:
		case io.EOF:
			for _, start := range p.unfinished {
				if start != "" {
					p.stats.skip(lines.start, start, errCutShort)
				}
			}
			return p.failure()
		default:
			return fmt.Errorf("cannot read past line %d: %w", lines.ended, err)
		}
		switch err {
		case nil:
			p.stats.Requests++
			if !slices.Contains(p.stats.Formats, p.entry.format) {
				p.stats.Formats = append(p.stats.Formats, p.entry.format)
			}
			r := p.request()
			r.Rewritable = p.seen.uris > uris || p.Layout != nil && p.Layout.lacksTarget
			if !yield(r) {
				return nil
			}
		case errAside:
		case errMessage:
			p.seen.messages++
		case errInternal:
			p.seen.internal++
		case errNoAgent:
			p.seen.noAgentField = true
			fallthrough
		default:
			p.stats.skip(lines.start, line, err)
		}
	}
}

func (s *Stats) skip(n int, line string, err error) {
	const samples, width = 3, 200
	s.Unreadable++
	if len(s.Samples) < samples {
		s.Samples = append(s.Samples, Sample{n, strings.Clone(line[:min(len(line), width)]), err})
	}
}

// failure says why a whole log was of no use, if it was.
func (p *parser) failure() error {
	switch s := p.stats; {
	case p.seen.misplaced > s.Requests:
		return errMisplaced
	case s.Requests > 0:
		return nil
	case p.seen.noAgentField:
		return ErrNoUserAgent
	case p.seen.messages > s.Unreadable:
		return errErrorLog
	case s.Unreadable == 0:
		return nil
	case s.Samples[0].Err != errMalformed:
		return fmt.Errorf("no line can be read (line %d: %w)", s.Samples[0].Line, s.Samples[0].Err)
	case p.Layout != nil:
		return errMisfit
	}
	return ErrUnknownFormat
}
