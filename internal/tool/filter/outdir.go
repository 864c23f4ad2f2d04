package filter

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/robots/robots/internal/output/draft"
	"github.com/robots/robots/internal/output/field"
	"github.com/robots/robots/internal/output/words"
)

func (f *folderJob) checkQuestion() error {
	for _, key := range namesIn(f.marks, questionSuffix) {
		if key != f.question().key() {
			return field.Errorf("%s was made for another question (other crawlers, purposes, time, fields or "+
				"options), and the two would be mixed: give another %v, or remove it",
				f.Outputs.Folder, field.Name("out_dir"))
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
		isWelcome := func(m mark) bool { return m.state == keyOf(f.version, info.Size()) && !f.isReadWhole[m.source] }
		if !isOutput[file.from] && !slices.ContainsFunc(marks, isWelcome) {
			stale = append(stale, file.from)
		}
	}
	for _, s := range f.shards {
		if s.err == nil && exists(s.to) && marksIn(s.marks) == nil {
			return field.Errorf("%s would be overwritten, and no earlier run into this folder made it: give another %v",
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
	isRival := func(m mark) bool { return m.source != own.source && m.input != own.input }
	if slices.ContainsFunc(marksIn(s.marks), isRival) {
		os.Remove(own.pathIn(s.marks))
		return field.Errorf("it would replace %s, which came from another folder: "+
			"filter the folder that holds both, or give each its own %v",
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
