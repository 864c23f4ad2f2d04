package robots

import "github.com/robots/robots/internal/engine/dialect"

// An Agent describes a crawler to [File.For]. The zero Agent is a crawler that
// no file names. The agents package has these for well-known crawlers.
type Agent struct {
	// Name is a name such as "ShopBot", a product such as "ShopBot/1.0", or a
	// whole User-Agent header. From a header, the product after "compatible;"
	// is taken, or else the first. If that has several words and no group, as
	// "FigTree python-requests/2.31" may not, its first word is tried next.
	Name string
	// Fallbacks are the names to try, in order, before the * group.
	Fallbacks []string
	// NamedOnly is set for a crawler that ignores the * group.
	NamedOnly bool
	Dialect   Dialect
	// UsageTokens has, for a purpose, the name by which the crawler's operator lets
	// sites refuse it, as Google-Extended does for Googlebot. See [Policy.Usage].
	UsageTokens map[Purpose]string
}

// A Dialect is one way to read a robots.txt.
type Dialect uint8

const (
	// RFC9309, the default, is the standard read politely: typos that Google
	// forgives are forgiven, names may hold digits, and escapes are normalised.
	RFC9309 Dialect = iota
	// Google gives the verdicts of Google's open-source parser. Like it, it
	// expects URLs that are already percent-encoded.
	Google
	// Yandex reads strictly, ranks rules without their wildcards, and takes an
	// empty Disallow for "Allow: /". It compares URLs as given.
	Yandex
	// Draft1996 is the Internet draft of 1996: no wildcards, and the first
	// matching line wins.
	Draft1996
	// Original1994 is the first standard: no wildcards and no Allow.
	Original1994
)

// String returns "rfc9309", "google", "yandex", "1996" or "1994".
func (d Dialect) String() string { return dialect.Dialect(d).String() }

// MarshalText returns the name that String does.
func (d Dialect) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText accepts the names that String returns, in any letter case.
func (d *Dialect) UnmarshalText(name []byte) error {
	parsed, err := dialect.Parse(string(name))
	if err == nil {
		*d = Dialect(parsed)
	}
	return err
}
