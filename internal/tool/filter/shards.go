package filter

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/robots/robots/internal/output/draft"
	"github.com/robots/robots/internal/output/field"
	"github.com/robots/robots/internal/read/dataset"
	"github.com/robots/robots/internal/verdict/source"
)

// A shard is an input that gets an output of its own.
type shard struct {
	// name is its path below the folder that was given, with slashes. from and to are paths to open.
	name, from, to string
	// source is as in a mark, and marks is the folder of those of its output.
	source, marks string

	// The rest is set as it is filtered. An input's digest may be known though err is set.
	input, output File
	// notes starts the names of its totals and its rejections.
	notes   string
	skipped bool
	err     error
}

// A listing has the shards of a request, in the order of their names within each folder.
type listing struct {
	request    Request
	shards     []*shard
	passedOver []string
	// isReadWhole has the sources that were given as folders, so that no other run has shards of them.
	isReadWhole map[string]bool
	// own are files of the run itself, which may lie among the shards.
	own []fs.FileInfo
	// entersOutDirs also lists what lies in the out-dirs of other runs.
	entersOutDirs bool
}

func (r Request) list() (*listing, error) {
	l := &listing{request: r, passedOver: []string{}, own: []fs.FileInfo{r.Outputs.Stdout.File, r.Outputs.Stderr.File}}
	l.isReadWhole = map[string]bool{}
	for _, name := range []string{r.Outputs.Folder, r.Archive, r.Index} {
		info, _ := os.Stat(name)
		l.own = append(l.own, info)
	}
	for _, input := range r.Inputs {
		info, err := os.Stat(input)
		switch {
		case input == source.Stdin || err == nil && !info.IsDir() && !info.Mode().IsRegular():
			return nil, field.Errorf("%v needs a folder or files to read, not a stream", field.Name("out_dir"))
		case err != nil:
			return nil, err
		case info.IsDir():
			l.isReadWhole[r.Outputs.sourceOf(input)] = true
			l.walk(input, "", r.Outputs.sourceOf(input), []fs.FileInfo{info})
		default:
			l.add(filepath.Base(input), input, r.Outputs.sourceOf(filepath.Dir(input)), nil)
		}
	}
	if err := l.checkPlaces(); err != nil {
		return nil, err
	}
	if l.shards == nil {
		return nil, fmt.Errorf("there are no shards in %s", strings.Join(r.Inputs, ", "))
	}
	return l, nil
}

// walk follows links, since a download cache is made of them. above has the folder itself, and those that hold it.
func (l *listing) walk(folder, name, source string, above []fs.FileInfo) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		l.add(name, folder, source, err)
	}
	for _, entry := range entries {
		from, name := filepath.Join(folder, entry.Name()), path.Join(name, entry.Name())
		info, err := os.Stat(from)
		isSame := func(other fs.FileInfo) bool { return os.SameFile(info, other) }
		isOutDir := err == nil && info.IsDir() && exists(filepath.Join(from, marksFolder))
		switch {
		case slices.ContainsFunc(l.own, isSame), l.isOwnByName(from):
		case dataset.IsHidden(entry.Name()):
			l.passedOver = append(l.passedOver, from)
		case err != nil:
			l.add(name, from, source, err)
		case info.IsDir() && !slices.ContainsFunc(above, isSame) && (!isOutDir || l.entersOutDirs):
			l.walk(from, name, source, append(above, info))
		case info.Mode().IsRegular() && !dataset.IsCompanion(entry.Name()):
			l.add(name, from, source, nil)
		default:
			l.passedOver = append(l.passedOver, from)
		}
	}
}

// isOwnByName is for files that come and go, and so would make one run's listing differ from the next.
func (l *listing) isOwnByName(name string) bool {
	o, stored := l.request.Outputs, draft.Target(l.request.Archive)
	own := []string{o.Summary, o.Rejected, o.Missing, stored + "-wal", stored + "-shm", stored + "-journal"}
	return slices.ContainsFunc(own, func(other string) bool {
		return filepath.Base(name) == filepath.Base(other) && placeOfFile(name) == placeOfFile(other)
	})
}

func (l *listing) add(name, from, source string, err error) {
	o := l.request.Outputs
	to := filepath.Join(o.Folder, filepath.FromSlash(outputName(name, l.request.Annotate)))
	l.shards = append(l.shards, &shard{name: name, from: from, to: to, source: source, marks: o.marksOf(to), err: err})
}

// outputName is the shard's own, unless that would misname the output's format or its compression.
func outputName(name string, annotate bool) string {
	packing := path.Ext(name)
	plain := strings.TrimSuffix(name, packing)
	switch strings.ToLower(packing) {
	case ".gz", ".zst", ".zstd", ".xz":
	case ".bz2", ".zip":
		packing = ".gz"
	default:
		plain, packing = name, ""
	}
	format := path.Ext(plain)
	if annotate && !slices.Contains([]string{".parquet", ".jsonl", ".ndjson", ".json"}, strings.ToLower(format)) {
		plain = strings.TrimSuffix(plain, format) + ".jsonl"
	}
	return plain + packing
}

// checkPlaces refuses a run that would write over an input, write one file twice, or read its own output next time.
func (l *listing) checkPlaces() error {
	o := l.request.Outputs
	out := placeOfFile(o.Folder)
	sides := []struct {
		flag field.Name
		name string
	}{{"summary", o.Summary}, {"rejected", o.Rejected}, {"missing", o.Missing}}
	taken := map[string]string{placeOfFile(l.request.Archive): "the archive"}
	if l.request.Index != "" {
		taken[placeOfFile(l.request.Index)] = "the index"
	}
	for _, input := range l.request.Inputs {
		in := placeOfFile(input)
		if isWithin(in, out) {
			return field.Errorf("%v %s holds %s, which is being read: name another folder",
				field.Name("out_dir"), o.Folder, input)
		}
		for _, side := range sides {
			place, last := placeOfFile(side.name), filepath.Base(side.name)
			if side.name == "" || o.streamOf(side.name) != nil {
				continue
			}
			taken[place] = side.name
			passesForShard := !dataset.IsHidden(last) && !dataset.IsCompanion(last)
			if passesForShard && isWithin(place, in) && !isWithin(place, out) {
				return field.Errorf("%v %s would lie among the shards of %s, and could replace one: "+
					"put it elsewhere, or start its name with _", side.flag, side.name, input)
			}
		}
	}
	for _, s := range l.shards {
		taken[placeOfFile(s.from)] = "the input " + s.from
	}
	for _, s := range l.shards {
		place := placeOfFile(s.to)
		if other, isTaken := taken[place]; isTaken {
			return fmt.Errorf("%s cannot go to %s, which is also %s: filter it apart", s.from, s.to, other)
		}
		taken[place] = "the output of " + s.from
	}
	return nil
}

// placeOfFile gives one spelling for all the names of a file, which need not exist.
func placeOfFile(name string) string {
	name, _ = filepath.Abs(name)
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return resolved
	}
	if folder := filepath.Dir(name); folder != name {
		return filepath.Join(placeOfFile(folder), filepath.Base(name))
	}
	return name
}

func isWithin(place, folder string) bool {
	below, err := filepath.Rel(folder, place)
	return err == nil && filepath.IsLocal(below)
}
