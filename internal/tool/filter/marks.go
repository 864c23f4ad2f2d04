package filter

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/robots/robots/internal/output/draft"
	"github.com/robots/robots/internal/output/field"
	"github.com/robots/robots/internal/output/words"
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
	return mark{s.source, keyOf(f.state, s.output.Bytes), keyOf(s.input.SHA256), keyOf(s.output.SHA256)}
}

func (q Question) key() string {
	// The order of the crawlers changes no kept record, but it shows in annotations.
	if !q.Annotate {
		q.Agents = slices.Sorted(slices.Values(q.Agents))
	}
	q.Purposes = slices.Sorted(slices.Values(q.Purposes))
	return keyOf(q)
}

func (f *folderJob) checkQuestion() error {
	for _, key := range namesIn(f.marks, questionSuffix) {
		if key != f.question().key() {
			return field.Errorf("%s was made for another question (other crawlers, purposes, time, fields or options), "+
				"and the two would be mixed: give another %v, or remove it", f.Outputs.Folder, field.Name("out_dir"))
		}
	}
	return nil
}

// checkFiles refuses an out-dir with a file that this run would destroy, or that a reader would wrongly take for
// a filtered shard. What other runs have written from other inputs, by the same archive, is welcome.
func (f *folderJob) checkFiles() error {
	isOutput := map[string]bool{}
	for _, s := range f.shards {
		isOutput[s.to] = true
	}
	var stale []string
	found := &listing{request: f.Request, own: f.own, entersOutDirs: true}
	found.walk(f.Outputs.Folder, "", "", nil)
	for _, file := range found.shards {
		info, err := os.Stat(file.from)
		if err != nil {
			continue
		}
		marks := marksIn(f.Outputs.marksOf(file.from))
		isWelcome := func(m mark) bool { return m.state == keyOf(f.state, info.Size()) && !f.isReadWhole[m.source] }
		if !isOutput[file.from] && !slices.ContainsFunc(marks, isWelcome) {
			stale = append(stale, file.from)
		}
	}
	for _, s := range f.shards {
		if s.err == nil && exists(s.to) && marksIn(s.marks) == nil {
			return field.Errorf("%s would be overwritten, and no earlier run of filter made it: give another %v",
				s.to, field.Name("out_dir"))
		}
	}
	if stale == nil {
		return nil
	}
	return field.Errorf("nothing was written, since %s would pass for filtered, and may hold what a site refuses. "+
		"No shard of this run goes there: remove what is stale, name its shard among the inputs, or give another %v",
		words.List(stale, 3), field.Name("out_dir"))
}

// claim comes before an output gets its name, so that no other run finds one without a mark.
// It writes before it looks, so that of two runs that clash, at least one sees the other.
func (f *folderJob) claim(s *shard) error {
	question, own := filepath.Join(f.marks, f.question().key()+questionSuffix), f.markOf(s)
	isFirst := !exists(question)
	if err := os.WriteFile(question, nil, 0o666); err != nil {
		return err
	}
	if err := f.checkQuestion(); err != nil {
		if isFirst {
			os.Remove(question)
		}
		return err
	}
	if err := os.WriteFile(own.pathIn(s.marks), nil, 0o666); err != nil {
		return err
	}
	if slices.ContainsFunc(marksIn(s.marks), func(m mark) bool { return m.source != own.source && m.input != own.input }) {
		os.Remove(own.pathIn(s.marks))
		return field.Errorf("it would replace %s, which came from another folder: remove that, or give another %v",
			s.to, field.Name("out_dir"))
	}
	return nil
}

// tidy leaves the marks that hold, and the notes too while there is a shard to come back for.
func (f *folderJob) tidy() {
	unfinished := slices.ContainsFunc(f.shards, func(s *shard) bool { return s.err != nil })
	folders := map[string]bool{f.Outputs.Folder: true}
	for _, s := range f.shards {
		for _, name := range namesIn(s.marks, "") {
			path := filepath.Join(s.marks, name)
			isWanted := strings.HasSuffix(name, doneSuffix)
			if s.err == nil {
				isWanted = path == f.markOf(s).pathIn(s.marks) || unfinished && strings.HasPrefix(path, s.notes)
			}
			if !isWanted {
				os.Remove(path)
			}
		}
		os.Remove(s.marks) // if it is empty
		folders[filepath.Dir(s.to)] = true
	}
	// The drafts of a killed run can go at once, unless there are marks of other runs, whose drafts they may be.
	if len(namesIn(f.marks, "")) <= len(f.shards)+len(namesIn(f.marks, questionSuffix)) {
		for folder := range folders {
			draft.Sweep(folder)
		}
	}
}

// removeIfUnused takes away the folders that a run has made for nothing. One that holds anything stays.
func (f *folderJob) removeIfUnused() {
	if os.Remove(f.marks) != nil {
		return
	}
	for _, s := range f.shards {
		folder := filepath.Dir(s.to)
		for isWithin(folder, f.Outputs.Folder) && os.Remove(folder) == nil {
			folder = filepath.Dir(folder)
		}
	}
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
