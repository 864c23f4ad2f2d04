package importing

import (
	"context"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/robots/robots/internal/crawl/archive"
)

const (
	// mostHeld bounds the bytes between reading and writing, of which each item counts for at least leastHeld.
	mostHeld  = 2 * archive.BatchBytes
	leastHeld = archive.BatchBytes / archive.Batch
	// longestHeld is how long an item waits for its batch to fill, as when a pipe is slow.
	longestHeld = time.Second
)

// An item is ready to be stored. The zero item stores nothing.
type item struct {
	// write reports whether the archive lacked it, and stored, if it is set, is called once that is committed.
	write  func(*archive.Tx) (news bool)
	stored func()
	// isAnswer has it counted as an answer for /robots.txt.
	isAnswer bool
	held     int64
}

// A writer prepares items side by side, and stores them in batches, in no particular order.
type writer struct {
	archive  *archive.Archive
	progress func(int)

	memory   *semaphore.Weighted
	starting sync.Mutex
	tasks    chan task
	ready    chan item
	workers  sync.WaitGroup
	storing  sync.WaitGroup
	// failed ends with the first error in storing.
	failed context.Context
	fail   context.CancelCauseFunc

	// These may be used only after flush, and before the next add.
	answers, news int
}

type task struct {
	prepare func() item
	held    int64
}

func newWriter(a *archive.Archive, progress func(int)) *writer {
	w := &writer{archive: a, progress: progress, memory: semaphore.NewWeighted(mostHeld)}
	w.failed, w.fail = context.WithCancelCause(context.Background())
	return w
}

func (w *writer) start() {
	const most = mostHeld / leastHeld
	w.tasks, w.ready = make(chan task, most), make(chan item, most)
	// Storing is the one step that cannot be shared, so it must not have to wait for a core.
	for range max(1, runtime.GOMAXPROCS(0)-1) {
		w.workers.Go(w.work)
	}
	w.storing.Go(w.store)
}

// add queues the making of an item from so many bytes. Calls may overlap, but not with flush.
func (w *writer) add(size int, prepare func() item) error {
	held := int64(max(size, leastHeld))
	if w.memory.Acquire(w.failed, held) != nil {
		return context.Cause(w.failed)
	}
	w.starting.Lock()
	if w.tasks == nil {
		w.start()
	}
	w.starting.Unlock()
	w.tasks <- task{prepare, held}
	return nil
}

func (w *writer) work() {
	for t := range w.tasks {
		it := t.prepare()
		it.held = t.held
		w.ready <- it
	}
}

// flush waits until all that was added is stored, and leaves no goroutine running.
func (w *writer) flush() error {
	if w.tasks != nil {
		close(w.tasks)
		w.workers.Wait()
		close(w.ready)
		w.storing.Wait()
		w.tasks = nil
	}
	return context.Cause(w.failed)
}

func (w *writer) store() {
	var batch []item
	for first := range w.ready {
		held, late := first.held, time.After(longestHeld)
		batch = append(batch, first)
		for more := true; more && held < archive.BatchBytes; {
			select {
			case it, open := <-w.ready:
				more = open
				if open {
					batch, held = append(batch, it), held+it.held
				}
			case <-late:
				more = false
			}
		}
		if w.failed.Err() == nil {
			if err := archive.WriteEach(w.archive, batch, write, w.tally); err != nil {
				w.fail(err)
			}
		}
		clear(batch)
		batch = batch[:0]
		w.memory.Release(held)
	}
}

func write(tx *archive.Tx, it item) (news bool) { return it.write != nil && it.write(tx) }

func (w *writer) tally(it item, news bool) {
	if it.isAnswer {
		w.count(news)
	}
	if it.stored != nil {
		it.stored()
	}
}

func (w *writer) count(news bool) {
	w.answers++
	if news {
		w.news++
	}
	if w.progress != nil {
		w.progress(1)
	}
}
