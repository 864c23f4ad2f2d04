package rewrite

import (
	"fmt"

	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/verdict/source"
)

// errTooLarge is for a document that holds only the start of its file.
var errTooLarge = fmt.Errorf("over the limit of %d KiB", syntax.MaxSize>>10)

// Editable returns an error that says why src must be left as it is, or nil.
func Editable(src *source.Source) error {
	name := src.Name
	if name == source.Stdin {
		name = "standard input"
	}
	switch foreign := src.Doc.Foreign(); {
	case foreign == syntax.UTF16:
		return fmt.Errorf("%s is %s, in which crawlers find no rules: save it as UTF-8", name, foreign)
	case foreign != "":
		return fmt.Errorf("%s is %s, not a robots.txt", name, foreign)
	case src.Doc.Truncated:
		return fmt.Errorf("%s is %w, so an edit could change where crawlers stop reading", name, errTooLarge)
	}
	return nil
}
