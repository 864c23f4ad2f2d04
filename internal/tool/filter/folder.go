package filter

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/robots/robots/internal/output/field"
	"github.com/robots/robots/internal/output/words"
)

// A folderJob filters each shard with a job of its own. The embedded job sums them, and has the other outputs.
type folderJob struct {
	*job
	*listing
	// marks is the folder of those.
	marks string
	// version is a digest of all that an output depends on, apart from the question and its input.
	version string
	// judged is set once any record of any shard has been judged.
	judged atomic.Bool
}

// errHeldBack is for a shard of which nothing could be judged. It is written only if that is not true of them all.
var errHeldBack = errors.New("nothing could be judged")

func (j *job) filterFolder(ctx context.Context) (Result, error) {
	found, err := j.list()
	if err != nil {
		return Result{}, err
	}
	f := &folderJob{
		job: j, listing: found, marks: filepath.Join(j.Outputs.Folder, marksFolder),
		version: keyOf(j.Invocation.Version, j.archiveContent(), catalogueState()),
	}
	if err := cmp.Or(f.checkQuestion(), f.checkFiles()); err != nil {
		return Result{}, err
	}
	var lock sync.Mutex
	j.Fault, j.Warn, j.Progress = locked(&lock, j.Fault), locked(&lock, j.Warn), locked(&lock, j.Progress)
	isNew := !exists(j.Outputs.Folder)
	result, err := f.run(ctx)
	if err == nil || ctx.Err() == nil && !f.judged.Load() {
		f.tidy()
	}
	if err != nil && isNew {
		f.removeIfUnused()
	}
	return result, err
}

func locked[T any](lock *sync.Mutex, call func(T)) func(T) {
	return func(value T) {
		lock.Lock()
		defer lock.Unlock()
		call(value)
	}
}

func (f *folderJob) run(ctx context.Context) (Result, error) {
	defer f.out.discard()
	if err := cmp.Or(os.MkdirAll(f.marks, 0o777), f.out.open()); err != nil {
		return Result{}, err
	}
	f.filterEach(ctx, f.Request, nil)
	if f.judged.Load() {
		// Their faults have been told.
		quiet := f.Request
		quiet.Fault, quiet.Warn, quiet.Progress = func(error) {}, func(string) {}, func(int) {}
		f.filterEach(ctx, quiet, errHeldBack)
	}
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	result, err := f.sum()
	if err != nil {
		return Result{}, err
	}
	if !f.judged.Load() {
		unread := errors.New("no record could be read, so none was written")
		return Result{}, cmp.Or(result.nothingJudged(f.Request), unread)
	}
	return f.commit(ctx, result)
}

func (f *folderJob) atOnce() int { return min(len(f.shards), runtime.GOMAXPROCS(0)) }

// filterEach takes the shards whose error so far is the one given, side by side.
func (f *folderJob) filterEach(ctx context.Context, r Request, soFar error) {
	var group errgroup.Group
	group.SetLimit(f.atOnce())
	for _, s := range f.shards {
		if s.err == soFar && ctx.Err() == nil {
			group.Go(func() error {
				s.err = f.filterShard(ctx, r, s)
				return nil
			})
		}
	}
	group.Wait()
}

func (f *folderJob) filterShard(ctx context.Context, r Request, s *shard) (err error) {
	if s.input, err = describeFile(ctx, s.from); err != nil {
		return err
	}
	s.notes = filepath.Join(s.marks, keyOf(f.version, f.question(), s.name, s.input.SHA256, f.Fields.Weight))
	s.output, err = describeFile(ctx, s.to)
	own := f.markOf(s)
	for _, m := range marksIn(s.marks) {
		if errors.Is(err, fs.ErrNotExist) {
			os.Remove(m.pathIn(s.marks)) // whoever removed the output has freed its name
		}
		m.source = own.source
		s.skipped = s.skipped || m == own
	}
	r.Outputs = Outputs{Kept: s.to, Rejected: f.rejectionsOf(s), Stdout: r.Outputs.Stdout}
	if s.skipped {
		f.judged.Store(true)
		if f.hasNotes(s) {
			return f.claim(s)
		}
		r.Outputs.Kept = os.DevNull // it is only counted
	}
	return f.write(ctx, r, s)
}

