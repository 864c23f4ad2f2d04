//go:build python

package main

import (
	"encoding/binary"
	"runtime/cgo"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/robots/robots/internal/output/build"
	"github.com/robots/robots/internal/verdict/index"
)

func (r *request) index() *index.Index { return r.handle.Value().(*index.Index) }

func openIndex(r *request) (any, error) {
	x, err := index.Open(string(r.data), build.Version())
	if err != nil {
		return nil, err
	}
	return cgo.NewHandle(x), nil
}

// identity is equal for two indexes that give the same answers.
func identity(r *request) (any, error) {
	return []any{r.index().Question, r.index().Archive.SHA256}, nil
}

// urls reads a batch as Arrow lays out text: Count+1 offsets of 8 bytes, and then the text from the first offset on.
func (r *request) urls() []string {
	offset := func(i int) uint64 { return binary.NativeEndian.Uint64(r.data[8*i:]) }
	text, first := string(r.data[8*(r.Count+1):]), offset(0)
	urls := make([]string, r.Count)
	for i := range urls {
		urls[i] = text[offset(i)-first : offset(i+1)-first]
	}
	return urls
}

// judge replies in columns, which Python takes apart far faster than it reads JSON. First come 4 bytes for each URL,
// the place of its outcome. Lines follow: the distinct outcomes in JSON, then every origin, digest and time.
func judge(r *request) (any, error) {
	var places, origins, digests, times, key []byte
	outcomes, placeOf := []any{}, map[string]uint32{}
	for round := range slices.Chunk(r.urls(), index.RoundSize) {
		rows, err := r.index().Rows(round, r.KeepUnknown)
		if err != nil {
			return nil, err
		}
		for i := range rows {
			row := &rows[i]
			key = appendOutcome(key[:0], row)
			place, seen := placeOf[string(key)]
			if !seen {
				place = uint32(len(outcomes))
				placeOf[string(key)] = place
				outcomes = append(outcomes, []any{row.Kept, row.Reason, append([]string{}, row.Agents...), row.Basis})
			}
			places = binary.NativeEndian.AppendUint32(places, place)
			origins = appendLine(origins, strings.ReplaceAll(row.OriginText(), "\n", "%0A"))
			digests = appendLine(digests, row.Digest())
			times = append(times, '\n')
			if !row.FetchedAt.IsZero() {
				times = row.FetchedAt.AppendFormat(times, time.RFC3339Nano)
			}
		}
	}
	return slices.Concat(places, asJSON(outcomes), origins, digests, times), nil
}

func appendLine(text []byte, line string) []byte { return append(append(text, '\n'), line...) }

func appendOutcome(key []byte, row *index.Row) []byte {
	key = append(strconv.AppendBool(key, row.Kept), byte(row.Basis))
	key = append(key, row.Reason...)
	for _, agent := range row.Agents {
		key = appendLine(key, agent)
	}
	return key
}
