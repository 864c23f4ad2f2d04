package lint

import (
	"regexp"
	"strings"

	"github.com/robots/robots/internal/engine/syntax"
)

var suppression = regexp.MustCompile(`(?i)robots-lint:\s*disable(-file)?\s*[= ]\s*([a-z-]+(?:\s*,\s*[a-z-]+)*)`)

// suppressions holds the checks that comments switch off, each with its line, or
// with 0 for the whole file.
type suppressions map[silence]bool

type silence struct {
	check string
	line  int
}

func (s suppressions) has(check string, line int) bool { return s[silence{check, line}] }

// readSuppressions lets a comment speak for its own line or, if it stands alone,
// for the next one that is no comment.
func readSuppressions(doc *syntax.Document) suppressions {
	s := suppressions{}
	next := 0
	for n := len(doc.Lines); n > 0; n-- {
		if doc.Line(n).Field != syntax.Comment {
			next = n
		}
		_, comment, _ := strings.Cut(doc.Slice(doc.Content(n)), "#")
		if !strings.Contains(syntax.Fold(comment), "robots-lint:") {
			continue
		}
		m := suppression.FindStringSubmatch(comment)
		if m == nil || m[1] == "" && next == 0 {
			continue
		}
		line := next
		if m[1] != "" {
			line = 0
		}
		for name := range strings.SplitSeq(m[2], ",") {
			s[silence{syntax.Fold(strings.TrimSpace(name)), line}] = true
		}
	}
	return s
}