// rejectionsOf names the shard's part of the rejections, which is compressed as the whole is.
func (f *folderJob) rejectionsOf(s *shard) string {
	switch {
	case f.out.rejected == nil:
		return ""
	case f.out.rejected.compress == nil:
		return s.notes + rejectedSuffix
	}
	return s.notes + rejectedSuffix + filepath.Ext(f.Outputs.Rejected)
}

func (f *folderJob) hasNotes(s *shard) bool {
	saved, err := loadTotals(s.notes + totalsSuffix)
	if err != nil || f.out.rejected != nil && !exists(f.rejectionsOf(s)) {
		return false
	}
	if n := saved.Tally[unreadableRecords].Records; n > 0 {
		f.Fault(fmt.Errorf("%s has %s that could not be read", s.name, words.Count(n, "record")))
	}
	return true
}

// write makes the shard's output and its notes.
func (f *folderJob) write(ctx context.Context, r Request, s *shard) error {
	if err := cmp.Or(os.MkdirAll(s.marks, 0o777), os.MkdirAll(filepath.Dir(s.to), 0o777)); err != nil {
		return err
	}
	j := r.newJob(f.rulebook)
	j.sideBySide, j.out.digested, j.totals.isShard = f.atOnce(), true, true
	defer j.out.discard()
	if err := j.out.open(); err != nil {
		return err
	}
	file, err := os.Open(s.from)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := j.read(ctx, s.name, file); err != nil {
		return err
	}
	if err := j.finish(); err != nil {
		return err
	}
	if err := saveTotals(s.notes+totalsSuffix, j.totals.subtotal()); err != nil {
		return err
	}
	if j.totals.tally.judged() > 0 {
		f.judged.Store(true)
	} else if !f.judged.Load() {
		return errHeldBack
	}
	if !s.skipped {
		s.output = j.out.files()[0]
	}
	if err := f.claim(s); err != nil {
		return err
	}
	return j.out.finishFiles()
}

// sum adds up the shards in their order, so that the result does not depend on which was done first, or when.
func (f *folderJob) sum() (Result, error) {
	shards := &Shards{Failed: []Failure{}, PassedOver: f.passedOver}
	for _, s := range f.shards {
		if s.input.SHA256 != "" {
			f.inputs = append(f.inputs, s.input)
		}
		if s.err != nil && s.err != errHeldBack {
			cause := s.err
			if exists(s.to) {
				cause = field.Errorf("%w (%s is from another run, and may hold what a site refuses)", cause, s.to)
			}
			f.Fault(field.Errorf("%s was not filtered: %w", s.from, cause))
			shards.Failed = append(shards.Failed, Failure{s.from, cause.Error()})
			continue
		}
		if err := f.addShard(s); err != nil {
			return Result{}, err
		}
		f.shardOutputs = append(f.shardOutputs, s.output)
		shards.Done++
		if s.skipped {
			shards.Skipped++
		}
	}
	result := f.result()
	result.Shards = shards
	return result, f.out.missing.finish()
}

func (f *folderJob) addShard(s *shard) error {
	saved, err := loadTotals(s.notes + totalsSuffix)
	if err != nil {
		return err
	}
	err = f.out.missing.write(f.out.missing.pack(f.totals.add(saved)))
	if err != nil || f.out.rejected == nil || s.err != nil {
		return err
	}
	part, err := os.Open(f.rejectionsOf(s))
	if err != nil {
		return err
	}
	defer part.Close()
	_, err = io.Copy(f.out.rejected.w, part)
	return err
}
