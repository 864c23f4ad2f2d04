package audit

import (
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/tool/lint"
	"github.com/robots/robots/internal/verdict/harm"
)

// A cause is one thing to fix, however many URLs show it. Equal causes fold into one finding.
type cause struct {
	check *lint.Check
	// severity is set only where it is not the check's own.
	severity report.Severity
	// extent is left out where the URLs are pages that search loses: their share then decides.
	extent harm.Extent
	// replaces names a check of lint that tells of the same fault, on the same line.
	replaces string
	// noun is what its URLs are, such as "listed page".
	noun string
	// message starts with the consequence, and headline stands for a long one in the verdict. In these and in
	// remedy, {n} is the count and noun, {home} the home page, and {who}, {what} and {first} the fields below.
	message, headline, remedy string

	// who names the crawlers that it touches, if that is not search engines at large.
	who      string
	audience harm.Audience
	// what tells causes of one kind apart. first does not: only that of the first URL is kept.
	what, first string
	// file, line and column are where to fix it, if not on the site at large. doc is the file, if it is a robots.txt.
	file         string
	line, column int
	doc          *syntax.Document
}

func (c cause) about(what string) cause {
	c.what = what
	return c
}

func (c cause) in(file string) cause {
	c.file = file
	return c
}

func (c cause) at(file string, doc *syntax.Document, line int) cause {
	c.file, c.doc, c.line = file, doc, line
	return c
}

func (c cause) touching(labels []string) cause {
	c.who, c.audience = phrase(labels), audienceOf(labels)
	return c
}

// The checks of lint that guess from the file at what an audit can see.
const (
	lintNotServed = "not-served"
	lintNotPublic = "sitemap-not-public"
	lintContent   = "blocks-content"
	lintAssets    = "blocks-assets"
)

const (
	blockedMessage = "{who} cannot read {n}, which robots.txt blocks"
	brokenMessage  = "search engines may drop {n}, which the audit did not get: {what}"
	noIndexMessage = "{who} will leave {n} out of search, because of {what}"
	rebuildRemedy  = "the site seems to have been built for that address; " +
		"if it is served at {home}, build it with that as its base URL"
)

// How robots.txt is served.
var (
	fileDown = cause{check: robotsStatus, extent: harm.All, replaces: lintNotServed,
		message: "crawling of the whole site may stop, since robots.txt is unreachable ({what}): " +
			"Google stops for 12 hours and then uses an old copy or none, and most others use one or fetch nothing",
		headline: "search engines may stop crawling the whole site, since its robots.txt is unreachable",
		remedy:   "answer with 200 and the file, or with 404 if there is none"}
	fileNotReached = cause{check: robotsDelivery, extent: harm.Section, replaces: lintNotServed,
		message: "crawlers take everything to be allowed, since robots.txt is never reached: {what}",
		remedy:  "serve the file at /robots.txt"}
	fileNotText = cause{check: robotsDelivery, extent: harm.Corner,
		message: "a strict crawler may ignore robots.txt, since it is served as {what}",
		remedy:  "serve it as text/plain"}
	fileFarAway = cause{check: robotsDelivery, extent: harm.Corner,
		message: "crawlers may give up on robots.txt, since it lies behind {what}; " +
			"past five, Google takes everything to be allowed",
		remedy: "redirect once at most"}
	fileOffSite = cause{check: robotsDelivery, extent: harm.Corner,
		message: "another site, {what}, sets the rules for this one, since robots.txt redirects there",
		remedy:  "serve the file from this site"}
	fileInFolder = cause{check: misplacedFile, extent: harm.Section,
		message: "no crawler obeys the robots.txt in {what}/, since it is not at the root",
		remedy:  "move its rules to /robots.txt, with {what} before each path"}
	// The remedy names no redirect, which could lead to a file that is not there, or from https to http.
	otherRules = cause{check: originsDiffer, extent: harm.Section, message: "crawlers get {what}",
		remedy: "decide which rules are meant, and serve that one robots.txt both here and for {home}"}
	falseMirror = cause{check: originsDiffer, extent: harm.Corner,
		message: "search engines will not take {what} for the main address, " +
			"since they go by redirects and {home} does not lead there",
		remedy: "redirect to the mirror, or correct the line"}
)

