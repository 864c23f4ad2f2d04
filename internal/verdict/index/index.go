// Package index holds one question's compiled rules for the sites of an archive, and judges URLs by them.
// It knows nothing of archives: package screen fills it. An index is no stored format, since only the version
// that made one reads it.
package index

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"strings"
	"sync/atomic"
	"unsafe"

	"github.com/robots/robots/internal/engine/pattern"
)

// An Index is an open file of one. It is safe to share.
type Index struct {
	Header
	path string
	file *os.File
	info fs.FileInfo
	end  trailer
	// mapped is nil if the file is read piece by piece.
	mapped []byte
	// sound has a bit for each block that was seen to match its checksum.
	sound []atomic.Uint64
}

// An UnusableError is for an index that must be built again.
type UnusableError struct{ Path, Problem string }

func (e *UnusableError) Error() string {
	return fmt.Sprintf("the index %s cannot be used, since %s: remove it, and build it again from the archive",
		e.Path, e.Problem)
}

// checkedAtOnce is the size up to which Open checks every block. Of a larger file, each is checked when first read.
const checkedAtOnce = 32 << 20

// Open opens an index that this version of the program has made, with the catalogue that is in use.
func Open(path, version string) (*Index, error) {
	file, info, err := openFile(path)
	if err != nil {
		return nil, err
	}
	x := &Index{path: path, file: file, info: info}
	err = readFrom(x, x.readHeader)
	switch {
	case err != nil:
	case x.Version != version:
		err = &UnusableError{path, fmt.Sprintf("it was made by version %q of robots, and this is %q", x.Version, version)}
	case x.Catalogue != CatalogueDigest():
		err = &UnusableError{path, "it was made with another catalogue of crawlers"}
	}
	if err != nil {
		x.Close()
		return nil, err
	}
	return x, nil
}

// openFile refuses a file that is not even the start of an index.
func openFile(path string) (*os.File, fs.FileInfo, error) {
	foreign := fmt.Errorf("%s is not an index, and was left as it is: give another name", path)
	// Opening a pipe would wait for its writer.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, nil, foreign
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	info, statErr := file.Stat()
	start, err := io.ReadAll(io.LimitReader(file, int64(len(magic))))
	err = errors.Join(statErr, err)
	if err == nil && !strings.HasPrefix(magic, string(start)) {
		err = foreign
	}
	if err != nil {
		file.Close()
		return nil, nil, err
	}
	return file, info, nil
}

func (x *Index) readHeader() error {
	const trailerSize = int64(unsafe.Sizeof(trailer{}))
	var b buffer
	size, last := x.info.Size(), b.take(int(trailerSize))
	if size < trailerSize {
		return x.damaged()
	}
	if _, err := x.file.ReadAt(last, size-trailerSize); err != nil {
		return err
	}
	ends, _ := pattern.CutRaw[trailer](last, 1)
	x.end = ends[0]
	if x.end.sum != x.end.checksum() || size != x.end.blocks*(blockSize+4)+trailerSize {
		return x.damaged()
	}
	if x.end.layout != layout {
		return &UnusableError{x.path, "it was made by another version of robots, or on another kind of machine"}
	}
	x.mapped, x.sound = mapPart(x.file, 0, size), make([]atomic.Uint64, x.end.blocks/64+1)
	for block := int64(0); size <= checkedAtOnce && block < x.end.blocks; block += 64 {
		if _, err := x.read(refTo(block*blockSize, int(min(64, x.end.blocks-block))*blockSize), &b); err != nil {
			return err
		}
	}
	header, err := x.read(x.end.header, &b)
	if err == nil && gob.NewDecoder(bytes.NewReader(header)).Decode(&x.Header) != nil {
		return x.damaged()
	}
	return err
}

// Close must come after all other calls.
func (x *Index) Close() {
	unmap(x.mapped)
	x.mapped = nil
	x.file.Close()
}

// IsExact is part of Source.
func (x *Index) IsExact() bool { return x.Question.Exact }

func (x *Index) damaged() error { return &UnusableError{x.path, "it is cut short or damaged"} }

