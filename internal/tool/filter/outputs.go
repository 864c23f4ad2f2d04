package filter

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/robots/robots/internal/output/draft"
	"github.com/robots/robots/internal/output/field"
	"github.com/robots/robots/internal/output/render"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/verdict/source"
)

// Outputs name the files to write. An empty name leaves one out, and "-" is standard output.
type Outputs struct {
	// Kept gets the records that pass. Without a Folder, an empty name is standard output too.
	Kept string
	// Folder takes the place of Kept, and gets a file for each input.
	Folder string
	// Rejected gets a Rejection for each other record, and Missing a line for each origin that the archive lacks.
	Rejected, Missing string
	// Summary gets the Result, as JSON.
	Summary string
	// Report keeps standard output free, for the caller to print the Result with its manifest.
	Report         bool
	Stdout, Stderr Stream
}

// A Stream is standard output or standard error.
type Stream struct {
	*render.Printer
	// File is nil unless the shell has sent the stream to a file, which an output may then name as well.
	File fs.FileInfo
}

// streamOf returns the printer that a name stands for, or nil if it names a file of its own.
func (o Outputs) streamOf(name string) *render.Printer {
	target, _ := os.Stat(name)
	switch {
	case name == source.Stdin || os.SameFile(target, o.Stdout.File):
		return o.Stdout.Printer
	case os.SameFile(target, o.Stderr.File):
		return o.Stderr.Printer
	}
	return nil
}

// HasFiles reports whether anything goes to a file of its own.
func (o Outputs) HasFiles() bool {
	isFile := func(name string) bool { return name != "" && o.streamOf(name) == nil }
	return slices.ContainsFunc([]string{o.Kept, o.Folder, o.Rejected, o.Missing, o.Summary}, isFile)
}

// KeptOnTerminal reports whether the kept records are shown on one.
func (o Outputs) KeptOnTerminal() bool {
	return o.Folder == "" && cmp.Or(o.Kept, source.Stdin) == source.Stdin && o.Stdout.Terminal()
}

// openOutputs are Outputs that are being written. The files appear together, once all are whole.
type openOutputs struct {
	Outputs
	kept, rejected, missing *output
	summary                 io.Writer

	// digested has a digest taken of each output but the summary.
	digested bool
	digests  []*digest

	drafts []*draft.File
	names  []string
	// onStdout is the output that has taken standard output.
	onStdout field.Name
}

func (o *openOutputs) open() (err error) {
	kept := o.Kept
	if o.Folder == "" {
		kept = cmp.Or(kept, source.Stdin)
	}
	if o.Report {
		o.onStdout = "format"
	}
	if o.kept, err = o.createCompressed("output", kept); err != nil {
		return err
	}
	if o.rejected, err = o.createCompressed("rejected", o.Rejected); err != nil {
		return err
	}
	if o.missing, err = o.createCompressed("missing", o.Missing); err != nil {
		return err
	}
	o.summary, err = o.create("summary", o.Summary)
	return err
}

func (o *openOutputs) createCompressed(which field.Name, name string) (*output, error) {
	w, err := o.create(which, name)
	if w == nil {
		return nil, err
	}
	if o.digested && name != os.DevNull {
		d := newDigest(name)
		o.digests, w = append(o.digests, d), io.MultiWriter(w, d)
	}
	return newOutput(name, w)
}

func (o *openOutputs) files() []File {
	files := []File{}
	for _, d := range o.digests {
		files = append(files, d.file())
	}
	return files
}

// create returns nil for an empty name.
func (o *openOutputs) create(which field.Name, name string) (io.Writer, error) {
	if name == "" {
		return nil, nil
	}
	stream := o.streamOf(name)
	if stream == o.Stdout.Printer {
		if o.onStdout != "" {
			return nil, field.Errorf("%v and %v would both go to standard output: name a file with %v",
				o.onStdout, which, which)
		}
		o.onStdout = which
	}
	if stream != nil {
		return stream.Records(), nil
	}
	file, err := draft.Create(name)
	if err != nil {
		return nil, err
	}
	o.drafts = append(o.drafts, file)
	o.names = append(o.names, name)
	return file, nil
}

// commit writes the summary, and gives the files their names.
func (o *openOutputs) commit(result Result) error {
	if o.summary != nil {
		p := render.NewPrinter(o.summary)
		if err := errors.Join(render.WriteAll(p, render.JSON, []Result{result}), p.Flush()); err != nil {
			return err
		}
	}
	if err := o.Stdout.Flush(); err != nil {
		return err
	}
	return o.finishFiles()
}

// finishFiles names that of the kept records last, so that whoever waits for it finds the others.
func (o *openOutputs) finishFiles() error {
	for _, file := range slices.Backward(o.drafts) {
		if err := file.Finish(); err != nil {
			return err
		}
	}
	return nil
}

// discard removes the files that were not committed.
func (o *openOutputs) discard() {
	for _, file := range o.drafts {
		file.Discard()
	}
}

// explain adds to an error which files were not written.
func (o *openOutputs) explain(err error) error {
	if o.names == nil {
		return err
	}
	return field.Errorf("%w (so nothing went to %s)", err, words.List(o.names, len(o.names)))
}
