package urllist

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/robots/robots/internal/output/words"
)

// A table tells the records of a list from its totals, notes and other tables.
type table struct {
	layout
	rows       *source
	o          Options
	hostColumn int // -1 for none
	// mostCells is how many cells a row can have before one of them must hold an unquoted separator.
	mostCells int

	// started is set after the first item, and inOtherTable while the rows of another table go by.
	started, inOtherTable bool

	withoutURL, otherURLs, restarts tally
}

func newTable(s source, o Options) (*table, error) {
	s.o = o
	t := &table{layout: layout{header: s.header}, rows: &s, o: o}
	if s.header == nil {
		var err error
		t.layout, err = study(s.sample(o), o)
		if s.end != nil && s.end != io.EOF && err != nil {
			return nil, s.end // the sample was cut short, which says more
		}
		if err != nil {
			return nil, err
		}
		s.waiting = t.body
	}
	t.hostColumn = slices.IndexFunc(t.header, isHostHeading)
	t.mostCells = t.cellsOfARow()
	var others []string
	for _, column := range t.urlColumns {
		if column != t.column {
			others = append(others, t.header[column])
		}
	}
	if others != nil {
		o.Warn(fmt.Sprintf("took the URLs from column %q, not from %s; %s takes another",
			t.header[t.column], quoted(others, 8), o.named("column")))
	}
	return t, nil
}

// cellsOfARow goes by the header, or else by the shortest record.
func (t *table) cellsOfARow() int {
	cells := math.MaxInt
	switch {
	case t.rows.separator == 0:
	case t.hasHeader():
		cells = len(t.header)
	case t.rows.separator != '\t': // which no URL holds
		for _, r := range t.body {
			if looksLikeURL(r.cell(t.column)) && r.err == nil {
				cells = min(cells, len(r.cells))
			}
		}
	}
	return cells
}

// nextRecord returns the next row that has a URL, or a faulty one.
func (t *table) nextRecord() (row, error) {
	for {
		r, err := t.rows.next()
		hasURL := !t.inOtherTable && looksLikeURL(r.cell(t.column))
		if err != nil || hasURL || !t.passOver(r) {
			return r, err
		}
	}
}

// passOver counts a row that has no URL of this table. It returns false for one that is a fault to report.
func (t *table) passOver(r row) bool {
	url := r.cell(t.column)
	switch {
	case r.err != nil:
		return false
	case t.column == 0 && strings.HasPrefix(url, "#"): // a row that was commented out
	case t.isOwnHeader(r):
		t.inOtherTable = false
		t.restarts.add(r.line, "")
	case t.inOtherTable:
		if r.holdsURL() {
			t.otherURLs.add(r.line, "")
		}
	case t.startsTable(r):
		t.inOtherTable = true
	case t.isMistyped(r):
		return false
	default:
		t.withoutURL.add(r.line, url)
	}
	return true
}

// isMistyped reports whether a row that holds no URL was meant to. A report has totals and notes
// among its rows, but a plain list or a list of sites is typed by hand, and seldom does.
func (t *table) isMistyped(r row) bool {
	byHand := len(t.header) == 1 || t.o.Sites
	return meantAsURL.MatchString(r.cell(t.column)) || byHand && r.count(isLabel) == 0
}

// isOwnHeader finds the header again, as in exports that were joined.
func (t *table) isOwnHeader(r row) bool {
	return t.hasHeader() && slices.EqualFunc(r.cells[:r.width()], t.headings.cells[:t.headings.width()], sameName)
}

// startsTable finds the header of another table. Under a mere gap, it must differ from a row that lacks its URL.
func (t *table) startsTable(r row) bool {
	if !t.hasHeader() || !r.isAllWords() || meantAsURL.MatchString(r.cell(t.column)) {
		return false
	}
	return r.afterComment || r.afterGap && (r.count(t.o.namesURLs) > 0 || r.width() != len(t.header))
}

func (t *table) item(r *row) Item {
	item := NewItem(r.line, r.cell(t.column))
	item.Cells, item.Header = r.cells, t.header
	mayBeHeading := !t.started && !t.hasHeader() && t.rows.header == nil
	switch {
	case item.Text == "" && r.err != nil:
		item.Err = r.err
	case item.Text == "":
		item.Err = fmt.Errorf("column %d holds no URL", t.column+1)
	case item.Err != nil && mayBeHeading && !strings.Contains(item.Text, "/"):
		item.Err = fmt.Errorf("%w (if this is a heading, rename it URL or put # before it)", item.Err)
	case item.Err == nil && len(r.cells) > t.mostCells && r.width() > t.mostCells:
		item.Err = fmt.Errorf("it may be cut short, as the row has more cells than others: "+
			"put quotes around a cell that holds a %q", t.rows.separator)
	}
	t.started = true
	return item
}

// hostOf also knows the host of a path, if the export has a column for that.
func (t *table) hostOf(item *Item, r *row) string {
	if item.URL.Origin.Host != "" || t.hostColumn < 0 || item.Err != nil {
		return item.URL.Origin.Host
	}
	host, _ := hostNamed(r.cell(t.hostColumn))
	return host
}

func (t *table) report() {
	if t.withoutURL.n > 0 {
		t.o.Warn(fmt.Sprintf("passed over %s with no URL: %v", words.Count(t.withoutURL.n, "row"), t.withoutURL))
	}
	if t.otherURLs.n > 0 {
		t.o.Warn(fmt.Sprintf("read only the table with column %q, not the URLs in %v; %s takes another",
			t.header[t.column], t.otherURLs, t.o.named("column")))
	}
}
