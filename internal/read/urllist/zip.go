package urllist

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/robots/robots/internal/read/sniff"
)

// mostSheets bounds the tables of one zip or workbook, as each is sampled.
const mostSheets = 1000

// A sheet is one table of a workbook or a zip. It can be opened again and again.
type sheet struct {
	name   string
	hidden bool
	open   func(Options) (source, error)
}

var errUnpacked = fmt.Errorf("it unpacks to more than the limit of %d GiB: unpack it or save it as CSV",
	maxUnpacked>>30)

// openZip holds the zip in memory, as its index is at its end.
func openZip(r io.Reader, o Options) (source, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxZip+1))
	if err != nil {
		return source{}, err
	}
	if len(data) > maxZip {
		return source{}, fmt.Errorf("it is larger than the limit of %d MiB: unpack it or save it as CSV", maxZip>>20)
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return source{}, damaged(err)
	}
	// Package zip refuses to unpack more than a file declares.
	var unpacked uint64
	for _, f := range archive.File {
		unpacked += min(f.UncompressedSize64, maxUnpacked+1)
	}
	if unpacked > maxUnpacked {
		return source{}, errUnpacked
	}
	if err := checkRatio(uint64(len(data)), unpacked); err != nil {
		return source{}, err
	}
	sheets, err := sheetsOf(archive)
	if err != nil {
		return source{}, err
	}
	chosen, err := chooseSheet(sheets, o)
	if err != nil {
		return source{}, err
	}
	return chosen.open(o)
}

func sheetsOf(archive *zip.Reader) ([]sheet, error) {
	var sheets []sheet
	for _, f := range archive.File {
		name := strings.ToLower(f.Name)
		switch {
		case name == workbookPart:
			return openWorkbook(archive)
		case name == "xl/workbook.bin":
			return nil, errors.New("an .xlsb workbook cannot be read: " + saveAs)
		case name == "content.xml":
			return nil, errors.New("an OpenDocument file (.ods) cannot be read: " + saveAs)
		case strings.HasSuffix(name, ".iwa"):
			return nil, errors.New("a Numbers file cannot be read: export it to Excel (.xlsx) or CSV")
		case strings.HasPrefix(path.Base(name), "."): // such as what macOS adds for each file
		case slices.Contains([]string{".csv", ".tsv", ".txt"}, path.Ext(name)):
			sheets = append(sheets, sheet{name: f.Name, open: func(o Options) (source, error) {
				return openMember(f, o)
			}})
		}
	}
	if len(sheets) == 0 {
		return nil, errors.New("the zip holds no .csv, .tsv or .txt file: unpack it, and give the list itself")
	}
	return sheets, nil
}

func openMember(f *zip.File, o Options) (source, error) {
	r, err := unpack(f)
	if err != nil {
		return source{}, err
	}
	kind, content, err := sniff.Open(r)
	if err != nil {
		return source{}, err
	}
	return openText(kind, content, o)
}

// unpack needs no closing, as the zip is in memory.
func unpack(f *zip.File) (io.Reader, error) {
	const encrypted = 1
	if f.Flags&encrypted != 0 {
		return nil, errors.New("the zip has a password: unpack it, and give the list itself")
	}
	r, err := f.Open()
	if err != nil {
		return nil, fmt.Errorf("%w: unpack it, and give the list itself", err)
	}
	return unpacking{r}, nil
}

// chooseSheet goes by content, since Search Console translates the names of its files and their headings.
func chooseSheet(sheets []sheet, o Options) (sheet, error) {
	if len(sheets) > mostSheets {
		return sheet{}, fmt.Errorf("it has more tables than the limit of %d: give the one with the URLs", mostSheets)
	}
	var names []string
	for _, s := range sheets {
		base := path.Base(s.name)
		spellings := []string{s.name, base, strings.TrimSuffix(base, path.Ext(base))}
		if o.Sheet != "" && slices.ContainsFunc(spellings, func(name string) bool { return sameName(name, o.Sheet) }) {
			return s, nil
		}
		names = append(names, s.name)
	}
	if o.Sheet != "" {
		return sheet{}, fmt.Errorf("no sheet is named %q: it has %s", o.Sheet, quoted(names, 100))
	}
	if len(sheets) == 1 {
		return sheets[0], nil
	}
	var (
		best    sheet
		bestFit []int
		rivals  []string
	)
	for _, s := range sheets {
		fit, err := s.fit(o)
		if err != nil {
			return sheet{}, fmt.Errorf("%s: %w", s.name, err)
		}
		if fit != nil && !s.hidden {
			rivals = append(rivals, s.name)
		}
		if slices.Compare(fit, bestFit) > 0 {
			best, bestFit = s, fit
		}
	}
	if bestFit == nil {
		return sheet{}, fmt.Errorf("no URLs are in %s", quoted(names, 100))
	}
	rivals = slices.DeleteFunc(rivals, func(name string) bool { return name == best.name })
	if len(rivals) > 0 {
		o.Warn(fmt.Sprintf("read %q, not the URLs in %s; %s takes another",
			best.name, quoted(rivals, 8), o.named("sheet")))
	} else {
		o.Warn(fmt.Sprintf("read %q, which has the URLs, of its %d tables", best.name, len(sheets)))
	}
	return best, nil
}

// fit scores a sheet, with what matters most first. It is nil for one without URLs.
func (s sheet) fit(o Options) ([]int, error) {
	o.Warn = func(string) {}
	rows, err := s.open(o)
	if err != nil {
		return nil, err
	}
	rows.o = o
	sample := rows.sample(o)
	if rows.end != nil && rows.end != io.EOF {
		return nil, rows.end
	}
	l, columnErr := study(sample, o)
	if columnErr != nil {
		// It may still be the sheet whose columns the message should list.
		l, _ = study(sample, Options{})
	}
	urls, cells := l.urlsIn(l.column)
	if urls == 0 {
		return nil, nil
	}
	_, weightErr := l.find(cmp.Or(o.Weight, "1"))
	// Title rows take some of a sample, so all long tables count alike and the first of them wins.
	const long = sampleRows / 2
	return []int{
		score(!s.hidden), score(columnErr == nil), score(weightErr == nil), score(2*urls >= cells),
		min(urls, long), int(rankOf(l.header[l.column])), score(urls == cells),
	}, nil
}
