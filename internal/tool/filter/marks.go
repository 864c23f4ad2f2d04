package filter

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/robots/robots/internal/output/draft"
)

// An out-dir keeps its marks in a folder that Spark and pyarrow pass over. Polars passes over only empty files, so
// a mark says all in its name. One names the question. The others lie in a folder for each output, so that runs
// on different shards can share an out-dir. Notes of what a shard counted lie there too, until its run is finished.
// None of it is a stored format.
const (
	marksFolder    = "_robots"
	questionSuffix = ".question"
	doneSuffix     = ".done"
	totalsSuffix   = ".totals"
	rejectedSuffix = ".rejected"
)

// A mark vouches for an output. Each part is a key.
type mark struct {
	// source stands for the folder that the shard was read from.
	source string
	// state stands for the program, the archive and the catalogue, and for the size of the output.
	state         string
	input, output string
}

// keyOf gives a short name to plain values.
func keyOf(facts ...any) string {
	d := newDigest("")
	json.NewEncoder(d).Encode(facts)
	return d.file().SHA256[:32]
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func (m mark) pathIn(folder string) string {
	return filepath.Join(folder, strings.Join([]string{m.source, m.state, m.input, m.output}, "-")+doneSuffix)
}

// namesIn lists the files of a folder that have a suffix, without it.
func namesIn(folder, suffix string) (names []string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if name, found := strings.CutSuffix(entry.Name(), suffix); found {
			names = append(names, name)
		}
	}
	return names
}

func marksIn(folder string) (marks []mark) {
	for _, name := range namesIn(folder, doneSuffix) {
		if parts := strings.Split(name, "-"); len(parts) == 4 {
			marks = append(marks, mark{parts[0], parts[1], parts[2], parts[3]})
		}
	}
	return marks
}

// marksOf names the folder for the marks of a file in the out-dir.
func (o Outputs) marksOf(path string) string {
	name, _ := filepath.Rel(o.Folder, path)
	return filepath.Join(o.Folder, marksFolder, keyOf(filepath.ToSlash(name)))
}

// sourceOf is the same for all the names of a folder of inputs, and after it has moved with the out-dir.
func (o Outputs) sourceOf(folder string) string {
	way, err := filepath.Rel(placeOfFile(o.Folder), placeOfFile(folder))
	if err != nil {
		way = placeOfFile(folder) // on another drive
	}
	return keyOf(way)
}

func (f *folderJob) markOf(s *shard) mark {
	return mark{s.source, keyOf(f.version, s.output.Bytes), keyOf(s.input.SHA256), keyOf(s.output.SHA256)}
}

func (q Question) key() string {
	// The order of the crawlers changes no kept record, but it shows in annotations.
	if !q.Annotate {
		q.Agents = slices.Sorted(slices.Values(q.Agents))
	}
	q.Purposes = slices.Sorted(slices.Values(q.Purposes))
	return keyOf(q)
}

func saveTotals(path string, t subtotal) error {
	file, err := draft.Create(path)
	if err != nil {
		return err
	}
	defer file.Discard()
	if err := json.NewEncoder(file).Encode(t); err != nil {
		return err
	}
	return file.Finish()
}

func loadTotals(path string) (t subtotal, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return t, err
	}
	err = json.Unmarshal(text, &t)
	return t, err
}
