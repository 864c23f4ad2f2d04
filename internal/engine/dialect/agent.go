package dialect

import (
	"strings"

	"github.com/robots/robots/internal/engine/syntax"
)

// An Agent is a crawler as a robots.txt sees it. One without a name is a
// crawler that no file names.
type Agent struct {
	Name      string
	Fallbacks []string
	NamedOnly bool
	Dialect   Dialect
	// UsageTokens has, for a purpose, the name by which its operator lets sites refuse it.
	UsageTokens map[Purpose]string
}

// Everyone is the name of the group for crawlers that have none of their own.
const Everyone = "*"

// Product reduces a User-Agent header to the crawler's name: the product after
// "compatible;", or else the first. A plain name is returned as it is.
func Product(header string) string {
	if strings.IndexByte(header, '/') < 0 && strings.IndexByte(header, '(') < 0 {
		return strings.TrimSpace(header)
	}
	const marker = "compatible;"
	if at := strings.Index(syntax.Fold(header), marker); at >= 0 {
		if product := firstProduct(header[at+len(marker):]); product != "" {
			return product
		}
	}
	return firstProduct(header)
}

// firstProduct keeps inner spaces, since "Sogou web spider/4.0" is one name.
func firstProduct(s string) string {
	if end := strings.IndexAny(s, "/(;)"); end >= 0 {
		s = s[:end]
	}
	s = strings.TrimSpace(s)
	// What follows a name without a version is a link or a bare number.
	for i := 1; i < len(s); i++ {
		if s[i-1] == ' ' && (!isLetter(s[i]) || strings.HasPrefix(s[i:], "http")) {
			return strings.TrimSpace(s[:i])
		}
	}
	return s
}

// HeaderFallbacks returns the other name that a header may mean. "Sogou web spider/4.0" is one name, but
// "FigTree python-requests/2.31" is two products, and nothing in them tells which is which.
func HeaderFallbacks(header string) []string {
	product := Product(header)
	first, _, hasMore := strings.Cut(product, " ")
	if !hasMore || product == strings.TrimSpace(header) {
		return nil
	}
	return []string{first}
}
