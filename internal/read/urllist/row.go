package urllist

import (
	"regexp"
	"slices"
	"strings"

	"github.com/robots/robots/internal/read/weburl"
)

// longestRow bounds what one row may cost.
const longestRow = 1 << 20

// A row is a line of a list, or several if a cell has line breaks.
type row struct {
	line  int
	cells []string
	// typed has the places, in order, of the cells that a workbook holds as numbers.
	typed []int
	// afterGap and afterComment tell what was left out just before it.
	afterGap, afterComment bool
	// err says why the cells stop short.
	err error
}

func (r row) cell(column int) string {
	if column < 0 || column >= len(r.cells) {
		return ""
	}
	return trim(r.cells[column])
}

// width leaves out the empty cells with which a spreadsheet pads a row.
func (r row) width() int {
	n := len(r.cells)
	for n > 0 && r.cell(n-1) == "" {
		n--
	}
	return n
}

func (r row) count(is func(cell string) bool) int {
	n := 0
	for i := range r.cells {
		if cell := r.cell(i); cell != "" && is(cell) {
			n++
		}
	}
	return n
}

func (r row) filled() int { return r.count(func(string) bool { return true }) }

func (r row) isBlank() bool {
	return r.err == nil && !slices.ContainsFunc(r.cells, func(cell string) bool {
		return strings.Trim(trim(cell), " \t,;") != ""
	})
}

// isComment tells a comment from a row whose first cell is #, #1, #sale or #N/A.
func (r row) isComment() bool {
	first := r.cell(0)
	return strings.HasPrefix(first, "#") && (strings.HasPrefix(first, "# ") || r.filled() == 1)
}

func (r row) holdsURL() bool { return r.count(looksLikeURL) > 0 }

// isAllWords reports whether r has several cells, and no URL or number, as most headers do.
func (r row) isAllWords() bool { return r.filled() > 1 && !r.holdsURL() && r.count(isNumber) == 0 }

// size is roughly the memory that r takes.
func (r row) size() int {
	size := 16 * len(r.cells)
	for _, cell := range r.cells {
		size += len(cell)
	}
	return size
}

func looksLikeURL(cell string) bool { return strings.HasPrefix(cell, "/") || weburl.IsWeb(cell) }

// meantAsURL matches a URL that lacks its start, such as shop.example/a. That is a fault to report, never a label.
var meantAsURL = regexp.MustCompile(`^\S*(/|\w\.\pL\pL)`)
