package rewrite

import (
	"context"
	"errors"
	"fmt"

	"github.com/robots/robots/internal/engine/prove"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/source"
)

// A Request is a file to format.
type Request struct {
	Source *source.Source
	// Crawlers, if it has a dialect, narrows the proof to the modern dialects and these crawlers.
	Crawlers crawlers.Selection
	// Minimize drops the rules that are proved to do nothing.
	Minimize bool
}

// A Result is the file tidied, with the same meaning for every crawler.
type Result struct {
	Text    string
	Changed bool
	// Incomplete reports that the work budget ran out: Text is proved, but some edits were not tried.
	Incomplete bool
}

// Run formats a file that is all there, and is a robots.txt.
func Run(ctx context.Context, r Request) (Result, error) {
	src := r.Source
	if err := src.Unread(); err != nil {
		return Result{}, err
	}
	if src.Response != nil && src.Response.Problem() != "" {
		return Result{}, fmt.Errorf("%s gives no file (%s)", src.Name, src.Response.Problem())
	}
	if err := Editable(src); err != nil {
		return Result{}, err
	}
	members, err := r.Crawlers.Or(crawlers.All).Resolve(crawlers.Open(src.Doc))
	if err != nil {
		return Result{}, err
	}
	options := Options{Minimize: r.Minimize}
	if len(r.Crawlers.Dialects) > 0 {
		options.ModernOnly, options.Also = true, members
	}
	text, err := Format(ctx, src.Doc, options)
	if err != nil && !errors.Is(err, prove.ErrUndecided) {
		return Result{}, err
	}
	return Result{Text: text, Changed: text != src.Doc.Text, Incomplete: err != nil}, nil
}

// Unfinished says what an Incomplete result means for the file of this name.
func Unfinished(name string) string {
	return name + " needs more proofs than the work budget allows: the edits found are proved, but there may be more"
}
