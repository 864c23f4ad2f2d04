// Package sitemapstate remembers, in a file, which URLs have been printed and
// with which lastmod.
//
// The file is a bbolt database. In version 1 the bucket "robots-sitemap-state"
// holds "version", in decimal. The bucket "shards" maps the first 2 bytes of the
// SHA-256 of a URL to records, oldest first. A record is the next 8 bytes of that
// hash, then the first 8 of the SHA-256 of a lastmod, a date being spelt as RFC
// 3339 in UTC. Few keys keep the file small, and any order of URLs equally fast.
package sitemapstate

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/robots/robots/internal/engine/panics"
	"github.com/robots/robots/internal/read/date"
)

const (
	version                    = 1
	keySize, idSize, stampSize = 2, 8, 8
	// datesKept is above 1 because a URL listed twice with two dates would
	// otherwise seem to change on every run.
	datesKept = 8
	// leastBatch is the fewest URLs between commits. The run after a killed one repeats up to a batch.
	leastBatch = 10_000
	lockWait   = time.Second
)

var (
	metaBucket  = []byte("robots-sitemap-state")
	versionKey  = []byte("version")
	shardBucket = []byte("shards")

	errForeign = errors.New("not a state file of robots sitemap")
	errDamaged = errors.New("it is damaged or half made, as by a full disk: delete it to start afresh")
	// errUnreadable is for a file that may be either.
	errUnreadable = fmt.Errorf("%w, or one left half made, as by a full disk: name another file, or delete this one",
		errForeign)
)

// A State is an open file, which it locks. It is not safe for concurrent use.
type State struct {
	path string
	db   *bbolt.DB
	// pending has the shards that differ from the file.
	pending map[string][]byte
	// added and committed count this run's fresh URLs.
	added, committed int
}

// Open opens the file at path, or creates it.
func Open(path string) (*State, error) {
	s := &State{path: path, pending: map[string][]byte{}}
	err := s.guard(func() (err error) {
		s.db, err = bbolt.Open(path, 0o644, &bbolt.Options{Timeout: lockWait})
		switch {
		case errors.Is(err, bolterrors.ErrTimeout):
			return errors.New("another run is using it")
		case errors.Is(err, bolterrors.ErrInvalid):
			return errUnreadable
		case err != nil && strings.Contains(err.Error(), "file size too small"): // bbolt has no value for this
			return errDamaged
		case err != nil:
			return err
		}
		return s.db.Update(prepare)
	})
	if err != nil {
		if s.db != nil {
			s.db.Close()
		}
		return nil, err
	}
	return s, nil
}

func prepare(tx *bbolt.Tx) error {
	file, err := os.Stat(tx.DB().Path())
	if err == nil && file.Size() < tx.Size() {
		return errDamaged
	}
	if first, _ := tx.Cursor().First(); first == nil {
		return create(tx)
	}
	meta := tx.Bucket(metaBucket)
	if meta == nil {
		return errForeign
	}
	found, _ := strconv.Atoi(string(meta.Get(versionKey)))
	switch {
	case found > version:
		return fmt.Errorf("it has format version %d, and this robots reads version %d: upgrade robots",
			found, version)
	case found != version || tx.Bucket(shardBucket) == nil:
		return errForeign
	}
	return nil
}

func create(tx *bbolt.Tx) error {
	meta, err := tx.CreateBucket(metaBucket)
	if err != nil {
		return err
	}
	if _, err := tx.CreateBucket(shardBucket); err != nil {
		return err
	}
	return meta.Put(versionKey, []byte(strconv.Itoa(version)))
}

// guard names the file in errors. bbolt maps the file into memory and trusts
// it, so damage shows as a panic or a fault.
func (s *State) guard(use func() error) error {
	err := panics.Catch(func(cause any) error { return fmt.Errorf("%w (%v)", errDamaged, cause) }, use)
	if err != nil {
		return fmt.Errorf("state file %s: %w", s.path, err)
	}
	return nil
}

// Add reports whether url is new or has a new lastmod. The file knows nothing of
// it until Commit.
func (s *State) Add(url, lastmod string) (fresh bool, err error) {
	if date, err := date.Parse(lastmod); err == nil {
		lastmod = date.First.UTC().Format(time.RFC3339Nano)
	}
	hash, stamp := sha256.Sum256([]byte(url)), sha256.Sum256([]byte(lastmod))
	key, id := hash[:keySize], hash[keySize:keySize+idSize]
	record := slices.Concat(id, stamp[:stampSize])
	shard, err := s.shard(key)
	if err != nil {
		return false, err
	}
	var earlier []int // where the URL's records are
	for at := 0; at+len(record) <= len(shard); at += len(record) {
		if bytes.HasPrefix(shard[at:], record) {
			return false, nil
		} else if bytes.HasPrefix(shard[at:], id) {
			earlier = append(earlier, at)
		}
	}
	if len(earlier) >= datesKept {
		shard = slices.Delete(shard, earlier[0], earlier[0]+len(record))
	}
	s.pending[string(key)] = append(shard, record...)
	s.added++
	return true, nil
}

func (s *State) shard(key []byte) (records []byte, err error) {
	if records, ok := s.pending[string(key)]; ok {
		return records, nil
	}
	err = s.guard(func() error {
		return s.db.View(func(tx *bbolt.Tx) error {
			records = bytes.Clone(tx.Bucket(shardBucket).Get(key))
			return nil
		})
	})
	return records, err
}

// Due reports whether enough awaits Commit. A commit rewrites most of the file,
// so batches grow with the run to keep commits few.
func (s *State) Due() bool { return s.added-s.committed >= max(leastBatch, s.committed/4) }

// Commit records all that was added, or none of it.
func (s *State) Commit() error {
	if len(s.pending) == 0 {
		return nil
	}
	defer clear(s.pending)
	s.committed = s.added
	return s.guard(func() error {
		return s.db.Update(func(tx *bbolt.Tx) error {
			shards := tx.Bucket(shardBucket)
			// bbolt splits pages only at the end, so keys out of order cost quadratic time.
			for _, key := range slices.Sorted(maps.Keys(s.pending)) {
				if err := shards.Put([]byte(key), s.pending[key]); err != nil {
					return err
				}
			}
			return nil
		})
	})
}

// Close forgets what was not committed, and unlocks the file.
func (s *State) Close() error { return s.db.Close() }
