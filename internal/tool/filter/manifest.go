package filter

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"io"
	"os"
	"slices"
	"time"

	"github.com/robots/robots/internal/crawl/archive"
	"github.com/robots/robots/internal/engine/catalogue"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/verdict/index"
)

// An Invocation is how a run was asked for.
type Invocation struct {
	Version string `json:"version"`
	// Command has the arguments that repeat the run, and Options every option, whether or not it was given.
	Command []string       `json:"command"`
	Options map[string]any `json:"options"`
}

// A Manifest has what is needed to repeat a run, and to tell that it gave the same bytes. It holds no clock time.
type Manifest struct {
	Invocation
	Question  Question       `json:"question"`
	Archive   ArchiveState   `json:"archive"`
	Catalogue CatalogueState `json:"catalogue"`
	Inputs    []File         `json:"inputs"`
	Outputs   []File         `json:"outputs"`
	// PassedOver are the files in a folder of inputs that are no shards.
	PassedOver  []string `json:"passed_over"`
	NotLookedAt []string `json:"not_looked_at"`
}

// A Question is all in a Request that decides what is kept, and how it is written.
type Question struct {
	// Agents are as they were given, and Crawlers are whom they stand for.
	Agents   []string          `json:"agents"`
	Crawlers []string          `json:"crawlers,omitempty"`
	Dialects []dialect.Dialect `json:"dialects"`
	Purposes []dialect.Purpose `json:"purposes"`
	// At is nil for the archive's latest answers, or if there is a TimeField.
	At          *time.Time `json:"at"`
	Exact       bool       `json:"exact"`
	KeepUnknown bool       `json:"keep_unknown"`
	Annotate    bool       `json:"annotate"`
	URLField    string     `json:"url_field"`
	TimeField   string     `json:"time_field"`
	IDField     string     `json:"id_field"`
}

// ArchiveState says which answers were asked.
type ArchiveState struct {
	Path string `json:"path"`
	archive.Content
	// Changed is set if it got other content during the run, which then cannot be repeated.
	Changed bool `json:"changed_during_run"`
}

// CatalogueState says what was known of crawlers.
type CatalogueState struct {
	SHA256   string `json:"sha256"`
	Crawlers int    `json:"crawlers"`
}

// A File is an input or an output, as it is stored. The path of a standard stream is "-".
type File struct {
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
	Bytes  int64  `json:"bytes"`
}

var notLookedAt = []string{
	"A page's own meta tags, and its X-Robots-Tag and Content-Usage headers",
	"Reservations in other files, such as tdmrep.json and ai.txt",
	"Terms of use, licences, paywalls and requests sent by other means",
	"The content of a record: a copy of a refused page under another URL is judged by that URL",
	"What a site said before, between or after the fetches that the archive holds",
}

func (r Request) question() Question {
	q := Question{
		Agents: r.Crawlers.Names, Dialects: append([]dialect.Dialect{}, r.Crawlers.Dialects...),
		Purposes: append([]dialect.Purpose{}, r.Purposes...), Exact: r.Exact, KeepUnknown: r.KeepUnknown,
		Annotate: r.Annotate, URLField: r.Fields.URL, TimeField: r.Fields.Time,
	}
	if !r.At.IsZero() {
		q.At = new(r.At.UTC())
	}
	if r.Annotate {
		q.IDField = r.Fields.ID
	}
	return q
}

func catalogueState() CatalogueState {
	return CatalogueState{SHA256: index.CatalogueDigest(), Crawlers: len(catalogue.InUse().All())}
}

func (r Request) wantsManifest() bool { return r.Outputs.Summary != "" || r.Outputs.Report }

// manifest takes nil unless the inputs were shards.
func (j *job) manifest(shards *Shards) *Manifest {
	m := &Manifest{
		Invocation: j.Invocation, Question: j.question(), Catalogue: catalogueState(),
		Archive: ArchiveState{j.state.Path, j.archiveContent(), j.state.Changed},
		Inputs:  j.inputs, Outputs: append(j.shardOutputs, j.out.files()...),
		NotLookedAt: slices.Clone(notLookedAt), PassedOver: []string{},
	}
	m.Question.Crawlers = j.labels
	if shards != nil {
		m.PassedOver = shards.PassedOver
	}
	if len(j.Purposes) == 0 {
		m.NotLookedAt = append(m.NotLookedAt, "What robots.txt says of a page's use, since no purpose was given")
	}
	return m
}

// A digest is written the bytes of a file.
type digest struct {
	path string
	hash hash.Hash
	size int64
}

func newDigest(path string) *digest { return &digest{path: path, hash: sha256.New()} }

func (d *digest) Write(p []byte) (int, error) {
	d.size += int64(len(p))
	return d.hash.Write(p)
}

func (d *digest) file() File { return File{d.path, hex.EncodeToString(d.hash.Sum(nil)), d.size} }

// readFrom takes all of r, unless the run is stopped first.
func (d *digest) readFrom(ctx context.Context, r io.Reader) error {
	for ctx.Err() == nil {
		if _, err := io.CopyN(d, r, 16<<20); err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
	}
	return ctx.Err()
}

func describeFile(ctx context.Context, path string) (File, error) {
	file, err := os.Open(path)
	if err != nil {
		return File{}, err
	}
	defer file.Close()
	d := newDigest(path)
	err = d.readFrom(ctx, file)
	return d.file(), err
}
