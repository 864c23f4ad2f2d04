package filter

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/read/unpack"
)

func TestBytesAndOrderSurviveCompression(t *testing.T) {
	var all, want strings.Builder
	for i := range 20_000 { // several blocks
		path := []string{"no", "a", "b"}[i%3]
		line := fmt.Sprintf("{ \"text\":\"%s\",\"url\": \"https://a.example/%s\"}\r\n", strings.Repeat("é", i%150), path)
		all.WriteString(line)
		if path != "no" {
			want.WriteString(line)
		}
	}
	b := newFixture(t)
	input := b.write("all", []byte(all.String()))
	for _, name := range []string{"kept.jsonl", "kept.jsonl.gz", "kept.zst"} {
		b.request.Outputs.Kept = b.path(name)
		_, err := b.run(input)
		b.must(err)
		packed, _ := os.ReadFile(b.path(name))
		r, err := unpack.NewReader(bytes.NewReader(packed))
		b.must(err)
		got, err := io.ReadAll(r)
		r.Close()
		if err != nil || string(got) != want.String() || (len(packed) == want.Len()) != (name == "kept.jsonl") {
			t.Errorf("%s: %d bytes unpack to %d, want %d; %v", name, len(packed), len(got), want.Len(), err)
		}
		if again, err := b.filter(b.path(name)); string(again) != want.String() {
			t.Errorf("%s was not read back: %v", name, err)
		}
	}
}

func TestTheResultCountsEveryRecordOnce(t *testing.T) {
	b := newFixture(t)
	b.request.Crawlers.Names = []string{"CCBot", "ShelfReader"}
	b.request.Outputs.Missing = b.path("missing")
	got, err := b.run(
		b.write("1", []byte("https://a.example/\nhttps://a.example/no\nhttps://b.example/1\n")),
		b.write("2", []byte("https://b.example/2\nhttps://a.example/not\nhttps://\n")))
	byRule := map[dialect.Reason]int64{dialect.ByRule: 2}
	want := Result{
		Sums: Sums[int64]{
			Records: 6, Kept: 1, Rejected: 2, Unknown: 2, Unreadable: 1,
			ByAgent: map[string]int64{"CCBot": 2, "ShelfReader": 2}, ByReason: byRule,
			ByBasis: map[string]int64{"own": 3, "earlier": 0, "twin": 0, "none": 2},
		},
		ByAgentAndReason: map[string]map[dialect.Reason]int64{"CCBot": byRule, "ShelfReader": byRule},
		TopOrigins:       []Loss{{"https://a.example", 2, 0}}, MissingOrigins: 1,
		Agents: []string{"CCBot", "ShelfReader"}, UnknownAgents: []string{"ShelfReader"},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
	if missing, _ := os.ReadFile(b.path("missing")); string(missing) != "https://b.example\n" {
		t.Errorf("missing: %q", missing)
	}
}

func TestOnlyAListOfOriginsMakesAnArchive(t *testing.T) {
	b := newFixture(t)
	input := b.write("urls", []byte("https://a.example/\n"))
	b.request.Archive, b.request.Outputs.Missing = b.path("new.db"), b.path("missing")
	if result, err := b.run(input); err == nil || result.MadeArchive {
		t.Errorf("with an output: %+v, %v", result, err)
	}
	b.request.Outputs.Kept = os.DevNull
	if result, err := b.run(input); err != nil || !result.MadeArchive || result.MissingOrigins != 1 {
		t.Errorf("without one: %+v, %v", result, err)
	}
}

func TestOnlySoManyFaultsAreNamed(t *testing.T) {
	b := newFixture(t)
	result, err := b.run(b.write("urls", []byte("https://a.example/\n"+strings.Repeat("https://\n", mostFaults+9))))
	if named := strings.Count(b.said.String(), "\n"); err != nil || named != mostFaults+1 || result.Unreadable != mostFaults+9 {
		t.Errorf("%d lines for %d faults: %v", named, result.Unreadable, err)
	}
}
