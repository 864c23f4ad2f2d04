package crawlers

import (
	"slices"
	"strings"
	"sync"

	"github.com/robots/robots/internal/engine/catalogue"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/syntax"
)

// Skeleton returns the letters and digits of a key or a name, in lower case.
func Skeleton(s string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9' {
			return r | 0x20
		}
		return -1
	}, s)
}

type spelling struct {
	*catalogue.Entry
	skeleton string
}

var spellings = sync.OnceValue(func() (all []spelling) {
	for _, e := range catalogue.InUse().All() {
		all = append(all, spelling{e, Skeleton(e.Name)})
	}
	return all
})

// Respelt returns the crawler whose name this is a slip for, or nil.
func Respelt(name string) (near *catalogue.Entry) {
	if catalogue.InUse().Lookup(dialect.RFC9309.Token(name)) != nil {
		return nil
	}
	written := Skeleton(name)
	for _, c := range spellings() {
		switch {
		case slices.ContainsFunc(c.Namesakes, func(other string) bool { return syntax.EqualFold(other, name) }):
			return nil
		case written == c.skeleton:
			return c.Entry
		case near == nil && isSlipFor(written, c.skeleton):
			near = c.Entry
		}
	}
	return near
}

// isSlipFor is wary of short names, where one letter makes another crawler:
// Pingbot is not bingbot, nor Yetibot Yeti.
func isSlipFor(written, name string) bool {
	const shortest, middling, long = 5, 7, 9
	if len(name) < shortest || written == "" || written[0] != name[0] || !WithinEdits(written, name, 1) {
		return false
	}
	swapped := slices.Equal(slices.Sorted(slices.Values([]byte(written))), slices.Sorted(slices.Values([]byte(name))))
	doubled := slices.Equal(slices.Compact([]byte(written)), slices.Compact([]byte(name))) && len(written) > len(name)
	dropped := len(name) >= middling && len(written) < len(name)
	return len(name) >= long || swapped || doubled || dropped
}

// WithinEdits reports whether so many edits turn a into b: a letter
// added, dropped, changed, or swapped with the next.
func WithinEdits(a, b string, edits int) bool {
	if len(a) > len(b)+edits || len(b) > len(a)+edits {
		return false
	}
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if a == "" || b == "" || edits == 0 {
		return len(a)+len(b) <= edits
	}
	swapped := len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0]
	return WithinEdits(a[1:], b, edits-1) || WithinEdits(a, b[1:], edits-1) || WithinEdits(a[1:], b[1:], edits-1) ||
		swapped && WithinEdits(a[2:], b[2:], edits-1)
}
