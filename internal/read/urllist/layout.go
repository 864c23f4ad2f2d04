package urllist

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/robots/robots/internal/output/words"
)

// A layout says where among the rows of a list the URLs are.
type layout struct {
	// headings is the row of the header, and has no cells if the list has none.
	headings row
	// header has a name for every column, whether or not it has a heading.
	header []string
	// body has the sampled rows under the header.
	body   []row
	column int
	// urlColumns are all those that the owner could mean, if none was given.
	urlColumns []int
}

// study finds the header and the column of URLs.
func study(sample []row, o Options) (layout, error) {
	l := layout{body: sample}
	if at := findHeader(sample, o); at >= 0 {
		l.headings, l.body = sample[at], sample[at+1:]
	}
	width := max(l.headings.width(), 1)
	for _, r := range l.firstTable() {
		if r.holdsURL() && (!l.hasHeader() || r.width() <= len(l.headings.cells)) {
			width = max(width, r.width())
		}
	}
	for column := range width {
		l.header = append(l.header, cmp.Or(l.headings.cell(column), "column "+strconv.Itoa(column+1)))
	}
	if width == 1 && !l.hasHeader() {
		l.header[0] = "url"
	}
	var err error
	if o.Column == "" {
		err = l.chooseColumn(o)
	} else {
		l.column, err = l.find(o.Column)
	}
	if err == nil && !l.hasHeader() {
		l.header[l.column] = "url"
	}
	return l, err
}

func (l layout) hasHeader() bool { return l.headings.cells != nil }

// firstTable returns the body up to the next table, if the file has one.
func (l layout) firstTable() []row {
	for i, r := range l.body {
		if r.afterComment && r.isAllWords() {
			return l.body[:i]
		}
	}
	return l.body
}

// urlsIn counts the URLs of a column, and its cells that are not empty.
func (l layout) urlsIn(column int) (urls, cells int) {
	for _, r := range l.firstTable() {
		cell := r.cell(column)
		urls += score(looksLikeURL(cell))
		cells += score(cell != "")
	}
	return urls, cells
}

// chooseColumn takes a column that holds mostly URLs, and of several the one with the likeliest heading.
func (l *layout) chooseColumn(o Options) error {
	var best []int
	for column, heading := range l.header {
		urls, cells := l.urlsIn(column)
		if urls == 0 && !o.namesURLs(heading) {
			continue
		}
		fit := []int{score(urls > 0), score(urls > 0 && 2*urls >= cells), int(rankOf(heading))}
		if slices.Compare(fit, best) > 0 {
			best, l.column = fit, column
		}
		if slices.ContainsFunc(l.firstTable(), func(r row) bool { return meantAsURL.MatchString(r.cell(column)) }) {
			l.urlColumns = append(l.urlColumns, column)
		}
	}
	if best == nil && len(l.header) > 1 {
		return fmt.Errorf("no column holds URLs, which start with https://, http:// or /: there are %s", l.names())
	}
	return nil
}

func score(good bool) int {
	if good {
		return 1
	}
	return 0
}

// find returns the place of a column that the user gave.
func (l layout) find(name string) (int, error) {
	if i := slices.IndexFunc(l.header, func(heading string) bool { return sameName(heading, name) }); i >= 0 {
		return i, nil
	}
	if n, err := strconv.Atoi(name); err == nil && n >= 1 && n <= len(l.header) {
		return n - 1, nil
	}
	if len(l.header) == 1 {
		return -1, fmt.Errorf("no column is named %q: there is only %s", name, l.names())
	}
	return -1, fmt.Errorf("no column is named %q: there are %s", name, l.names())
}

func (l layout) names() string { return quoted(l.header, 100) }

func quoted(names []string, most int) string {
	items := make([]string, len(names))
	for i, name := range names {
		items[i] = strconv.Quote(words.Shorten(name, 80))
	}
	return words.List(items, most)
}
