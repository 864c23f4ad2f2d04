package history

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/robots/robots/internal/crawl/archive"
	"github.com/robots/robots/internal/crawl/store"
)

// A trackedFile is a file in a git repository.
type trackedFile struct {
	name string
	// dir is the nearest folder that still exists, and within the file's path from there.
	dir, within string
	commits     []commit
	// shallow is set if the clone lacks the start of its history.
	shallow bool
	// edited is set if the file differs from what the last commit holds.
	edited bool
}

type commit struct {
	hash string
	at   time.Time
	// blob is empty if the commit deleted the file.
	blob string
}

func (t *trackedFile) git(ctx context.Context, args ...string) *exec.Cmd {
	return exec.CommandContext(ctx, "git", append([]string{"-C", t.dir, "--literal-pathspecs"}, args...)...)
}

// track reads a file's log, through renames. It keeps to the first parents, which are what the branch itself held.
func track(ctx context.Context, name string) (*trackedFile, error) {
	t := &trackedFile{name: name}
	target, _ := filepath.EvalSymlinks(name)
	for t.dir = cmp.Or(target, name); ; {
		t.dir, t.within = filepath.Dir(t.dir), filepath.Join(filepath.Base(t.dir), t.within)
		if _, err := os.Stat(t.dir); err == nil || t.dir == filepath.Dir(t.dir) {
			break
		}
	}
	log, err := t.git(ctx, "log", "--first-parent", "-m", "--root", "--follow", "--no-show-signature", "--no-color",
		"--raw", "--no-abbrev", "--format=%H %at", "--", t.within).Output()
	if failed, ran := errors.AsType[*exec.ExitError](err); ran {
		err = errors.New(strings.TrimPrefix(string(bytes.TrimSpace(failed.Stderr)), "fatal: "))
	}
	if err != nil {
		return nil, fmt.Errorf("git has no history of %s: %w", name, err)
	}
	t.commits = parseLog(string(log))
	if t.commits == nil {
		return nil, fmt.Errorf("git has no history of %s: no commit of this branch holds it", name)
	}
	shallow, _ := t.git(ctx, "rev-parse", "--is-shallow-repository").Output()
	t.shallow = bytes.HasPrefix(shallow, []byte("true"))
	edited, _ := t.git(ctx, "--no-optional-locks", "status", "--porcelain", "--", t.within).Output()
	t.edited = len(edited) > 0
	return t, nil
}

// parseLog returns the commits, oldest first. Each has a line ":MODE MODE OLD NEW STATUS\tPATH".
func parseLog(log string) (commits []commit) {
	var next commit
	for line := range strings.Lines(log) {
		fields := strings.Fields(line)
		if len(fields) == 2 {
			seconds, _ := strconv.ParseInt(fields[1], 10, 64)
			next = commit{hash: fields[0], at: time.Unix(seconds, 0).UTC()}
		}
		if len(fields) < 6 || line[0] != ':' {
			continue
		}
		if isRegular := strings.HasPrefix(fields[1], "100"); isRegular || fields[4] == "D" {
			if isRegular {
				next.blob = fields[3]
			}
			commits = append(commits, next)
		}
		if fields[4][0] == 'C' {
			break // what it was copied from is another site's file
		}
	}
	slices.Reverse(commits)
	return commits
}

// snapshots yields the file as each commit held it: with status 200, or 404 once deleted.
func (t *trackedFile) snapshots(ctx context.Context) Snapshots {
	return func(yield func(Snapshot, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		cmd, wanted := t.git(ctx, "cat-file", "--batch=%(objectsize)"), new(bytes.Buffer)
		for _, c := range t.commits {
			if c.blob != "" {
				fmt.Fprintln(wanted, c.blob)
			}
		}
		cmd.Stdin = wanted
		out, err := cmd.StdoutPipe()
		if err == nil {
			err = cmd.Start()
		}
		defer cmd.Wait()
		defer cancel()
		if err != nil {
			yield(Snapshot{}, err)
			return
		}
		blobs := bufio.NewReader(out)
		for _, c := range t.commits {
			s, err := t.snapshot(c, blobs)
			if !yield(s, err) || err != nil {
				return
			}
		}
	}
}

// snapshot takes the commit's text, if it has one, from blobs.
func (t *trackedFile) snapshot(c commit, blobs *bufio.Reader) (s Snapshot, err error) {
	status := http.StatusNotFound
	var text []byte
	if c.blob != "" {
		status = http.StatusOK
		if text, err = readBlob(blobs); err != nil {
			return s, fmt.Errorf("git could not give %s as of %s: %w", t.name, c.hash, err)
		}
	}
	o := archive.Observation{Answer: archive.Answer{Status: status}, First: c.at, Last: c.at}
	s = NewSnapshot(t.name, o, store.Record{Answer: store.Answer{Status: status}}, text)
	s.Commit = c.hash
	return s, nil
}

// readBlob reads a size, that many bytes and a line break, and keeps what crawlers would.
func readBlob(r *bufio.Reader) ([]byte, error) {
	var size int
	if _, err := fmt.Fscanln(r, &size); err != nil {
		return nil, err
	}
	text := make([]byte, min(size, archive.MaxBody))
	_, err := io.ReadFull(r, text)
	_, skipErr := r.Discard(size - len(text) + 1)
	return text, cmp.Or(err, skipErr)
}
