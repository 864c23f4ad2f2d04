package importing

import (
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/robots/robots/internal/verdict/source"
)

// maxCopied bounds the temporary copy of a pipe.
const maxCopied = 4 << 30

// A pipeCopy keeps the start of a pipe. To be unable to keep more is no reason to stop reading.
type pipeCopy struct {
	file  *os.File
	size  int64
	short bool
}

func (c *pipeCopy) Write(data []byte) (int, error) {
	c.short = c.short || c.size+int64(len(data)) > maxCopied
	if !c.short {
		n, err := c.file.Write(data)
		c.size, c.short = c.size+int64(n), err != nil
	}
	return len(data), nil
}

// interruptible reads a pipe until the context ends. A read may wait for ever, and Ctrl-C must not.
func interruptible(ctx context.Context, pipe io.Reader) io.ReadCloser {
	r, w := io.Pipe()
	stop := context.AfterFunc(ctx, func() { r.Close() })
	go func() {
		defer stop()
		_, err := io.Copy(w, pipe)
		w.CloseWithError(err)
	}()
	return r
}

func (j *job) readPipe(name string) error {
	pipe, err := source.Open(name, j.Stdin)
	if err != nil {
		return err
	}
	defer pipe.Close()
	r := interruptible(j.ctx, pipe)
	defer r.Close()
	if j.Table.URLField != "" {
		return j.readTable(name, r, time.Time{})
	}
	copied := new(pipeCopy)
	if copied.file, err = j.passed.newScratch(); err != nil {
		return err
	}
	if err := j.reader.Open(io.TeeReader(r, copied)); err != nil {
		return fmt.Errorf("only a WARC can be piped in, and %w", err)
	}
	err = j.readWARC(warcFile{name, copied})
	if copied.short {
		j.remarks.add(uncopiedPipe, name)
	}
	return err
}
