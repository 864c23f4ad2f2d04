package urllist

import (
	"fmt"
	"strings"

	"github.com/robots/robots/internal/output/words"
)

// A tally counts rows, and remembers the first few.
type tally struct {
	n     int
	first []string
}

func (t *tally) add(line int, label string) {
	const remembered = 3
	t.n++
	if t.n > remembered {
		return
	}
	if label != "" {
		label = fmt.Sprintf(" %q", words.Shorten(label, 40))
	}
	t.first = append(t.first, fmt.Sprintf("line %d%s", line, label))
}

func (t tally) String() string {
	if more := t.n - len(t.first); more > 0 {
		return strings.Join(t.first, ", ") + " and " + words.Number(more) + " more"
	}
	return words.List(t.first, len(t.first))
}
