package urllist

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// window is how much of a text is studied to learn its separator, and the
// longest line of a plain list that is held in memory.
const window = 64 << 10

// openLines reads a plain list, CSV or TSV.
func openLines(r io.Reader, o Options) (source, error) {
	in := bufio.NewReaderSize(r, window)
	head, err := in.Peek(window)
	if err != nil && err != io.EOF {
		return source{}, err
	}
	if slices.Contains(head, 0) {
		return source{}, errors.New("not a text file: " + saveAs)
	}
	separator := separatorOf(string(head), o)
	if separator == 0 {
		return source{read: (&lineReader{in: in}).next}, nil
	}
	return openCSV(in, separator), nil
}

func openCSV(r io.Reader, separator rune) source {
	c := &csvReader{in: r}
	c.csv = newCSV(c, separator)
	return source{read: c.next, separator: separator}
}

// A lineReader gives each line as a row of one cell.
type lineReader struct {
	in   *bufio.Reader
	line int
	// spare saves an allocation for each row.
	spare []string
	done  bool
}

func (l *lineReader) next() (row, error) {
	if l.done {
		return row{}, io.EOF
	}
	line, err := l.in.ReadSlice('\n')
	text := unquote(strings.TrimSpace(string(line)))
	for err == bufio.ErrBufferFull {
		_, err = l.in.ReadSlice('\n') // the part already read is over the limit for a URL
	}
	l.done = err == io.EOF
	if err != nil && !l.done {
		return row{}, err
	}
	if len(l.spare) == 0 {
		l.spare = make([]string, 32)
	}
	cells := l.spare[:1:1]
	cells[0], l.spare = text, l.spare[1:]
	l.line++
	return row{line: l.line, cells: cells}, nil
}

// unquote undoes what a spreadsheet does to a lone cell that holds a comma.
func unquote(text string) string {
	if len(text) >= 2 && text[0] == '"' && text[len(text)-1] == '"' {
		return strings.ReplaceAll(text[1:len(text)-1], `""`, `"`)
	}
	return text
}

func newCSV(r io.Reader, separator rune) *csv.Reader {
	table := csv.NewReader(r)
	table.Comma, table.FieldsPerRecord = separator, -1
	table.TrimLeadingSpace = separator != '\t'
	return table
}

// A csvReader bounds what one row may cost, which csv.Reader does not, and
// keeps the row's text, so that a stray quote loses no cells.
type csvReader struct {
	in  io.Reader
	csv *csv.Reader
	// unparsed has been read from in, and is in no row yet.
	unparsed []byte
}

func (c *csvReader) Read(p []byte) (int, error) {
	if len(c.unparsed) > longestRow {
		return 0, errors.New("a row is longer than 1 MiB: is a quote left open?")
	}
	n, err := c.in.Read(p)
	c.unparsed = append(c.unparsed, p[:n]...)
	return n, err
}

func (c *csvReader) next() (row, error) {
	start := c.csv.InputOffset()
	cells, err := c.csv.Read()
	malformed, isMalformed := errors.AsType[*csv.ParseError](err)
	if err != nil && !isMalformed {
		return row{}, err
	}
	text := c.unparsed[:c.csv.InputOffset()-start]
	c.unparsed = c.unparsed[len(text):]
	r := row{cells: cells, afterGap: len(text) > 0 && text[0] == '\n'}
	switch {
	case !isMalformed:
		r.line, _ = c.csv.FieldPos(0)
	case malformed.Line > malformed.StartLine:
		r.line, r.cells = malformed.StartLine, nil
		r.err = fmt.Errorf("a quote is left open, so nothing is read from here to line %d", malformed.Line)
	default:
		r.line = malformed.StartLine
		c.splitLoosely(&r, strings.Trim(string(text), "\n"), malformed.Err)
	}
	return r, nil
}

// splitLoosely splits a line whose writer took quotes for plain text, as in 5" disk.
func (c *csvReader) splitLoosely(r *row, line string, cause error) {
	cells := strings.Split(line, string(c.csv.Comma))
	if cause == csv.ErrBareQuote {
		lenient := newCSV(strings.NewReader(line), c.csv.Comma)
		lenient.LazyQuotes = true
		cells, _ = lenient.Read()
	}
	unsure := cause != csv.ErrBareQuote && slices.ContainsFunc(cells, func(cell string) bool {
		return strings.Count(cell, `"`)%2 == 1
	})
	if n := len(r.cells); unsure || len(cells) <= n {
		r.err = fmt.Errorf("column %d has a stray quote: put the cell in quotes and double that one", n+1)
		return
	}
	for _, cell := range cells[len(r.cells):] {
		r.cells = append(r.cells, unquote(cell))
	}
}
