package catalogue

import (
	"cmp"
	"strings"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/syntax"
)

// Read returns the crawler that a name or a whole User-Agent header stands for,
// and its entry if it has one. The command, the service and the Gate all ask here.
func (c *Catalogue) Read(name string) (dialect.Agent, *Entry) {
	s := Sender{Name: strings.TrimSpace(name)}
	s.Entry = cmp.Or(c.Member(s.Name), c.byTitle[syntax.Fold(s.Name)])
	if s.Entry == nil && strings.ContainsAny(name, "/(") {
		s = c.Sender(name)
	}
	if s.Entry != nil {
		return s.Entry.Agent(), s.Entry
	}
	return dialect.Agent{Name: s.Name, Fallbacks: dialect.HeaderFallbacks(name)}, nil
}

// Identify returns the entry that a User-Agent header claims to be, or nil. A
// client with a name of its own is not taken for a crawler that it only mentions.
func (c *Catalogue) Identify(header string) *Entry { return c.Sender(header).Entry }

// A Sender is who a User-Agent header says that it comes from.
type Sender struct {
	Name string
	// Entry is nil unless the catalogue knows it.
	Entry *Entry
	// Crawls is false for browsers, apps and plain HTTP libraries.
	Crawls bool
}

// Sender reads a User-Agent header, in a time that does not depend on the catalogue's size.
func (c *Catalogue) Sender(text string) Sender {
	var buffer [32]word // enough for most headers, and not on the heap
	h := scan(text, buffer[:0])
	product := h.product(0, len(text))
	if !product.borrowed() {
		return sender(product.name, c.entryOf(&h, product), h.crawlsAs(product))
	}
	// A browser's header may hold the name of any app, phone or toolbar, so not every name counts.
	e := c.tokens.first(&h, 0, len(text), h.vouchesFor)
	if e != nil {
		return sender(e.Name, e, true)
	}
	name := h.hiddenName()
	if name == "" {
		return Sender{Name: product.name}
	}
	return sender(name, c.Member(name), true)
}

func sender(name string, e *Entry, crawls bool) Sender {
	if e != nil {
		return Sender{e.Name, e, true}
	}
	return Sender{name, nil, crawls}
}

// entryOf finds the entry of a client that has a name of its own.
func (c *Catalogue) entryOf(h *header, p product) *Entry {
	// A company's app may share the name of its crawler, or start as its family does.
	isApp := !p.declared && (p.around&(handheld|embedded) != 0 || p.is&app != 0 && p.around&platform != 0)
	if isApp && !h.saysBot() {
		return c.tokens.first(h, 0, p.end, func(t token) bool { return t.rarity == unique })
	}
	e := c.Lookup(p.name)
	if e == nil && p.is&app == 0 {
		e = c.Member(p.name)
	}
	if e == nil {
		e = c.tokens.first(h, 0, p.start, h.vouchesFor)
	}
	if e == nil {
		e = c.tokens.first(h, p.start, p.end, func(t token) bool {
			return t.rarity == unique || t.rarity > generic && p.is&app == 0
		})
	}
	return e
}

// IsBrowser reports whether a product is one that clients borrow, so that it names no one.
func IsBrowser(product string) bool {
	first, _, _ := strings.Cut(syntax.Fold(product), " ")
	return first == "" || first == "mozilla" || first == "msie" || first == "opera"
}
