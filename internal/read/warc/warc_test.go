package warc

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/dict"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
)

func record(target, block string) string {
	return fmt.Sprintf("WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: %s\r\nContent-Length: %d\r\n\r\n%s\r\n\r\n",
		target, len(block), block)
}

func gzipped(members ...string) []byte {
	var out bytes.Buffer
	for _, member := range members {
		w := gzip.NewWriter(&out)
		io.WriteString(w, member)
		w.Close()
	}
	return out.Bytes()
}

func zstdFrames(frames []string, options ...zstd.EOption) (out []byte) {
	w, _ := zstd.NewWriter(nil, options...)
	for _, frame := range frames {
		out = w.EncodeAll([]byte(frame), out)
	}
	return out
}

func xzPacked(t *testing.T, text string) []byte {
	var out bytes.Buffer
	w, err := xz.NewWriter(&out)
	if err != nil {
		t.Fatal(err)
	}
	io.WriteString(w, text)
	w.Close()
	return out.Bytes()
}

type read struct {
	Record
	block string
}

func readAll(file io.Reader) (all []read, err error) {
	var r Reader
	for err = r.Open(file); err == nil; {
		var record Record
		var block []byte
		if record, err = r.Next(); err == io.EOF {
			return all, nil
		} else if err == nil {
			if block, err = r.Block(1 << 20); err == nil {
				all = append(all, read{record, string(block)})
			}
		}
	}
	return all, err
}

func blocksOf(all []read) (blocks []string) {
	for _, r := range all {
		blocks = append(blocks, r.block)
	}
	return blocks
}

// returnTo checks that every so many records read the same a second time.
func returnTo(t *testing.T, file []byte, all []read, every int) {
	t.Helper()
	var r Reader
	if err := r.Open(bytes.NewReader(file)); err != nil {
		t.Fatal(err)
	}
	for i := every - 1; i < len(all); i += every {
		err := r.Return(all[i].Place)
		again, nextErr := r.Next()
		block, blockErr := r.Block(1 << 20)
		if err := errors.Join(err, nextErr, blockErr); err != nil || again.Place != all[i].Place || string(block) != all[i].block {
			t.Fatalf("record %d, at %v, reads as %.40q at %v: %v", i, all[i].Place, block, again.Place, err)
		}
	}
}

func TestEveryPackingReadsTheSame(t *testing.T) {
	blocks := []string{"one", "", record("inner", "a record in a block"), strings.Repeat("long\r\n", 30_000), "\r\n", "last"}
	var records, pieces []string
	for _, block := range blocks {
		records = append(records, record("http://a.example/", block))
	}
	whole := strings.Join(records, "")
	for piece := range slices.Chunk([]byte(whole), 997) {
		pieces = append(pieces, string(piece))
	}
	var samples [][]byte
	for i := range 50 {
		samples = append(samples, []byte(record(fmt.Sprint("http://a.example/", i*i), strings.Repeat(fmt.Sprint(i), i))))
	}
	dictionary, err := dict.BuildZstdDict(samples, dict.Options{MaxDictSize: 2000, HashBytes: 6, ZstdDictID: 40000})
	if err != nil {
		t.Fatal(err)
	}
	withDictionary := func(stored []byte) []byte {
		frame := binary.LittleEndian.AppendUint32([]byte(dictionaryMagic), uint32(len(stored)))
		return slices.Concat(frame, stored, zstdFrames(records, zstd.WithEncoderDict(dictionary)))
	}
	for name, file := range map[string][]byte{
		"plain": []byte(whole), "gzip whole": gzipped(whole), "gzip by record": gzipped(records...),
		"gzip in pieces": gzipped(pieces...), "zstd whole": zstdFrames([]string{whole}), "zstd by record": zstdFrames(records),
		"xz":              xzPacked(t, whole),
		"zstd dictionary": withDictionary(dictionary), "zstd packed dictionary": withDictionary(zstdFrames([]string{string(dictionary)})),
	} {
		t.Run(name, func(t *testing.T) {
			all, err := readAll(iotest.HalfReader(bytes.NewReader(file)))
			if err != nil || !slices.Equal(blocksOf(all), blocks) {
				t.Fatalf("%d records, %v", len(all), err)
			}
			for every := 1; every <= len(all); every++ {
				returnTo(t, file, all, every)
			}
		})
	}
}

func TestHeadersAsWritersSpellThem(t *testing.T) {
	all, err := readAll(strings.NewReader("WARC/1.0\nwarc-type: Revisit\nWARC-Target-URI:\n <http://a.example/a b>\n" +
		"WARC-Date: 2026-03-01T10:00:00.250Z\nWARC-Truncated: length\nCONTENT-LENGTH:2\n\nhi\n" + record("next", "")))
	if err != nil || len(all) != 2 {
		t.Fatal(all, err)
	}
	if r := all[0]; r.Type != "revisit" || r.Target != "http://a.example/a b" || r.Date.Nanosecond() != 250e6 || !r.Truncated || r.block != "hi" {
		t.Errorf("%+v", r)
	}
}

