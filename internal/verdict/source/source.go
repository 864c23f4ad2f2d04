// Package source loads a robots.txt from wherever the user says it is.
package source

import (
	"fmt"
	"io"
	"os"

	"github.com/robots/robots/internal/crawl/fetch"
	"github.com/robots/robots/internal/crawl/store"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/read/weburl"
)

// Stdin is the name of standard input.
const Stdin = "-"

// Overhang is how much is read past the limit, to tell the owner what is lost.
const Overhang = 64 << 10

// A Source is a robots.txt and where it came from.
type Source struct {
	Name string
	Doc  *syntax.Document
	// Lost is the start of what lies past the size limit.
	Lost string
	// The rest is set only for a file from the web.
	URL      weburl.URL
	Response *fetch.Response
	Record   *store.Record
}

// New makes a source of text that is already at hand.
func New(name string, body []byte) *Source {
	s := &Source{Name: name, Doc: syntax.Parse(body)}
	if s.Doc.Truncated {
		s.Lost = string(body[syntax.MaxSize:min(len(body), syntax.MaxSize+Overhang)])
	}
	return s
}

// Open opens the named file, or returns stdin for Stdin.
func Open(name string, stdin io.Reader) (io.ReadCloser, error) {
	if name == Stdin {
		return io.NopCloser(stdin), nil
	}
	return os.Open(name)
}

// Read loads a file or standard input.
func Read(name string, stdin io.Reader) (*Source, error) {
	f, err := Open(name, stdin)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	body, err := io.ReadAll(io.LimitReader(f, syntax.MaxSize+Overhang))
	if err != nil {
		return nil, err
	}
	return New(name, body), nil
}

// Warnings names the ways in which the file is not what its owner thinks.
func (s *Source) Warnings() []string {
	var warnings []string
	name := s.Name
	if name == Stdin {
		name = "standard input"
	}
	if s.Response != nil && s.Unread() == nil && s.Response.Problem() != "" {
		warnings = append(warnings, name+" gives no file ("+s.Response.Problem()+"), so today's crawlers may fetch everything")
	} else if path := s.URL.Path(); path != "" && path != dialect.RobotsTxt {
		warnings = append(warnings, name+" is not the site's /robots.txt, so no crawler reads it")
	}
	switch foreign := s.Doc.Foreign(); foreign {
	case "":
	case syntax.UTF16:
		warnings = append(warnings, name+" is UTF-16 text, in which crawlers find no rules: save it as UTF-8")
	case syntax.WARC:
		warnings = append(warnings, "verdicts may come from another site's rules, since "+name+" is "+string(foreign)+": take the one robots.txt out of it first")
	case syntax.Packed:
		warnings = append(warnings, "its rules go unread, since "+name+" is "+string(foreign)+": unpack it first")
	default:
		const format = "%s is %s, not a robots.txt%s; crawlers obey only the lines that they can read in it, " +
			"so serve the rules as plain text at /robots.txt"
		warnings = append(warnings, fmt.Sprintf(format, name, foreign, s.Redirect()))
	}
	if s.Doc.Truncated {
		warnings = append(warnings, fmt.Sprintf("%s is over the limit of %d KiB: crawlers stop reading at line %d, and Yandex ignores the whole file",
			name, syntax.MaxSize>>10, len(s.Doc.Lines)))
	}
	return warnings
}
