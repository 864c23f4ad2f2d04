package importing

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/robots/robots/internal/crawl/archive"
	"github.com/robots/robots/internal/crawl/codings"
	"github.com/robots/robots/internal/crawl/fetch"
	"github.com/robots/robots/internal/crawl/unseen"
	"github.com/robots/robots/internal/read/warc"
	"github.com/robots/robots/internal/read/weburl"
)

// maxBlock is room for all that crawlers read of a file, with its headers, chunks and codings.
const maxBlock = 4 << 20

// take hands a record to the writer.
func (j *job) take(name string, record warc.Record, block []byte) error {
	return j.writer.add(len(block), func() item {
		whole := int64(len(block)) == record.Length
		// wget's digest of a revisit is that of the response which it left out.
		if whole && record.Type != "revisit" && record.BlockDigest.Refutes(block) {
			j.remarks.add(damagedRecord, fmt.Sprintf("%s at %v", name, record.Place))
			return item{}
		}
		record.Truncated = record.Truncated || !whole
		c, err := captureOf(record, block)
		if err != nil {
			j.remarks.add(unreadableAnswer, fmt.Sprintf("%s (%v)", shorten(c.URL), err))
		}
		_, isRobotsTxt := c.Origin()
		write := func(tx *archive.Tx) bool { return (c.Status != 0 || c.Revisit) && tx.AddCapture(c) }
		return item{write: write, isAnswer: isRobotsTxt && err == nil}
	})
}

// captureURL escapes a URL as one in a Location header is escaped, so that the two can be compared.
func captureURL(target string) string {
	if strings.Contains(target, "/.") || strings.ContainsFunc(target, func(r rune) bool {
		return r <= ' ' || r > 'z' || strings.ContainsRune("\"%'<>\\^`", r)
	}) {
		redirect := &http.Response{StatusCode: http.StatusFound, Header: http.Header{"Location": {target}}}
		if escaped, ok := fetch.Redirect("", redirect); ok {
			target = escaped
		}
	}
	return archive.CaptureURL(target)
}

var errPartial = errors.New("only a part of it was stored")

// captureOf reads a response or a revisit. With an error, a capture that has a status is still worth keeping:
// a later 304 confirms that file, and not the one before it.
func captureOf(record warc.Record, block []byte) (archive.Capture, error) {
	c := archive.Capture{URL: captureURL(record.Target), At: record.Date, Digest: record.PayloadDigest.Canonical()}
	if _, err := weburl.ParseAbsolute(c.URL); err != nil {
		return c, err
	} else if c.At.IsZero() {
		return c, errors.New("it has no WARC-Date that can be read")
	}
	revisit := record.Type == "revisit"
	answer, err := answerOf(record, block)
	if err != nil {
		return c, err
	}
	c.Status, c.ETag = answer.Status, plainETag(cmp.Or(answer.Header.Get("Etag"), record.ETag))
	c.Location, _ = fetch.Redirect(c.URL, &http.Response{StatusCode: c.Status, Header: answer.Header})
	// An error page that breaks off may still show whose it is, so only a file must be decoded whole.
	text, err := decode(answer, textLimit(c.Status))
	problem := ""
	if c.Location == "" && c.Status != 0 {
		problem = unseen.Problem(c.Status, answer.Header, text, nil)
	}
	switch {
	case problem != "":
		c.ETag, c.Problem = "", problem
	case c.Status == http.StatusNotModified || revisit && strings.HasSuffix(record.Profile, "/server-not-modified"):
		c.Status, c.Location, c.Digest, c.RefersTo = http.StatusNotModified, "", "", record.RefersToDate
	case c.Status/100 == 3 && c.Location == "" && answer.HeaderCut:
		return archive.Capture{URL: c.URL}, errPartial
	case c.Status >= 300:
	case revisit && c.Digest != "":
		c.Revisit = true
	case revisit:
		if record.RefersToDate.IsZero() || record.RefersToTarget != "" && captureURL(record.RefersToTarget) != c.URL {
			return c, errors.New("it is a revisit that does not say of what")
		}
		c.Status, c.RefersTo = http.StatusNotModified, record.RefersToDate
	default:
		if (record.Truncated || answer.Partial) && len(text) < archive.MaxBody {
			return c, errPartial
		} else if err != nil {
			return c, err
		}
		c.Body = archive.NewBody(text)
		if c.Digest == "" {
			c.Digest = string(warc.DigestOf(answer.Payload))
		}
	}
	return c, nil
}

// answerOf returns no status for a revisit that kept no header.
func answerOf(record warc.Record, block []byte) (warc.Response, error) {
	if record.Type == "revisit" && len(bytes.TrimSpace(block)) == 0 {
		return warc.Response{}, nil
	}
	answer, err := warc.ParseResponse(block)
	if err == nil || record.Type != "resource" {
		return answer, err
	}
	// A crawler that keeps no headers writes its error pages as resources too.
	if !readsAsRobotsTxt(block) {
		return answer, errors.New("it is a resource record, which has no status, and does not read as a robots.txt")
	}
	return warc.Response{Status: http.StatusOK, Payload: block}, nil
}

// textLimit is how much of an answer's body a download reads.
func textLimit(status int) int {
	if status/100 == 2 {
		return archive.MaxBody
	}
	return unseen.MaxPage
}

// plainETag drops what servers add when they compress a file, and leave off in a 304.
func plainETag(etag string) string {
	return strings.TrimSuffix(strings.Trim(strings.TrimPrefix(etag, "W/"), `"`), "-gzip")
}

// decode returns up to limit bytes of an answer's body.
func decode(answer warc.Response, limit int) ([]byte, error) {
	text, err := fetch.Decode(answer.Header, answer.Payload, limit, codings.Browser)
	if err == nil && warc.PackedAs(text) != "" {
		return nil, errors.New("it is packed more often than its header says")
	}
	return text, err
}
