package urllist

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/robots/robots/internal/read/records"
)

// longestRecord is more than longestRow, as a record of JSON often holds its page's text.
const longestRecord = 16 << 20

// A jsonReader gives JSON Lines as a table of the fields that are wanted.
type jsonReader struct {
	lines *bufio.Scanner
	// fields has the weight in the place of a time.
	fields  records.Fields
	line    int
	started bool
}

func openJSONLines(r io.Reader, o Options) source {
	j := &jsonReader{lines: bufio.NewScanner(r), fields: records.Fields{URL: cmp.Or(o.Column, "url"), Time: o.Weight}}
	j.lines.Buffer(nil, longestRecord)
	header := []string{j.fields.URL}
	if o.Weight != "" {
		header = append(header, o.Weight)
	}
	return source{read: j.next, header: header}
}

func (j *jsonReader) next() (row, error) {
	for j.lines.Scan() {
		j.line++
		if text := strings.TrimSpace(j.lines.Text()); text != "" {
			return j.rowOf(text)
		}
	}
	if errors.Is(j.lines.Err(), bufio.ErrTooLong) {
		return row{}, fmt.Errorf("line %d is longer than the limit of %d MiB", j.line+1, longestRecord>>20)
	}
	return row{}, cmp.Or(j.lines.Err(), io.EOF)
}

func (j *jsonReader) rowOf(text string) (row, error) {
	url, weight, err := records.ReadJSON(text, j.fields)
	if _, lacksField := errors.AsType[records.NoField](err); lacksField && !j.started {
		return row{}, fmt.Errorf("line %d: %w", j.line, err) // the name is wrong, not the record
	}
	j.started = true
	// The copies let go of the rest of the record.
	r := row{line: j.line, cells: []string{strings.Clone(url)}, err: err}
	if weight != "" {
		r.cells = append(r.cells, strings.Clone(weight))
	}
	if _, err := strconv.ParseFloat(weight, 64); err == nil {
		r.typed = []int{1}
	}
	return r, nil
}
