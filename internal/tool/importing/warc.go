package importing

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/robots/robots/internal/read/warc"
	"github.com/robots/robots/internal/read/weburl"
)

// A warcReading is the first pass over one WARC.
type warcReading struct {
	*job
	name string
	// commonCrawl says who wrote the records since the last warcinfo.
	commonCrawl bool
	// notGET is the last request, if it was a HEAD or a POST.
	notGET *warc.Record
	// held is the last answer. It waits for the next record, since many writers put the request second.
	held *heldAnswer
}

type heldAnswer struct {
	warc.Record
	// wanted is false for an answer that only a redirect could make matter. It is noted, and its block is not read.
	wanted bool
	block  []byte
}

// readWARC reads the WARC that is open.
func (j *job) readWARC(file warcFile) error {
	j.result.WARCs++
	j.passed.files = append(j.passed.files, file)
	r := warcReading{job: j, name: file.name}
	for j.ctx.Err() == nil {
		err := r.next()
		if err == nil {
			continue
		}
		if err := r.release(); err != nil {
			return err
		}
		if err == io.EOF {
			return nil
		}
		if _, inRecord := errors.AsType[*warc.Error](err); !inRecord {
			return err
		}
		next, found := j.reader.SkipMember()
		if !found {
			return fmt.Errorf("only the records before a fault were imported: %w", err)
		}
		j.remarks.add(faultyRecord, fmt.Sprintf("%s: %v, up to %v", r.name, err, next))
	}
	return j.ctx.Err()
}

var namesCommonCrawl = regexp.MustCompile(`CC-MAIN-|Nutch \S+ \(CC\)`)

func (r *warcReading) next() error {
	record, err := r.reader.Next()
	if err != nil {
		return err
	}
	r.result.Records++
	switch {
	case record.Type == "warcinfo":
		info, err := r.reader.Block(startSize)
		r.commonCrawl = namesCommonCrawl.Match(info)
		return err
	case !weburl.IsWeb(record.Target):
		return nil
	case record.Type == "request":
		return r.request(record)
	case record.Type == "response", record.Type == "revisit", record.Type == "resource" && namesRobotsTxt(record):
		return r.answer(record)
	}
	return nil
}

func namesRobotsTxt(record warc.Record) bool {
	return strings.Contains(strings.ToLower(record.Target), "robots.txt")
}

func (r *warcReading) request(record warc.Record) error {
	method, err := r.reader.Block(len("HEAD "))
	r.notGET = nil
	switch {
	case len(method) == 0 || bytes.HasPrefix(method, []byte("GET ")):
	case r.held != nil && paired(record, r.held.Record):
		r.held = nil
	default:
		r.notGET = &record
	}
	return cmp.Or(err, r.release())
}

// paired reports whether two neighbours are one exchange. Either may name the other, or neither.
func paired(request, answer warc.Record) bool {
	if request.ConcurrentTo == "" && answer.ConcurrentTo == "" {
		return request.Target == answer.Target && request.Date.Equal(answer.Date)
	}
	return request.ID != "" && answer.ConcurrentTo == request.ID || answer.ID != "" && request.ConcurrentTo == answer.ID
}

func (r *warcReading) answer(record warc.Record) error {
	if err := r.release(); err != nil {
		return err
	}
	if r.notGET != nil && paired(*r.notGET, record) {
		r.notGET = nil
		return nil
	}
	// Until 2018, Common Crawl marked so any answer that gave no length. Its real limit was above what crawlers read.
	if r.commonCrawl && record.TruncatedBy == "length" && record.Date.Year() <= 2018 {
		record.Truncated = false
	}
	held := &heldAnswer{Record: record, wanted: r.KeepAll || namesRobotsTxt(record)}
	if held.wanted {
		var err error
		if held.block, err = r.reader.Block(maxBlock); err != nil {
			return err
		}
	}
	r.held = held
	// An answer with a body is to no HEAD, and need not wait for a slow pipe.
	if held.wanted && hasBody(held.block) {
		return r.release()
	}
	return nil
}

// release passes on the answer that is held.
func (r *warcReading) release() error {
	held := r.held
	r.held = nil
	switch {
	case held == nil:
		return nil
	case held.wanted:
		return r.take(r.name, held.Record, held.block)
	}
	return r.passed.add(held.Record)
}

func hasBody(block []byte) bool {
	_, body, _ := bytes.Cut(block, []byte("\r\n\r\n"))
	return len(bytes.TrimSpace(body)) > 0
}
