package filter

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/robots/robots/internal/crawl/archive"
)

// writeShards fills the folder "in". A third of the records are rejected, and some are unknown.
func (b fixture) writeShards(shards, records int) {
	for i := range shards {
		var text bytes.Buffer
		for n := range records {
			url := []string{"a.example/no", "a.example/yes", fmt.Sprintf("b%d.example/", n%7)}[n%3]
			fmt.Fprintf(&text, `{"id":"%d-%d","url":"https://%s%d","tokens":%d.1}`+"\n", i, n, url, n, n%10)
		}
		name := fmt.Sprintf("in/day=%d/%02d.jsonl%s", i%3, i, []string{"", ".gz", ".zst", ".xz"}[i%4])
		packer, err := newOutput(name, nil)
		b.must(err)
		b.must(os.MkdirAll(filepath.Dir(b.path(name)), 0o777))
		b.write(name, packer.pack(text.Bytes()))
	}
}

// intoFolder asks for every output, in the folder "out".
func (b fixture) intoFolder() fixture {
	o := &b.request.Outputs
	o.Folder, o.Summary = b.path("out"), b.path("out/_summary.json")
	o.Rejected, o.Missing = b.path("out/_rejected.jsonl.gz"), b.path("out/_missing.txt")
	b.request.Fields.Weight = "tokens"
	return b
}

// tree has the content of each file below a folder, hidden or not, and "/" for each folder.
func (b fixture) tree(folder string) map[string]string {
	found, root := map[string]string{}, os.DirFS(b.path(folder))
	b.must(fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			found[name] = "/"
			return err
		}
		content, err := fs.ReadFile(root, name)
		found[name] = string(content)
		return err
	}))
	return found
}

const killedIn = "ROBOTS_TEST_KILLED_IN"

// TestToBeKilled is the process that the next test kills. It writes a dot for each batch.
func TestToBeKilled(t *testing.T) {
	dir := os.Getenv(killedIn)
	if dir == "" {
		t.Skip("it is run by TestAKilledRunResumes")
	}
	b := fixtureIn(t, dir).intoFolder()
	b.request.Progress = func(int) { fmt.Print(".") }
	_, err := b.run(b.path("in"))
	b.must(err)
}

func TestAKilledRunResumes(t *testing.T) {
	const shards, rounds = 20, 6
	b := newFixture(t).intoFolder()
	b.writeShards(shards, 300)
	_, err := b.run(b.path("in"))
	b.must(err)
	want := b.tree("out")
	random, resumed := rand.New(rand.NewPCG(1, 2)), 0
	for round := range rounds {
		b.must(os.RemoveAll(b.path("out")))
		for range 1 + round%2 {
			child := exec.Command(os.Args[0], "-test.run=^TestToBeKilled$")
			child.Env = append(os.Environ(), killedIn+"="+b.dir, fmt.Sprint("GOMAXPROCS=", 1+round))
			dots, err := child.StdoutPipe()
			b.must(err)
			b.must(child.Start())
			for range 1 + random.IntN(shards) {
				dots.Read(make([]byte, 1))
			}
			time.Sleep(time.Duration(random.IntN(3000)) * time.Microsecond)
			child.Process.Kill()
			child.Wait()
		}
		result, err := b.run(b.path("in"))
		b.must(err)
		got := b.tree("out")
		if names := slices.Sorted(maps.Keys(got)); !slices.Equal(names, slices.Sorted(maps.Keys(want))) {
			t.Fatalf("round %d left other files than a clean run: %v", round, names)
		}
		for name := range want {
			if got[name] != want[name] {
				t.Fatalf("round %d: %s has %q, want %q", round, name, got[name], want[name])
			}
		}
		if skipped := result.Shards.Skipped; skipped > 0 && skipped < shards {
			resumed++
		}
	}
	if resumed == 0 {
		t.Error("no run was killed part of the way through")
	}
}

func TestAFolderSumsAsItsFilesDo(t *testing.T) {
	b := newFixture(t)
	b.request.Fields.Weight = "n"
	b.must(os.Mkdir(b.path("in"), 0o777))
	var inputs []string
	for i, text := range []string{
		"url,n\nhttps://b.example/,1\n", // nothing of the first can be judged
		"url,n\nhttps://a.example/no,10\nhttps://a.example/,100\n,1000\n",
		"url,n\nhttps://a.example/no,0.5\nhttps://b.example/,-1\nhttps://a.example/,NaN\nhttps://a.example/,\n",
	} {
		inputs = append(inputs, b.write(fmt.Sprintf("in/%d.csv", i), []byte(text)))
	}
	want, err := b.run(inputs...)
	b.must(err)
	w := want.Weights
	sums := []float64{w.Records, w.Kept, w.Rejected, w.Unknown, w.Unreadable, w.ByAgent["CCBot"], w.ByReason["rule"],
		w.ByBasis["own"], want.TopOrigins[0].Weight, float64(w.Unweighed)}
	if !slices.Equal(sums, []float64{1111.5, 100, 10.5, 1, 1000, 10.5, 10.5, 110.5, 10.5, 3}) {
		t.Errorf("weights: %v", sums)
	}
	b.request.Outputs.Folder = b.path("out")
	for _, skipped := range []int{0, 3} {
		got, err := b.run(b.path("in"))
		b.must(err)
		shards := got.Shards
		got.Shards = nil
		if !reflect.DeepEqual(got, want) || shards.Done != 3 || shards.Skipped != skipped {
			t.Errorf("got %+v and %+v; want %+v, with %d skipped", got, shards, want, skipped)
		}
	}
	for name, content := range b.tree("out/" + marksFolder) {
		if content != "/" && content != "" {
			t.Errorf("Polars would take %s for data", name)
		}
	}
}