// unchanged notices a copy over the open file. Building an index again makes a new file, and leaves this one be.
func (x *Index) unchanged() error {
	now, err := x.file.Stat()
	if err == nil && (now.Size() != x.info.Size() || !now.ModTime().Equal(x.info.ModTime())) {
		return fmt.Errorf("the index %s was written to while it was in use: run again", x.path)
	}
	return err
}

func (x *Index) read(ref Ref, b *buffer) ([]byte, error) {
	start, end := ref.offset(), ref.offset()+int64(ref.size())
	first, last := start/blockSize, (end-1)/blockSize
	if x.mapped != nil {
		return x.mapped[start:end], x.check(first, last, x.mapped[first*blockSize:])
	}
	if b.ref != ref {
		blocks := b.take(int(last-first+1) * blockSize)
		if _, err := x.file.ReadAt(blocks, first*blockSize); err != nil {
			return nil, err
		}
		if err := x.check(first, last, blocks); err != nil {
			return nil, err
		}
		b.ref, b.record = ref, blocks[start%blockSize:][:ref.size()]
	}
	return b.record, nil
}

// check compares the blocks from first to last with their checksums, unless that was done.
func (x *Index) check(first, last int64, blocks []byte) (err error) {
	var sums []uint32
	for block := first; block <= last; block++ {
		word, bit := &x.sound[block/64], uint64(1)<<(block%64)
		if word.Load()&bit != 0 {
			continue
		}
		if sums == nil {
			if sums, err = x.sums(first, int(last-first+1)); err != nil {
				return err
			}
		}
		if checksum(blocks[(block-first)*blockSize:][:blockSize]) != sums[block-first] {
			return x.damaged()
		}
		word.Or(bit)
	}
	return nil
}

func (x *Index) sums(first int64, n int) (sums []uint32, err error) {
	var raw []byte
	if offset := x.end.blocks*blockSize + 4*first; x.mapped != nil {
		raw = x.mapped[offset:]
	} else {
		raw = new(buffer).take(4 * n)
		_, err = x.file.ReadAt(raw, offset)
	}
	sums, _ = pattern.CutRaw[uint32](raw, n)
	return sums, err
}

func (x *Index) warm(ref Ref) byte {
	if x.mapped == nil {
		return 0
	}
	return touch(x.mapped[ref.offset():][:ref.size()])
}

func (x *Index) slotAt(place int64) Ref { return refTo(x.end.table+place*slotSize, slotSize) }

// Find sets the standing of each query. Each step is a loop of its own, so that the processor waits for many reads
// of memory at once.
func (x *Index) Find(queries []Query) error {
	for i := range queries {
		q := &queries[i]
		site, _ := SiteOf(q.URL.Origin)
		q.hash, q.Grounds = hashOf(site), Grounds{}
		q.place = firstSlot(q.hash, x.end.slots)
	}
	var sum byte
	for i := range queries {
		sum += x.warm(x.slotAt(queries[i].place))
	}
	runtime.KeepAlive(sum)
	var b buffer
	for i := range queries {
		if err := x.probe(&queries[i], &b); err != nil {
			return err
		}
	}
	warmSites(x, queries)
	for i := range queries {
		for q := &queries[i]; q.site != 0; {
			record, err := x.read(q.site, &b)
			if err != nil {
				return err
			}
			if q.readSite(record) {
				break
			}
			if err := x.probe(q, &b); err != nil {
				return err
			}
		}
	}
	return nil
}

// probe goes on to the next site with the query's hash, or to a free slot.
func (x *Index) probe(q *Query, b *buffer) error {
	for {
		record, err := x.read(x.slotAt(q.place), b)
		if err != nil {
			return err
		}
		if q.place++; q.place == x.end.slots {
			q.place = 0
		}
		slots, _ := pattern.CutRaw[slot](record, 1)
		if q.site = slots[0].site; q.site == 0 || slots[0].hash == q.hash {
			return nil
		}
	}
}

func warmSites(s Store, queries []Query) {
	var sum byte
	for i := range queries {
		sum += s.warm(queries[i].site)
	}
	runtime.KeepAlive(sum)
}
