package importing

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/publicsuffix"

	"github.com/robots/robots/internal/crawl/archive"
	"github.com/robots/robots/internal/crawl/unseen"
	"github.com/robots/robots/internal/read/dataset"
	"github.com/robots/robots/internal/read/weburl"
)

// startSize is how much of a file is read to tell its kind.
const startSize = 4 << 10

func (j *job) readTree(dir string) error {
	found := func() int {
		return j.result.Files + j.result.WARCs + j.result.Archives + j.result.Tables + j.result.Errors
	}
	before := found()
	if err := j.readFolder(dir); err != nil || found() > before {
		return err
	}
	return errors.New("nothing was imported, since the folder holds no WARC file, no other archive, " +
		"and no file named by its host, as in shop.example.txt")
}

// readFolder takes names a few at a time, where filepath.WalkDir would hold all of a folder's.
func (j *job) readFolder(dir string) error {
	f, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer f.Close()
	for {
		entries, err := f.ReadDir(1024)
		for _, entry := range entries {
			name := filepath.Join(dir, entry.Name())
			if err := j.carryOn(name, j.readEntry(name, entry)); err != nil {
				return err
			}
		}
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// readEntry follows a link to a file, but not to a folder, which might hold the link.
func (j *job) readEntry(name string, entry fs.DirEntry) error {
	hidden := strings.HasPrefix(entry.Name(), ".")
	if entry.IsDir() && !hidden {
		return j.readFolder(name)
	}
	info, err := os.Stat(name)
	switch {
	case hasSuffix(name, "-wal") || hasSuffix(name, "-shm") || err == nil && os.SameFile(info, j.self):
		return nil // the files of an open archive
	case hidden || errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular():
		err = errUnknownKind
	case j.Table.URLField != "" && (dataset.IsHidden(entry.Name()) || dataset.IsCompanion(entry.Name())):
		err = errUnknownKind
	case err == nil:
		err = j.readFile(name, info)
	}
	if err != errUnknownKind && err != errZip {
		return err
	}
	j.remarks.add(skippedFile, name)
	return nil
}

// readSaved imports a robots.txt that somebody saved.
func (j *job) readSaved(origin weburl.Origin, f *os.File, info fs.FileInfo) error {
	text := make([]byte, min(info.Size(), archive.MaxBody))
	if _, err := f.ReadAt(text, 0); err != nil {
		return err
	}
	j.result.Files++
	return j.addSaved(origin.String(), cmp.Or(j.At, info.ModTime()), http.StatusOK, text)
}

// addSaved stores an answer of which only the status and the text are known.
func (j *job) addSaved(origin string, at time.Time, status int, text []byte) error {
	return j.writer.add(len(text), func() item {
		var body archive.Body
		problem := unseen.Problem(status, nil, text, nil)
		if problem == "" && status == http.StatusOK {
			body = archive.NewBody(text)
		}
		return item{isAnswer: true, write: func(tx *archive.Tx) bool {
			answer := archive.Answer{Status: status, Problem: problem, Body: tx.Keep(body)}
			conflict := tx.Contradicts(origin, at, answer)
			if conflict {
				j.remarks.add(conflictingFile, origin)
			}
			return tx.Add(origin, at, answer) && !conflict
		}}
	})
}

var (
	namedAsWARC = regexp.MustCompile(`(?i)\.warc(\.gz|\.zst|\.xz|\.bz2)?$`)
	// A colon cannot be in every system's file names. wget writes + for it on Windows.
	savedPort = regexp.MustCompile(`(?i)(?:[:_+]|%3A)(\d{1,5})$`)
	// startsAsRobotsTxt passes over comments, but not the line that starts a script.
	startsAsRobotsTxt = regexp.MustCompile(`(?i)^\x{FEFF}?(?:\s|#(?:[^!\r\n][^\r\n]*)?[\r\n])*` +
		`(?:user-agent|sitemap|disallow|allow|crawl-delay|host|clean-param|content-signal)[ \t]*:`)
	namesAgent = regexp.MustCompile(`(?i)[\r\n][ \t]*user-agent[ \t]*:`)

	privateDomains = []string{"example", "test", "invalid", "localhost", "local", "internal", "lan", "home", "corp"}
	// extensions are top-level domains that more often end the name of an ordinary file.
	extensions = strings.Fields("md sh py pl pm rs cc so ps tf mk ml ac am la java zip mov map new save run properties")
)

func readsAsRobotsTxt(text []byte) bool {
	start := text[:min(len(text), startSize)]
	return startsAsRobotsTxt.Match(start) || namesAgent.Match(start)
}

func hasSuffix(name, suffix string) bool {
	return len(name) >= len(suffix) && strings.EqualFold(name[len(name)-len(suffix):], suffix)
}

// originOf returns the origin that a file is named by. Its start decides where the name could be a host's or not.
func originOf(path, scheme string, start []byte) (_ weburl.Origin, ok bool) {
	name, sure := filepath.Base(path), false
	if strings.EqualFold(name, "robots.txt") {
		whole, _ := filepath.Abs(path)
		name = filepath.Base(filepath.Dir(whole)) + "-robots.txt"
	}
	for _, suffix := range []string{"-robots.txt", "_robots.txt", ".robots.txt", ".txt"} {
		if hasSuffix(name, suffix) {
			name, sure = name[:len(name)-len(suffix)], suffix != ".txt"
			break
		}
	}
	if m := savedPort.FindStringSubmatch(name); m != nil {
		name = strings.TrimSuffix(name, m[0]) + ":" + m[1]
		scheme = cmp.Or(map[string]string{"80": "http", "443": "https"}[m[1]], scheme)
	}
	origin, err := weburl.NewOrigin(cmp.Or(scheme, "https"), name)
	host := origin.Hostname()
	_, notAddress := netip.ParseAddr(strings.Trim(host, "[]"))
	if err != nil || notAddress == nil || host == "localhost" {
		return origin, err == nil
	}
	labels := strings.Split(host, ".")
	top := labels[len(labels)-1]
	switch _, public := publicsuffix.PublicSuffix("a.a." + top); {
	case len(labels) < 2 || slices.Contains(labels, "") || !public && !slices.Contains(privateDomains, top):
		return origin, false
	case sure || labels[0] == "www":
		return origin, true
	}
	// A script or a note may quote a robots.txt, but is seldom named .txt as well.
	isRobotsTxt := startsAsRobotsTxt.Match(start) || hasSuffix(path, ".txt") && namesAgent.Match(start)
	return origin, labels[0] != "readme" && (!slices.Contains(extensions, top) || isRobotsTxt)
}
