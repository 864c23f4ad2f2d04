// Package urllist streams the URLs of a list: one a line, or a column of an
// export as it was downloaded, be that CSV, TSV, JSON Lines, .xlsx or zip.
package urllist

import (
	"errors"
	"io"
	"iter"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/robots/robots/internal/output/field"
	"github.com/robots/robots/internal/read/sniff"
	"github.com/robots/robots/internal/read/weburl"
)

// An Item is one URL of a list, or the fault that stands in its place.
type Item struct {
	// Line is 0 for a URL that came from no file.
	Line int
	Text string
	URL  weburl.URL
	Err  error
	// Weight is the number in the column of weights, or 0.
	Weight float64
	// Unit is the heading of the column of weights, or "" if there is none.
	Unit string
	// Cells are the row's own, and Header the list's headings, which all its items
	// share. A plain list has one column, named url. The caller may keep both.
	Cells, Header []string
}

// HasBadWeight reports whether the weight alone is at fault, so that the URL can still be judged.
func (i Item) HasBadWeight() bool { return i.Err != nil && NewItem(i.Line, i.Text).Err == nil }

// NewItem reads one URL or path.
func NewItem(line int, text string) Item {
	item := Item{Line: line, Text: trim(text)}
	item.URL, item.Err = weburl.Parse(item.Text)
	if item.Err == nil && !utf8.ValidString(item.Text) {
		item.Err = errors.New("not UTF-8: save the list as UTF-8, or percent-encode the URL")
	}
	return item
}

// trim drops white space, and what joining lists or copying from a page leaves before a URL.
func trim(cell string) string {
	if cell == "" || isVisibleASCII(cell[0]) && isVisibleASCII(cell[len(cell)-1]) {
		return cell
	}
	return strings.TrimSpace(strings.TrimLeft(cell, " \t\ufeff\u200b\u200e\u200f"))
}

func isVisibleASCII(c byte) bool { return ' ' < c && c < utf8.RuneSelf }

// Options say what to take from a list. A column is given by its name, in any letter case, or by its number.
type Options struct {
	// Sheet is the sheet of a workbook, or the file of a zip. Without it, the one with the pages is taken.
	Sheet string
	// Column holds the URLs. Without it, the likeliest is taken.
	Column string
	// Host, if set, passes over the URLs of other hosts.
	Host string
	// ManyHosts says that each URL will be held against its own host's file, so that a mix needs no warning.
	ManyHosts bool
	// Sites says that the list is of sites, so that a bare name such as shop.example is taken for an https URL.
	Sites bool
	// Weight is a column of numbers, such as clicks.
	Weight string
	// GuessWeight, if set, has a column of traffic taken where Weight names none, and is told its heading.
	// A guess makes no row fail: a bad number counts as 0, with a warning.
	GuessWeight func(heading string)
	// DecimalMark is "." or ",". Without it, the weights themselves decide.
	DecimalMark string
	// Unpack, if set, undoes compression. Without it only gzip is undone, which needs no other module
	// and, unlike xz and zstd, does not let an upload say how much memory to take.
	Unpack func(io.Reader) (io.ReadCloser, error)
	// Sitemap, if set, reads a list that turns out to be XML.
	Sitemap func(io.Reader) iter.Seq2[Item, error]
	// Warn, if set, is told of every guess, and of what was passed over.
	Warn func(string)
	// Spell, if set, names these options as the user gives them, such as by a flag.
	Spell func(field.Name) string
}

func (o Options) named(option field.Name) string {
	if o.Spell == nil {
		return strconv.Quote(string(option))
	}
	return o.Spell(option)
}

// Read yields the items of r in order. An error ends the list.
func Read(r io.Reader, o Options) iter.Seq2[Item, error] {
	if o.Warn == nil {
		o.Warn = func(string) {}
	}
	return func(yield func(Item, error) bool) {
		if err := readItems(r, o, yield); err != nil {
			yield(Item{}, err)
		}
	}
}

func readItems(r io.Reader, o Options, yield func(Item, error) bool) error {
	hosts, err := newHostFilter(o)
	if err != nil {
		return err
	}
	content, err := decompress(r, o)
	if err != nil {
		return err
	}
	defer content.Close()
	kind, text, err := sniff.Open(content)
	if err != nil {
		return err
	}
	if kind == sniff.Markup && o.Sitemap != nil {
		return readSitemap(o.Sitemap(text), o, yield)
	}
	source, err := open(kind, text, o)
	if err != nil {
		return err
	}
	t, err := newTable(source, o)
	if err != nil {
		return err
	}
	weights, err := newWeigher(t)
	if err != nil {
		return err
	}
	for {
		row, err := t.nextRecord()
		if err == io.EOF {
			t.report()
			weights.report()
			return hosts.report()
		}
		if err != nil {
			return err
		}
		item := t.item(&row)
		if !hosts.admits(t.hostOf(&item, &row)) {
			continue
		}
		weights.weigh(&item, &row)
		if !yield(item, nil) {
			weights.report() // the items so far are used
			return nil
		}
	}
}
