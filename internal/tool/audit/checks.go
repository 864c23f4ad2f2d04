package audit

import (
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/tool/lint"
)

// Checks returns the checks that an audit adds to those of lint.
func Checks() []*lint.Check {
	return []*lint.Check{
		robotsStatus, robotsDelivery, originsDiffer, misplacedFile, crawlerRefused, wrongHost,
		sitemapBroken, sitemapURLBlocked, sitemapURLNoIndex, sitemapURLBroken, sitemapURLRedirects,
		homeNoIndex, noIndexHidden, canonicalBlocked, canonicalHome, canonicalBroken, canonicalConflict,
		linkBlocked, hreflangBlocked, blockedResource, pageDirectives, draftBlocks, draftAllows,
	}
}

const manyPages = "It is an error if that goes for half of the pages seen, or for a tenth and more than two."

var (
	robotsStatus = &lint.Check{
		Name: "robots-status", Severity: report.Error,
		Summary: "The server fails to give robots.txt.",
		Doc: "After a 5xx, a 429 or no answer, most crawlers stop crawling the whole site. " +
			"Answer 200, or 404 if there is no file.",
	}
	robotsDelivery = &lint.Check{
		Name: "robots-delivery", Severity: report.Warning,
		Summary: "robots.txt has the wrong content type, or lies behind a long or off-site redirect.",
		Doc: "RFC 9309 asks for `text/plain`, and crawlers need follow only five redirects. " +
			"A file on another site is obeyed, but whoever runs that site controls it.",
	}
	originsDiffer = &lint.Check{
		Name: "origins-differ", Severity: report.Warning,
		Summary: "http and https, or www and the bare name, serve different rules; " +
			"or Host names a mirror that redirects do not lead to.",
		Doc: "Each scheme and host has a robots.txt of its own, " +
			"so a page that is blocked on one may be crawled on another. Redirect them all to one.",
	}
	misplacedFile = &lint.Check{
		Name: "misplaced-file", Severity: report.Warning,
		Summary: "There is a robots.txt below the root.",
		Doc: "Crawlers read only `/robots.txt`. Move the rules there, " +
			"with the folder before each path. Only the folders of the audited URL are tried.",
	}
	crawlerRefused = &lint.Check{
		Name: "crawler-refused", Severity: report.Warning,
		Summary: "The server refuses the User-Agent of a crawler that robots.txt allows.",
		Doc: "Only with `--own-site`. Every page that was read is requested again as Googlebot and bingbot, and one " +
			"page under the name of each other well-known crawler, or of those given with `--agent`. A firewall " +
			"that verifies crawlers by address refuses this request and admits the real one, so only the server's " +
			"logs can settle it.",
	}
	wrongHost = &lint.Check{
		Name: "wrong-host", Severity: report.Error,
		Summary: "Sitemaps or pages point to localhost, a staging host, or another address than the site's.",
		Doc: "The site was built with the wrong base URL, so search engines are sent elsewhere. A host is suspect " +
			"if it is local or named like `staging.example.com` or, in an audit of a folder, if the folder has the " +
			"same path. A file that pages load, and a few canonical URLs on an ordinary host, are warnings.",
	}
	sitemapBroken = &lint.Check{
		Name: "sitemap-broken", Severity: report.Error,
		Summary: "A sitemap is unreachable, or has a fault that Search Console reports.",
		Doc: "A fault that can cost the file or a listed URL is an error. One that costs a date, an image or the " +
			"like is a warning, as are loops and URLs outside the sitemap's own host and folder.",
	}
	sitemapURLBlocked = &lint.Check{
		Name: "sitemap-url-blocked", Severity: report.Error,
		Summary: "robots.txt blocks a sitemap, or a page that one lists.",
		Doc: "The site asks for the page to be indexed but blocks crawlers from reading it. " +
			"Allow it, or stop listing it. Every listed URL is checked, whatever `--max-pages` is.",
	}
	sitemapURLNoIndex = &lint.Check{
		Name: "sitemap-url-noindex", Severity: report.Error,
		Summary: "A sitemap lists a page that refuses indexing.",
		Doc:     "A meta tag or an X-Robots-Tag header says `noindex`. Remove that, or stop listing the page.",
	}
	sitemapURLBroken = &lint.Check{
		Name: "sitemap-url-broken", Severity: report.Warning,
		Summary: "A sitemap lists a page that the server does not give.",
		Doc: "The page answers with an error, with an empty page, or not at all; or three or more lead to one page, " +
			"such as a login. Fix it, or stop listing it. " + manyPages,
	}
	sitemapURLRedirects = &lint.Check{
		Name: "sitemap-url-redirects", Severity: report.Warning,
		Summary: "A sitemap lists a URL that redirects, by its status or by a meta refresh.",
		Doc: "Search engines index where the redirect ends, and report the listed URL as not indexed. " +
			"List the final URL.",
	}
	homeNoIndex = &lint.Check{
		Name: "home-noindex", Severity: report.Error,
		Summary: "The home page refuses indexing.",
		Doc: "That is right for a staging site, and is often left behind at launch. " +
			"If a sitemap lists the page, `sitemap-url-noindex` reports it instead.",
	}
	canonicalHome = &lint.Check{
		Name: "canonical-home", Severity: report.Warning,
		Summary: "A listed page names the home page as its canonical URL.",
		Doc: "That asks search engines to show the home page in its place. It mostly comes from a template with one " +
			"fixed address. Other choices of canonical URL on the same host are not judged.",
	}
	canonicalBlocked = &lint.Check{
		Name: "canonical-blocked", Severity: report.Warning,
		Summary: "A page names a canonical URL that robots.txt blocks.",
		Doc:     "The page asks to be indexed under a URL that crawlers cannot read, so neither may be. " + manyPages,
	}
	canonicalBroken = &lint.Check{
		Name: "canonical-broken", Severity: report.Warning,
		Summary: "A page names a canonical URL that is not there.",
		Doc: "The page asks to be indexed under a URL that answers 404 or 410, so search engines drop it or choose " +
			"for themselves. Canonical URLs are read ahead of other links, within `--max-pages`. " + manyPages,
	}
	canonicalConflict = &lint.Check{
		Name: "canonical-conflict", Severity: report.Warning,
		Summary: "A page names two different canonical URLs.",
		Doc: "Search engines may then ignore both. One often comes from the theme, and the other from a plugin " +
			"or a `Link` header.",
	}
	linkBlocked = &lint.Check{
		Name: "linked-page-blocked", Severity: report.Warning,
		Summary: "The site links to a page that robots.txt blocks.",
		Doc: "Visitors are led to the page, but search engines cannot read it. Links marked `nofollow`, pages for " +
			"upkeep such as a cart or a login, and a platform's stock rules are passed over. If a sitemap lists " +
			"the page, `sitemap-url-blocked` reports it instead.",
	}
	hreflangBlocked = &lint.Check{
		Name: "hreflang-blocked", Severity: report.Warning,
		Summary: "robots.txt blocks a translation that a page or a sitemap names with hreflang.",
		Doc: "Search engines cannot confirm the pair, so searchers may be shown the wrong language. " +
			"Translations on other sites are not checked.",
	}
	noIndexHidden = &lint.Check{
		Name: "noindex-hidden", Severity: report.Warning,
		Summary: "A blocked page carries a noindex that crawlers will never see.",
		Doc: "They may still list its bare URL. Allow the page to have it dropped. " +
			"Pages that are blocked for the audit itself are read only with `--own-site`.",
	}
	blockedResource = &lint.Check{
		Name: "blocked-resource", Severity: report.Warning,
		Summary: "A page's stylesheet, script, image or favicon is blocked.",
		Doc: "Search engines then judge the page without it, or show no picture or icon. Images are judged for the " +
			"crawler that fetches them, such as Googlebot-Image; if that is blocked from the whole site, they get " +
			"only a hint. Files on other sites are not checked.",
	}
	pageDirectives = &lint.Check{
		Name: "page-directives", Severity: report.Warning,
		Summary: "A page's meta tags and headers conflict, hold an unknown value, or are misnamed.",
		Doc: "The stricter of two directives wins, except at Yandex. An unknown value is ignored, and so is a tag " +
			"past the 2 MB that Googlebot reads. `<meta property=\"robots\">` needs `name` in place of `property`.",
	}
	draftBlocks = &lint.Check{
		Name: "draft-shuts", Severity: report.Warning,
		Summary: "The draft would block real URLs of the site that are allowed now.",
		Doc: "Only with `--draft`. The URLs are those that sitemaps list and that " +
			"the pages read link to or use. `robots diff` gives the changes for all URLs. " + manyPages,
	}
	draftAllows = &lint.Check{
		Name: "draft-opens", Severity: report.Warning,
		Summary: "The draft would allow real URLs of the site that are blocked now.",
		Doc:     "As `draft-shuts`, the other way round.",
	}
)
