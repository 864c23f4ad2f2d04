package importing

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/robots/robots/internal/crawl/archive"
	"github.com/robots/robots/internal/output/field"
	"github.com/robots/robots/internal/read/dataset"
	"github.com/robots/robots/internal/read/date"
	"github.com/robots/robots/internal/read/records"
	"github.com/robots/robots/internal/read/weburl"
)

// A Table says how to read tables of sites and their files.
type Table struct {
	URLField, BodyField, TimeField string
	// NullIsNoFile says that a site with a null body had no file. Otherwise nothing is known of it.
	NullIsNoFile bool
}

// readTable takes the zero time for a pipe.
func (j *job) readTable(name string, input io.Reader, modified time.Time) error {
	at := cmp.Or(j.At, modified)
	if at.IsZero() && j.Table.TimeField == "" {
		return field.Errorf("a pipe does not say when its files were served: give %v or %v",
			field.Name("at"), field.Name("time-field"))
	}
	j.result.Tables++
	fields := records.Fields{URL: j.Table.URLField, Body: j.Table.BodyField, Time: j.Table.TimeField}
	warn := func(doubt string) { j.doubts = append(j.doubts, name+": "+doubt) }
	return dataset.Each(input, fields, warn, func(row *records.Record) error {
		j.result.Rows++
		return cmp.Or(j.ctx.Err(), j.readRow(name, row, at))
	})
}

func (j *job) readRow(name string, row *records.Record, at time.Time) error {
	origin, err := j.siteOf(row.URL)
	err = cmp.Or(row.Err, err)
	if notText.MatchString(row.Body) {
		err = cmp.Or(err, errNotText)
	}
	null := isNull(row)
	known := !null || j.Table.NullIsNoFile
	if err == nil && known && j.Table.TimeField != "" {
		if at, err = date.Stamp(row.Time); err != nil {
			err = fmt.Errorf("its time %.40q is %w", row.Time, err)
		}
	}
	switch {
	case err != nil:
		j.remarks.add(faultyRow, fmt.Sprintf("%s:%d: %v", name, row.Line, err))
		return nil
	case !known:
		j.remarks.add(nullRow, origin.String())
		return nil
	case null:
		return j.addSaved(origin.String(), at, http.StatusNotFound, nil)
	case row.Body == "":
		j.remarks.add(emptyRow, origin.String())
	}
	return j.addSaved(origin.String(), at, http.StatusOK, []byte(row.Body[:min(len(row.Body), archive.MaxBody)]))
}

// notText matches a JSON list or object, and Python's spelling of bytes. Read as a file, each would allow everything.
var notText = regexp.MustCompile(`(?is)^(\[\s*["']|\{\s*["']|b["']).*user-agent`)

var errNotText = errors.New("its body is a list, an object or b'...', in which crawlers find no rules: " +
	"write the file's own text")

// isNull is true of an empty cell too, since that is how CSV writes a null.
func isNull(row *records.Record) bool {
	inCSV := len(row.Raw) > 0 && !bytes.HasPrefix(bytes.TrimSpace(row.Raw), []byte("{"))
	return row.NullBody || inCSV && row.Body == ""
}

// siteOf reads a host, or any URL on it.
func (j *job) siteOf(cell string) (weburl.Origin, error) {
	site := strings.Clone(strings.TrimSpace(cell)) // a row's memory is used again
	if !strings.Contains(site, "://") {
		site = cmp.Or(j.Scheme, "https") + "://" + site
	}
	u, err := weburl.ParseAbsolute(site)
	if err != nil {
		return u.Origin, fmt.Errorf("%.80q is %w", cell, errNotSite)
	}
	return u.Origin, nil
}

var errNotSite = errors.New("not a site: write it as https://shop.example or shop.example")
