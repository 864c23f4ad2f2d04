package index

import (
	"bytes"
	"encoding/gob"
	"errors"
	"hash/crc32"
	"io/fs"
	"math/bits"

	"github.com/robots/robots/internal/engine/pattern"
	"github.com/robots/robots/internal/output/draft"
)

// A file is the magic, the records, the header, the table, a checksum for each block of all those, and a trailer.
// Numbers are in the byte order of the machine that made it.
const (
	magic     = "\x89robots index\r\n\x00"
	blockSize = 1 << 10
	// layout changes with any change to the records or to what is compiled into them.
	layout = 3
)

type trailer struct {
	// blocks is how many have a checksum. The table is a number of slots from an offset.
	blocks, table, slots int64
	header               Ref
	layout, sum          uint32
}

func (t trailer) checksum() uint32 {
	t.sum = 0
	return checksum(pattern.AppendRaw(nil, t))
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func checksum(block []byte) uint32 { return crc32.Checksum(block, castagnoli) }

// A slot of the table is free if it has no site. A site whose own slot is taken has the next free one.
type slot struct {
	hash uint64
	site Ref
}

const slotSize = 16

func firstSlot(hash uint64, slots int64) int64 {
	place, _ := bits.Mul64(hash, uint64(slots))
	return int64(place)
}

// A Writer makes the file of an index. It is safe to share.
type Writer struct {
	ruleWriter
	path  string
	file  *draft.File
	sites []slot
	// sums are those of the blocks that were written, and pending is what follows them.
	sums    []uint32
	pending []byte
}

// Create starts an index. One of that name stays as it is until Finish, and any other file for good.
func Create(path string) (*Writer, error) {
	if err := replaceable(path); err != nil {
		return nil, err
	}
	file, err := draft.Create(path)
	if err != nil {
		return nil, err
	}
	w := &Writer{path: path, file: file, pending: []byte(magic)}
	w.write = w.append
	return w, nil
}

func replaceable(path string) error {
	file, _, err := openFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return file.Close()
}

// AddSite stores the standings of all the spellings of a site, which must not have been added before.
func (w *Writer) AddSite(site string, standings *[Spellings]Standing) error {
	record := appendSite(make([]byte, 0, 256), site, standings)
	w.mu.Lock()
	defer w.mu.Unlock()
	ref, err := w.append(record)
	w.sites = append(w.sites, slot{hashOf(site), ref})
	return err
}

func (w *Writer) size() int64 { return int64(len(w.sums))*blockSize + int64(len(w.pending)) }

func (w *Writer) append(record []byte) (Ref, error) {
	ref := refTo(w.size(), len(record))
	w.pending = append(append(w.pending, record...), make([]byte, padding(len(record)))...)
	if len(w.pending) < 1<<20 {
		return ref, nil
	}
	return ref, w.flush()
}

// flush writes the whole blocks that are pending.
func (w *Writer) flush() error {
	whole := len(w.pending) / blockSize * blockSize
	for at := 0; at < whole; at += blockSize {
		w.sums = append(w.sums, checksum(w.pending[at:at+blockSize]))
	}
	_, err := w.file.Write(w.pending[:whole])
	w.pending = append(w.pending[:0], w.pending[whole:]...)
	return err
}

func (w *Writer) fillBlock() {
	w.pending = append(w.pending, make([]byte, -len(w.pending)&(blockSize-1))...)
}

// Finish gives the file its name. It fills in the header's Catalogue.
func (w *Writer) Finish(header Header) (err error) {
	header.Catalogue = CatalogueDigest()
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(header); err != nil {
		return err
	}
	end := trailer{layout: layout}
	if end.header, err = w.addOnce(encoded.Bytes()); err != nil {
		return err
	}
	w.stored = nil
	w.fillBlock()
	table := w.table()
	end.table, end.slots = w.size(), int64(len(table))
	for i := range table {
		if _, err := w.append(pattern.AppendRaw(make([]byte, 0, slotSize), table[i])); err != nil {
			return err
		}
	}
	w.fillBlock()
	if err := w.flush(); err != nil {
		return err
	}
	end.blocks = int64(len(w.sums))
	end.sum = end.checksum()
	if _, err := w.file.Write(pattern.AppendRaw(pattern.AppendRaw(nil, w.sums...), end)); err != nil {
		return err
	}
	return w.file.FinishIf(func() error { return replaceable(w.path) })
}

func (w *Writer) table() []slot {
	table := make([]slot, len(w.sites)*3/2+1)
	for _, s := range w.sites {
		place := firstSlot(s.hash, int64(len(table)))
		for table[place].site != 0 {
			place = (place + 1) % int64(len(table))
		}
		table[place] = s
	}
	return table
}

// Discard drops a file that was not finished.
func (w *Writer) Discard() { w.file.Discard() }
