package filter

import (
	"context"
	"io"
	"runtime"

	"github.com/robots/robots/internal/engine/panics"
)

// A work fills in one batch.
type work func(*batch) error

// inOrder does on every core the work that next gives out until io.EOF, and gathers the batches in that order.
func (j *job) inOrder(ctx context.Context, next func() (work, error)) error {
	type task struct {
		batch
		done chan error
	}
	// Its capacity bounds both the work under way and the memory, which shards share.
	queue := make(chan *task, max(2*runtime.GOMAXPROCS(0)/max(j.sideBySide, 1), 4))
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		defer close(queue)
		for {
			var fill work
			err := panics.Catch(panics.AsBug, func() (err error) {
				fill, err = next()
				return err
			})
			if err == io.EOF {
				return
			}
			t := &task{done: make(chan error, 1)}
			select {
			case queue <- t:
			case <-ctx.Done():
				return
			}
			if err != nil {
				t.done <- err
				return
			}
			go func() { t.done <- panics.Catch(panics.AsBug, func() error { return fill(&t.batch) }) }()
		}
	}()
	for {
		// The input may be a pipe that never ends, so an interruption does not wait for it.
		select {
		case <-ctx.Done():
			return ctx.Err()
		case t, more := <-queue:
			if !more {
				return ctx.Err()
			}
			if err := <-t.done; err != nil {
				return err
			}
			if err := j.gather(&t.batch); err != nil {
				return err
			}
		}
	}
}
