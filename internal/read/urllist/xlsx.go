package urllist

import (
	"archive/zip"
	"errors"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/robots/robots/internal/read/plaintext"
	"github.com/robots/robots/internal/read/xmlscan"
)

// A workbook is read with xmlscan, which bounds every token and reports a sheet that is cut short.
// Package xlsxreader would end such a sheet in silence, and allocates whatever count a file declares.

const (
	workbookPart = "xl/workbook.xml"
	// maxHeldPart bounds a part whose content stays in memory, such as the shared strings.
	maxHeldPart = 256 << 20
)

type workbook struct {
	parts map[string]*zip.File
	// shared has the shared strings end to end, and ends where each stops.
	shared   strings.Builder
	ends     []uint32
	styles   []style
	from1904 bool
	// spent is the size of all rows so far. Shared strings and far columns make it larger than their XML.
	spent int
}

func openWorkbook(archive *zip.Reader) ([]sheet, error) {
	w := &workbook{parts: map[string]*zip.File{}}
	for _, f := range archive.File {
		w.parts[strings.ToLower(f.Name)] = f
	}
	targets, ofKind := map[string]string{}, map[string]string{}
	err := w.walk("xl/_rels/workbook.xml.rels", func(p part, name string) {
		if name != "Relationship" || len(targets) > mostSheets {
			return
		}
		target := strings.ToLower(p.Attr("Target"))
		if !strings.HasPrefix(target, "/") {
			target = "/xl/" + target
		}
		target = path.Clean(target)[1:]
		switch kind := path.Base(p.Attr("Type")); kind {
		case "worksheet":
			targets[p.Attr("Id")] = target
		case "sharedStrings", "styles":
			ofKind[kind] = target
		}
	})
	if err != nil {
		return nil, err
	}
	if name, found := ofKind["sharedStrings"]; found && w.parts[name] != nil {
		err = w.walk(name, func(p part, name string) {
			if name == "si" {
				w.shared.WriteString(p.text())
				w.ends = append(w.ends, uint32(w.shared.Len()))
			}
		})
	}
	if name, found := ofKind["styles"]; err == nil && found && w.parts[name] != nil {
		err = w.readStyles(name)
	}
	if err != nil {
		return nil, err
	}
	return w.sheets(targets)
}

// sheets lists the worksheets in the order of their tabs. targets has the part for each id.
func (w *workbook) sheets(targets map[string]string) ([]sheet, error) {
	var sheets []sheet
	taken := map[string]bool{"": true}
	err := w.walk(workbookPart, func(p part, name string) {
		switch name {
		case "workbookPr":
			w.from1904, _ = strconv.ParseBool(p.Attr("date1904"))
		case "sheet":
			target := targets[p.Attr("r:id")]
			if taken[target] {
				return
			}
			taken[target] = true
			hidden := strings.HasSuffix(strings.ToLower(p.Attr("state")), "hidden")
			sheets = append(sheets, sheet{p.Attr("name"), hidden, func(Options) (source, error) {
				p, err := w.open(target)
				return source{read: (&sheetReader{workbook: w, part: p}).next}, err
			}})
		}
	})
	if err == nil && len(sheets) == 0 {
		err = errors.New("no sheet of cells was found in the workbook: save it as CSV")
	}
	return sheets, err
}

// A part is one XML file of a workbook.
type part struct{ *xmlscan.Scanner }

func (w *workbook) open(name string) (part, error) {
	f := w.parts[name]
	if f == nil {
		return part{}, damaged(fmt.Errorf("it lacks %s", name))
	}
	r, err := unpack(f)
	if err != nil {
		return part{}, err
	}
	scanner := xmlscan.NewScanner(xmlscan.NewInput(plaintext.NewReader(r)))
	scanner.BadReference = func() {}
	return part{scanner}, nil
}

// walk calls visit at the start of each element of a part.
func (w *workbook) walk(name string, visit func(p part, element string)) error {
	p, err := w.open(name)
	if err != nil {
		return err
	}
	if w.parts[name].UncompressedSize64 > maxHeldPart {
		return fmt.Errorf("its %s is larger than the limit of %d MiB: save it as CSV", name, maxHeldPart>>20)
	}
	for p.nextWithin(0) {
		visit(p, string(p.name()))
	}
	return p.fault()
}

// nextWithin goes to the next element that starts inside the one at depth, if there is any.
func (p part) nextWithin(depth int) bool {
	for {
		switch kind := p.Next(); {
		case kind == xmlscan.Start:
			return true
		case kind == xmlscan.Done, kind == xmlscan.End && p.Depth() < depth:
			return false
		}
	}
}

func (p part) name() []byte {
	_, local := p.Name()
	return local
}

func (p part) fault() error {
	if syntax, ok := errors.AsType[xmlscan.SyntaxError](p.Err()); ok {
		return damaged(syntax)
	}
	return p.Err()
}

// text reads to the end of a cell or a shared string, and joins its runs. Formulas and phonetic guides are left out.
func (p part) text() string {
	var text []byte
	for depth, guideDepth := p.Depth(), 0; p.Depth() >= depth; {
		switch kind := p.Next(); {
		case kind == xmlscan.Done:
			return ""
		case p.Depth() < guideDepth:
			guideDepth = 0
		case kind == xmlscan.Start && string(p.name()) == "rPh":
			guideDepth = p.Depth()
		case kind == xmlscan.Text && guideDepth == 0 && len(text) <= longestRow:
			if name := string(p.name()); name == "t" || name == "v" {
				text = append(text, p.Text()...)
			}
		}
	}
	return unescape(string(text))
}