// Sitemaps, and the pages that they list.
var (
	listedOnWrongHost = cause{check: wrongHost, noun: "listed page", remedy: rebuildRemedy,
		message: "search engines will look for {n} at {what}, which is not this site"}
	sitemapDown = cause{check: sitemapBroken, noun: "sitemap", extent: harm.Section,
		message: "search engines may miss pages, since they are pointed to {n} that cannot be fetched: {what}",
		remedy:  "fix the sitemap, or stop listing it"}
	sitemapUnreadable = cause{check: sitemapBroken, extent: harm.Section,
		message: "search engines may reject this sitemap: {what}",
		remedy:  "fix the sitemap, or stop listing it"}
	sitemapBlocked = cause{check: sitemapURLBlocked, noun: "sitemap", extent: harm.Section,
		replaces: lintContent, message: blockedMessage, remedy: "add an Allow line for each sitemap"}
	outOfScope = cause{check: sitemapBroken, noun: "listed URL", severity: report.Warning, extent: harm.Section,
		message: "search engines may ignore {n} outside this sitemap's scheme, host or folder " +
			`(in Search Console, "URL not allowed" or "Path mismatch")`,
		remedy: "list each URL in a sitemap at or above it, or name this sitemap in the robots.txt of the URL's host"}
	listedBlocked = cause{check: sitemapURLBlocked, noun: "listed page", replaces: lintContent, message: blockedMessage,
		remedy: "allow the pages that should be found, and take the rest out of the sitemap"}
	listedNoIndex = cause{check: sitemapURLNoIndex, noun: "listed page", message: noIndexMessage,
		remedy: "remove the directive from pages that should be found, and take the rest out of the sitemap"}
	listedBroken = cause{check: sitemapURLBroken, noun: "listed page", message: brokenMessage,
		remedy: "restore the pages that should exist, and take the rest out of the sitemap"}
	// The refusal may be for the audit alone, however many pages it is for.
	listedRefused = cause{check: sitemapURLBroken, noun: "listed page", extent: harm.Section, message: brokenMessage,
		remedy: "see in the server's logs what crawlers get, and take pages that need a login out of the sitemap"}
	listedMoved = cause{check: sitemapURLRedirects, noun: "listed URL", extent: harm.Corner,
		message: "search engines will index another address in place of {n}, because of {what}",
		remedy:  "list the URL at which each redirect ends; for the first, that is {first}"}
	listedMovedToBlock = cause{check: sitemapURLBlocked, noun: "listed page",
		message: "{who} cannot read {n}, since a redirect leads to a URL that robots.txt blocks",
		remedy:  "allow where they lead, or take them out of the sitemap"}
	listedFunnelled = cause{check: sitemapURLBroken, noun: "listed page",
		message: "search engines will drop {n}, since they all lead to {what}",
		remedy:  "get the pages to load again, and take those that are gone or need a login out of the sitemap"}
)

// What pages say, and the URLs that they name.
var (
	homeUnindexed = cause{check: homeNoIndex, noun: "page", extent: harm.Home, message: noIndexMessage,
		remedy: "remove the directive before the site goes live; other pages may have it too"}
	noIndexBlocked = cause{check: noIndexHidden, noun: "page", extent: harm.Corner,
		message: "{n} marked noindex can still appear in search, since robots.txt hides the mark from {who}",
		remedy:  "allow the pages, so that the noindex can drop them; keep the line if it guards more than these"}
	badDirective = cause{check: pageDirectives, noun: "page", extent: harm.Corner, message: "on {n}, {what}"}
	nameRefused  = cause{check: crawlerRefused, noun: "page", extent: harm.Most,
		message: "on {n}, the server may be turning away {who}, which robots.txt allows: the User-Agent gets " +
			"{what}, while the audit is served. A firewall that verifies crawlers by address does so only to impostors",
		headline: "on {n}, the server may be turning away {first}, whose name gets {what} though robots.txt allows it",
		remedy: "see in the server's logs what the real crawler gets; if that is refused too, change the firewall, " +
			"write any configuration from robots enforce again, or block it in robots.txt as well"}
	blockedLink = cause{check: linkBlocked, noun: "linked page", extent: harm.Section, replaces: lintContent,
		message: blockedMessage,
		remedy:  `allow the pages that should be found, and mark links to the rest rel="nofollow"`}
	blockedTranslation = cause{check: hreflangBlocked, noun: "translation", extent: harm.Section, replaces: lintContent,
		message: "searchers may be shown the wrong language, since robots.txt blocks {n} for {who}",
		remedy:  "allow each translation, or stop naming it with hreflang"}
	blockedAsset = cause{check: blockedResource, extent: harm.Assets, replaces: lintAssets,
		message: "search engines may see pages broken or empty, since robots.txt blocks {n} for {who}",
		remedy:  "allow the files that pages need"}
	blockedImage = cause{check: blockedResource, extent: harm.Corner,
		message: "search results may lack pictures, since robots.txt blocks {n} for {who}",
		remedy:  "add an Allow line for each that should be shown"}
	fileOnWrongHost = cause{check: wrongHost, noun: "file", severity: report.Warning, extent: harm.Assets,
		message: "pages may look broken, since they load {n} from {what}", remedy: rebuildRemedy}
	canonicalOnWrongHost = cause{check: wrongHost, noun: "canonical URL", remedy: rebuildRemedy,
		message: "pages may drop out of search, since they name {n} on {what} in place of their own"}
	blockedCanonical = cause{check: canonicalBlocked, noun: "canonical URL",
		message: "pages may drop out of search, since they name {n} that robots.txt blocks for {who}",
		remedy:  "allow the canonical URL, or name one that is allowed"}
	canonicalGone = cause{check: canonicalBroken, noun: "canonical URL",
		message: "pages may drop out of search, since they name {n} with {what}",
		remedy:  "have each page name its own address, or one that exists"}
	canonicalIsHome = cause{check: canonicalHome, noun: "listed page",
		message: "{n} may drop out of search, since each names the home page as its canonical URL",
		remedy:  "have the template name each page's own address"}
	twoCanonicals = cause{check: canonicalConflict, noun: "page", extent: harm.Corner,
		message: "search engines may choose the wrong address for {n}, since two canonical URLs are named",
		remedy:  "name only one, in the tags and the Link header together; the first page names {first}"}
)

// What a draft changes.
var (
	newlyBlocked = cause{check: draftBlocks, noun: "real URL",
		message: "the draft would block {n} for {who}",
		remedy:  "make sure that this is meant; the live file has {what}"}
	newlyAllowed = cause{check: draftAllows, noun: "real URL", extent: harm.Corner,
		message: "the draft would allow {n} for {who}", remedy: newlyBlocked.remedy}
)
