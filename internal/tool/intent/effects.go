package intent

import (
	"github.com/robots/robots/internal/engine/catalogue"
	"github.com/robots/robots/internal/verdict/harm"
)

// Effects is what a new file brings about that its owner may not expect. Crawlers go by their labels.
type Effects struct {
	// SearchLosses has the serious losses that harm.Change finds, widest first.
	SearchLosses []Loss
	// AssetLoss is of stylesheets or scripts, for the search crawlers whose widest loss does not take those in.
	AssetLoss Loss
	// Crawlers has those on whom each other effect falls.
	Crawlers       map[Effect][]string
	BlockedSitemap string
	// NotableBans are the new bans that do something else than the crawler's class suggests.
	NotableBans []*catalogue.Entry
	// Overturned are the old rules that no longer hold for some crawler.
	Overturned []string
	// Outranking are the rules that were never asked for, and are there to beat the file's wildcards.
	Outranking []string
	Unreached  Unreached
	// ListedFiles counts the files of Site, if some had to be blocked one by one.
	ListedFiles int
	// PartialNames reports a dialect in which a group also binds the crawlers whose name overlaps its own.
	PartialNames bool
}

// A Loss is a part of the site that is newly blocked for some search crawlers.
type Loss struct {
	harm.Part
	Who []string
}

// An Effect is one way in which a crawler can fare.
type Effect int

const (
	SitemapBlocked     Effect = iota // a leading engine may fetch pages, but not BlockedSitemap
	AdsStopped                       // an advertising crawler loses pages, though nobody named it
	Admitted                         // Only lifts its ban
	StillBlocked                     // Only or Except leaves it out of the ban, but the old file blocks it
	Opened                           // it was shut out, and gains by Allow
	NotOpened                        // it is banned by name, and so does not
	Exempt                           // it may fetch what Disallow blocks for the rest
	Slowed                           // a search crawler gets a long delay
	LongerDelay                      // it keeps a longer delay than was asked for
	IgnoresDelay                     // it takes no notice of the new delay
	ExceptedButRefused               // Except leaves it out of the ban, but a signal refuses it training
	IgnoresFile                      // it is blocked, but says that it ignores robots.txt
	ChangedToo                       // a User-agent line for another addresses it too, by its first word
)
