package index

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/syntax"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// standingOf returns that of a site which blocks only its own number, and has so many bytes of other rules.
func standingOf(t *testing.T, w *ruleWriter, n, bulk int) (st Standing) {
	text := fmt.Sprintf("User-agent: *\nDisallow: /%d$\nAllow: /%s", n, strings.Repeat("x", bulk))
	policy := dialect.Compile(syntax.Scan(text), dialect.Agent{})
	rules, err := w.AddRules([]Cohort{{Members: []int{0}, Policy: policy}})
	must(t, err)
	st.Bases[0], st.Answers[0].Rules = Own, rules
	return st
}

// sample writes an index, and returns a blocked, an allowed and an unknown URL for each site.
func sample(t *testing.T) (path string, urls []string) {
	path = filepath.Join(t.TempDir(), "a.index")
	w, err := Create(path)
	must(t, err)
	defer w.Discard()
	for n := range 100 {
		must(t, w.AddSite(fmt.Sprint("s", n), &[Spellings]Standing{standingOf(t, &w.ruleWriter, n, 20*n)}))
		urls = append(urls, fmt.Sprint("https://s", n, "/", n), fmt.Sprint("https://s", n, "/"), fmt.Sprint("https://t", n))
	}
	must(t, w.Finish(Header{Question: Question{Crawlers: []string{"Bot"}}}))
	return path, append(urls, "no URL")
}

// openUnchecked opens an index as if it were too large to check at once, and perhaps to map.
func openUnchecked(t *testing.T, path string, mapped bool) *Index {
	x, err := Open(path, "")
	must(t, err)
	clear(x.sound)
	if !mapped {
		unmap(x.mapped)
		x.mapped = nil
	}
	return x
}

func TestRowsAreTheSameMappedOrNot(t *testing.T) {
	path, urls := sample(t)
	for _, mapped := range []bool{true, false} {
		x := openUnchecked(t, path, mapped)
		rows, err := x.Rows(urls, false)
		must(t, err)
		x.Close()
		for i, row := range rows[:len(urls)-1] {
			want := []string{"false rule [Bot] own", "true  [] own", "false not-archived [] none"}[i%3]
			if got := fmt.Sprintf("%v %s %v %v", row.Kept, row.Reason, row.Agents, row.Basis); got != want {
				t.Errorf("%s: got %s, want %s", urls[i], got, want)
			}
		}
		if last := rows[len(urls)-1]; last.Reason != Unreadable || last.Kept {
			t.Errorf("what is no URL got %+v", last)
		}
	}
}

func TestDamageNeverChangesAVerdict(t *testing.T) {
	path, urls := sample(t)
	whole, _ := os.ReadFile(path)
	x := openUnchecked(t, path, true)
	want, _ := x.Rows(urls, false)
	x.Close()
	random, refused := rand.New(rand.NewPCG(26, 1)), 0
	for i := range 200 {
		damaged := slices.Clone(whole)
		damaged[len(whole)-1-random.IntN([]int{len(whole), 5000}[i/2%2])] ^= 1 << random.IntN(8)
		x := openUnchecked(t, path, i%2 == 0)
		must(t, os.WriteFile(path, damaged, 0o644))
		x.info, _ = x.file.Stat() // a failing disk leaves the time as it was
		got, err := x.Rows(urls, false)
		x.Close()
		if err != nil {
			refused++
		} else if !reflect.DeepEqual(got, want) {
			t.Fatalf("damage %d changed a verdict", i)
		}
		if _, err := Open(path, ""); err == nil {
			t.Fatalf("damage %d was not seen on opening", i)
		}
		must(t, os.WriteFile(path, whole, 0o644))
	}
	if refused < 100 {
		t.Errorf("only %d were refused", refused)
	}
}

func TestAnIndexThatIsCutWhileInUseIsAnError(t *testing.T) {
	path, urls := sample(t)
	x, err := Open(path, "")
	must(t, err)
	defer x.Close()
	must(t, os.Truncate(path, 10))
	if _, err := x.Rows(urls, false); err == nil || !strings.Contains(err.Error(), "while it was in use") {
		t.Errorf("got %v", err)
	}
}

func TestAnIndexOfAnotherCatalogueIsRefused(t *testing.T) {
	path, _ := sample(t)
	whole, _ := os.ReadFile(path)
	x := openUnchecked(t, path, true)
	end := x.end
	x.Close()
	at := strings.Index(string(whole), CatalogueDigest())
	whole[at] = 'z'
	block := at / blockSize
	binary.NativeEndian.PutUint32(whole[int(end.blocks)*blockSize+4*block:], checksum(whole[block*blockSize:][:blockSize]))
	must(t, os.WriteFile(path, whole, 0o644))
	if _, err := Open(path, ""); err == nil || !strings.Contains(err.Error(), "another catalogue") {
		t.Errorf("got %v", err)
	}
}

type filled struct{ *Partial }

func (f filled) Find(queries []Query) error {
	_, err := f.Partial.Find(queries)
	return err
}

func TestAPartialIndexOutgrowsMemory(t *testing.T) {
	const bulk = 450_000
	p := NewPartial()
	defer p.Close()
	queries := make([]Query, (segmentsInMemory+2)*segmentSize/bulk+1)
	for n := range queries {
		q := &queries[n]
		q.URL, _ = ParseURL(fmt.Sprint("https://s", n, "/", n))
		must(t, p.Add(&Query{URL: q.URL, Standing: standingOf(t, &p.ruleWriter, n, bulk)}))
	}
	if p.file == nil {
		t.Fatal("nothing was put away")
	}
	(*p.segments.Load())[segmentsInMemory] = nil // as if it could not be mapped
	must(t, new(Judge).Judge(filled{p}, queries))
	for n, q := range queries {
		if len(q.Refusals) != 1 || q.Refusals[0].Pattern != fmt.Sprint("/", n, "$") {
			t.Fatalf("%v got %+v", q.URL, q.Refusals)
		}
	}
}

func (filled) IsExact() bool { return false }
