// Package lint finds the mistakes in a robots.txt, in its text and in its meaning,
// and makes the fixes that are proved to change nothing for any crawler.
//
// It gives what the command robots lint gives. Its functions are safe for concurrent use.
package lint

import (
	"context"

	"github.com/robots/robots/internal/tool/lint"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/source"
)

// Options choose what is checked. The zero value is errors and warnings, for every crawler.
type Options struct {
	// Agents has the crawlers in question: names such as Googlebot, or classes such as search.
	Agents []string
	// Hints adds the findings that do no harm.
	Hints bool
	// Disable has the names of checks to leave out.
	Disable []string
}

// A Finding is one mistake. The words of Message and Remedy may change between releases.
type Finding struct {
	// Check is the permanent name of this kind of mistake, such as "blocks-everything".
	Check string
	// Severity is "error", "warning" or "hint".
	Severity string
	// Line and Column count from 1, Column in characters. Both are 0 for the file as a whole.
	Line, Column int
	// MoreLines has the other lines with the same mistake.
	MoreLines []int
	// Message says what will happen, and Remedy what to do. Both may quote the file, so escape them for a page.
	Message, Remedy string
	// URL, if set, is a path that shows the mistake.
	URL string
}

// A Result is what is wrong with a file.
type Result struct {
	// Findings has the worst first.
	Findings []Finding
	// Summary is one sentence for the site's owner.
	Summary string
	// Incomplete reports that the rules were too tangled for some check. A finding says which.
	Incomplete bool
}

// Check lints the text of a robots.txt. It fails only if the options are faulty, or ctx ends.
func Check(ctx context.Context, text []byte, o Options) (Result, error) {
	found, err := run(ctx, text, o, "")
	if err != nil {
		return Result{}, err
	}
	report := found.Report()
	result := Result{Summary: report.Conclusion().Summary, Incomplete: found.Incomplete}
	for _, f := range report.WorstFirst() {
		result.Findings = append(result.Findings, Finding{
			Check: f.Check, Severity: string(f.Severity), Line: f.Line, Column: f.Column, MoreLines: f.MoreLines,
			Message: f.Message, Remedy: f.Remedy, URL: f.URL,
		})
	}
	return result, nil
}

// Fix returns the text with the fixes that are proved to change no verdict. Check tells what is left.
// It refuses a text that is no robots.txt, or is longer than crawlers read.
func Fix(ctx context.Context, text []byte, o Options) ([]byte, error) {
	fixed, err := run(ctx, text, o, lint.Safe)
	if err != nil {
		return nil, err
	}
	return []byte(fixed.Source.Doc.Text), nil
}

func run(ctx context.Context, text []byte, o Options, fix string) (lint.Result, error) {
	result, err := lint.Run(ctx, lint.Request{
		Source:  source.New("robots.txt", text),
		Options: lint.Options{Crawlers: crawlers.Selection{Names: o.Agents}, Hints: o.Hints, Disable: o.Disable},
		Fix:     fix,
	})
	if err != nil {
		return result, err
	}
	return result, ctx.Err()
}