func TestACutFileGivesWholeRecordsAndThePlace(t *testing.T) {
	first, second := record("a", "first block"), record("b", "second block")
	for name, members := range map[string][2][]byte{"plain": {[]byte(first), []byte(second)}, "gzip": {gzipped(first), gzipped(second)}} {
		for n := 1; n < len(members[1]); n++ {
			all, err := readAll(bytes.NewReader(slices.Concat(members[0], members[1][:n])))
			want := fmt.Sprintf("it is cut short in the record at offset %d", len(members[0]))
			if !slices.Equal(blocksOf(all), []string{"first block"}) || fmt.Sprint(err) != want {
				t.Fatalf("%s, with %d bytes of the second record: %q, %v", name, n, blocksOf(all), err)
			}
		}
	}
}

func TestADamagedMemberGivesNoWrongRecord(t *testing.T) {
	first, second := gzipped(record("a", "first block")), gzipped(record("b", "second block"))
	for bit := range 8 * len(second) {
		file := slices.Concat(first, second)
		file[len(first)+bit/8] ^= 1 << (bit % 8)
		all, err := readAll(bytes.NewReader(file))
		want := []string{"first block", "second block"}
		if err != nil {
			want = want[:1]
		}
		if !slices.Equal(blocksOf(all), want) {
			t.Fatalf("bit %d: %q, %v", bit, blocksOf(all), err)
		}
	}
}

func TestFaults(t *testing.T) {
	good := record("a", "block")
	for file, want := range map[string]string{
		"":                                    "it is not a WARC file",
		"User-agent: *\n":                     "it is not a WARC file",
		string(gzipped("User-agent: *\n")):    "it is not a WARC file",
		good + "junk":                         fmt.Sprintf("offset %d (no record starts there)", len(good)),
		string(gzipped(good + "junk")):        fmt.Sprintf("offset %d of the unpacked data", len(good)),
		strings.Replace(good, "5", "3", 1):    "does not end where its Content-Length says",
		strings.Replace(good, "5", "-5", 1):   "no Content-Length",
		strings.Replace(good, "5", "9999", 1): "cut short",
		magic + strings.Repeat("x", 2<<20):    "over the limit",
	} {
		if _, err := readAll(strings.NewReader(file)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%.80q: %v, want %s", file, err, want)
		}
	}
}

func TestDigests(t *testing.T) {
	const empty = "sha1:3I42H3S6NNFQ2MSVX7XZKYAYSCX5QBYJ"
	for _, d := range []Digest{empty, "SHA-1:da39a3ee5e6b4b0d3255bfef95601890afd80709", Digest(strings.ToLower(empty))} {
		if d.Canonical() != empty || d.Refutes(nil) || !d.Refutes([]byte("x")) {
			t.Errorf("%s is read as %s", d, d.Canonical())
		}
	}
	if d := Digest("md5:unknown"); d.Refutes(nil) || d.Canonical() != string(d) || DigestOf(nil) != empty {
		t.Error("a digest of an unknown kind should refute nothing")
	}
}

func FuzzReader(f *testing.F) {
	chunked := record("<http://a.example/>", "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nhi\r\n0\r\n\r\n")
	plain := record("b", "HTTP/2 206\r\nContent-Range: bytes 0-1/2\r\nContent-Length: 2\r\n\r\nhi")
	f.Add([]byte(chunked+plain), uint8(0))
	f.Add([]byte(chunked+plain), uint8(7))
	f.Add(gzipped(chunked, plain), uint8(0))
	f.Add(zstdFrames([]string{chunked, plain}), uint8(0))
	f.Fuzz(func(t *testing.T, file []byte, split uint8) {
		all, err := readAll(bytes.NewReader(file))
		if _, placed := errors.AsType[*Error](err); err != nil && !placed && !errors.Is(err, ErrNotWARC) {
			t.Fatalf("an error with no place: %v", err)
		}
		for _, r := range all {
			if answer, err := ParseResponse([]byte(r.block)); err == nil && (answer.Status < 200 || len(answer.Payload) > len(r.block)) {
				t.Fatalf("%q is read as %+v", r.block, answer)
			}
		}
		if all == nil {
			return
		}
		returnTo(t, file, all, 1+int(split)%2)
		if bytes.HasPrefix(file, []byte(magic)) {
			at := int(split) % len(file)
			packed := gzipped(string(file[:at]), string(file[at:]))
			// A member that starts as a record does is taken for one on purpose, even in the middle of a block.
			startsRecord := slices.ContainsFunc(all, func(r read) bool { return r.Place.Offset == int64(at) })
			if bytes.HasPrefix(file[at:], []byte(magic)) && !startsRecord {
				return
			}
			again, againErr := readAll(bytes.NewReader(packed))
			if !slices.Equal(blocksOf(again), blocksOf(all)) || (err == nil) != (againErr == nil) {
				t.Fatalf("%d records and %v, but %d and %v in gzip", len(all), err, len(again), againErr)
			}
			returnTo(t, packed, again, 1)
		}
	})
}
