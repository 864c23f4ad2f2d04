package catalogue

import (
	"slices"
	"strings"

	"github.com/robots/robots/internal/engine/syntax"
)

// This file is Sender for a web server, which has only regular expressions. They are in the
// syntax that PCRE and Go share, and have no quote, no brace and no dollar sign but the anchor.

// A Place is where in a header a name counts. The names go between its two parts.
type Place struct{ Before, After string }

var (
	// AsProduct is where a client gives its own name.
	AsProduct = Place{`(?i)^(?:.*compatible;[ +]?)?`, `(?:[/;()]| [^a-z]| http|$)`}
	// Anywhere adds the rest of a header that starts as a browser's, but not links, nor what follows "like".
	Anywhere = Place{`(?i)^(?:.*compatible;[ +]?|Mozilla.*(?:[;(,]|[^e] |[^k]e ))?`, `(?:[^\w.-]|$)`}
	// AsWord takes in links too, by which alone some crawlers are known.
	AsWord = Place{`(?i)(?:^|[^\w-])`, `(?:[^\w-]|$)`}
)

const (
	// StockBrowser matches the commonest browsers' headers whole, and quickly.
	StockBrowser = `^Mozilla/5\.0 \((?:Windows|Macintosh|X11|Linux|Android|iPhone|iPad)[^)+@/]*\) ` +
		`(?:AppleWebKit/[\d.]+ \(KHTML, like Gecko\)|Gecko/[\d.]+)` +
		`(?: (?:Chrome|Mobile|Safari|Version|Firefox|Edg|EdgA|EdgiOS|OPR|CriOS|FxiOS|GSA|` +
		`SamsungBrowser|YaBrowser)(?:/[\w.]+)?)+$`
	// InApp matches the browsers inside the commonest apps, from which shops get many visitors.
	InApp = ` Mobile(?:/\w+)? (?:Safari/[\d.]+ )?` +
		`(?:Instagram |\[FB|\[Pinterest/|\[LinkedInApp|Line/|MicroMessenger/|musical_ly|Snapchat/|DuckDuckGo/|Ddg/)`
	// App matches what the toolkits of phones and desktops add to an app's name, which may be any.
	App = `CFNetwork/|Dalvik/|Electron/`
	// AnyBot matches a client that calls itself a crawler, unless it matches NoBot too.
	AnyBot = `(?i)(?:^|compatible;[ +]?)[\w.-]*` + botEnding + `(?:[/;)]| [(+\d]|$)|[ ;(][\w.-]*` + botEnding + `/\d`

	botEnding = `(?:bot|crawler|spider|scraper)`
)

// NoBot matches the names that only look like a crawler's, and those of services that watch a site for its owner.
func NoBot() string { return `(?i)` + strings.Join(slices.Concat(falseBots, serviceWords), "|") }

var serviceWords = []string{"uptime", "monitor", "health", "pingbot", "webhook"}

// IsService reports whether a name is that of a monitor or a webhook, which works for the site's owner.
func IsService(name string) bool { return containsAny(syntax.Fold(name), serviceWords) }

// SaysCrawler reports whether a name has a word such as "bot" or "spider", and is no service's.
func SaysCrawler(name string) bool {
	folded := syntax.Fold(name)
	return (hasBot(name, folded) || containsAny(folded, sureWords)) && !IsService(name)
}

// IsLibrary reports whether a name is that of a program, such as Wget, that fetches for whatever calls it.
func IsLibrary(name string) bool { return signsOfName(syntax.Fold(name))&library != 0 }

// A Mark is a name that a crawler's header holds.
type Mark struct {
	Name  string
	Place Place
}

// Marks returns the names by which a crawler's requests are known. A name that browsers or
// apps send too has none, and neither has a token that makes no requests.
func (c *Catalogue) Marks(name string) []Mark {
	e := c.Lookup(name)
	if e == nil {
		return strangerMarks(name)
	}
	var marks []Mark
	for _, text := range slices.Concat([]string{e.Name}, e.HeaderTokens) {
		switch t := c.tokens[syntax.Fold(text)]; {
		case e.ControlOnly, t.entry != e:
		case t.rarity == unique:
			marks = append(marks, Mark{text, Anywhere})
		default:
			marks = append(marks, Mark{text, AsProduct})
		}
	}
	return marks
}

func strangerMarks(name string) []Mark {
	folded := syntax.Fold(name)
	switch {
	case !isTellingWord(folded) && (hasBot(name, folded) || endsInAny(folded, sureEndings)):
		return []Mark{{name, Anywhere}}
	case IsBrowser(name), !isName(folded), isModel(folded), signsOfName(folded)&^library != 0:
		return nil
	}
	return []Mark{{name, AsProduct}}
}
