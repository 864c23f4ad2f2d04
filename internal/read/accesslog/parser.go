package accesslog

import (
	"strings"
)

// maxDepth is how many wrappers may be around a line.
const maxDepth = 6

// A parser takes each line for what it looks like, so logs of several formats
// may be joined in one stream.
type parser struct {
	Options
	stats Stats
	seen  observations

	// entry is what the last line held, and clock its time.
	entry entry
	clock clock
	// depth is how many wrappers are around the line in hand.
	depth int
	// outerTime is a wrapper's time, for a format that leaves its own there.
	outerTime string

	w3c     w3c
	records [maxDepth + 1]record
	// unfinished has the start of a line that a container runtime split, for stdout and for stderr.
	unfinished [2]string
	recent     recentIDs
}

// parse fills p.entry from a line. A format is tried before any wrapper, since some formats start
// as a wrapper does, with a time.
func (p *parser) parse(line string) error {
	// A log that was truncated under a running server starts with NULs.
	for line != "" && (line[0] == ' ' || line[0] == '\t' || line[0] == 0) {
		line = line[1:]
	}
	if line == "" {
		return errAside
	}
	switch err := p.text(line); {
	case err != errMalformed:
		return err
	case line[0] == '{':
		return p.json(line)
	}
	return p.prefixed(line)
}

// inside parses what a wrapper held.
func (p *parser) inside(line string) error {
	if p.depth == maxDepth {
		return errMalformed
	}
	p.depth++
	defer func() { p.depth-- }()
	return p.parse(strings.TrimRight(line, "\r\n"))
}

// text reads the formats that are not JSON.
func (p *parser) text(line string) error {
	switch {
	case line[0] == '#':
		p.w3c.directive(line)
		return errAside
	case p.Layout != nil:
		return p.layout(p.Layout, line)
	case line[0] == '{':
		return errMalformed
	}
	err := p.combined(line)
	if err == errMalformed && p.w3c.split(line) {
		return p.fields(&w3cFormat, &p.w3c)
	}
	for i := 0; err == errMalformed && i < len(textFormats); i++ {
		err = p.layout(textFormats[i], line)
	}
	if err == errMalformed {
		return p.haproxy(line)
	}
	return err
}