func TestOnlyWhatHasChangedIsDoneAgain(t *testing.T) {
	b := newFixture(t).intoFolder()
	b.writeShards(4, 30)
	broken := b.write("in/broken.jsonl.gz", gzipped([]byte(`{"url":"https://a.example/"}`))[:30])
	read := 0
	b.request.Progress = func(n int) { read += n }
	expect := func(after string, skipped, records int) {
		t.Helper()
		read = 0
		result, err := b.run(b.path("in"))
		b.must(err)
		if s := result.Shards; s.Skipped != skipped || read != records || s.Done != 4 || len(s.Failed) != 1 {
			t.Errorf("after %s: %+v, and %d read; want %d skipped and %d read", after, s, read, skipped, records)
		}
	}
	expect("nothing", 0, 120)
	if !strings.Contains(b.said.String(), broken+" was not filtered") || exists(b.path("out/broken.jsonl.gz")) {
		t.Errorf("of the bad shard: %s", b.said)
	}
	expect("a run", 4, 0)
	b.write("in/day=0/00.jsonl", []byte(`{"url":"https://a.example/"}`))
	expect("a new input", 3, 1)
	b.write("out/day=0/00.jsonl", []byte("{}"))
	expect("a damaged output", 3, 1)
	copied, err := os.ReadFile(b.request.Archive)
	b.must(err)
	b.request.Archive = b.write("copy.db", copied)
	expect("copying the archive", 4, 0)
	b.store("https://a.example", newYear.Add(time.Hour), archive.Answer{Status: 200}, "User-agent: *\nDisallow: /\n")
	expect("a ban", 0, 91)
	if kept := b.tree("out")["day=0/00.jsonl"]; kept != "" {
		t.Errorf("kept after the ban: %s", kept)
	}
}

func TestAStaleFileIsRefusedBeforeAnythingIsWritten(t *testing.T) {
	for stale, spoil := range map[string]func(fixture){
		"00.jsonl": func(b fixture) { b.must(os.Remove(b.path("in/day=0/00.jsonl"))) },
		"01.jsonl.gz": func(b fixture) {
			b.request.Outputs = Outputs{Folder: b.path("out/other"), Stdout: b.request.Outputs.Stdout}
			b.request.KeepUnknown = true
			_, err := b.run(b.path("in/day=1"))
			b.must(err)
		},
		"other.jsonl": func(b fixture) { b.write("out/other.jsonl", []byte(`{"url":"https://a.example/no"}`)) },
	} {
		b := newFixture(t).intoFolder()
		b.writeShards(2, 30)
		_, err := b.run(b.path("in"))
		b.must(err)
		spoil(b)
		b.write("in/new.jsonl", []byte(`{"url":"https://a.example/"}`))
		before := b.tree("out")
		_, err = b.run(b.path("in"))
		if !says(err, stale+" would pass for filtered") || !maps.Equal(b.tree("out"), before) {
			t.Errorf("%s: %v, and the out-dir has %v", stale, err, slices.Sorted(maps.Keys(b.tree("out"))))
		}
	}
}

func TestRunsOnDifferentShardsShareAnOutDir(t *testing.T) {
	const tasks = 8
	b := newFixture(t)
	b.request.Outputs.Folder = b.path("out")
	b.must(os.Mkdir(b.path("in"), 0o777))
	record := []byte(`{"url":"https://a.example/"}`)
	for _, skipped := range []int{0, 1} {
		var array sync.WaitGroup
		for i := range tasks {
			input := b.write(fmt.Sprintf("in/%d.jsonl", i), record)
			task := fixtureIn(t, b.dir)
			task.request.Outputs.Folder = b.path("out")
			array.Go(func() {
				if result, err := task.run(input); err != nil || result.Shards.Done != 1 || result.Shards.Skipped != skipped {
					t.Errorf("task %d: %+v, %v; want %d skipped", i, result.Shards, err, skipped)
				}
			})
		}
		array.Wait()
	}
	if result, err := b.run(b.path("in")); err != nil || result.Shards.Skipped != tasks {
		t.Errorf("the whole folder: %+v, %v", result.Shards, err)
	}

	_, err := b.run(b.write("0.jsonl", []byte(`{"url":"https://a.example/other"}`)))
	if !strings.Contains(b.said.String(), "came from another folder") || b.tree("out")["0.jsonl"] != string(record) {
		t.Errorf("a shard of the same name: %v, %s", err, b.said)
	}
	b.store("https://a.example", newYear.Add(time.Hour), archive.Answer{Status: 200}, "User-agent: *\nDisallow: /\n")
	if _, err := b.run(b.path("in/0.jsonl")); !says(err, "1.jsonl") {
		t.Errorf("the other outputs, after a ban: %v", err)
	}
}
