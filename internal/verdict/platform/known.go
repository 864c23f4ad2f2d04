package platform

import "strings"

var writers = []*Platform{shopify, squarespace, wordPress}

var shopify = &Platform{
	Name:  "Shopify",
	Where: "on Shopify, this file is the theme's templates/robots.txt.liquid (Online Store > Themes > Edit code)",
	signs: []string{"# we use shopify", "disallow: /*preview_theme_id*"},
	// /0/ stands for the shop's number.
	rules: strings.Fields(`
		/admin /account /cart /carts /checkout /checkouts/ /orders /0/checkouts /0/orders /search
		/policies/ /*/policies/ /recommendations/products /*/recommendations/products
		/collections/*sort_by* /*/collections/*sort_by* */collections/*filter*&*filter*
		/collections/*+* /collections/*%2B* /collections/*%2b*
		/*/collections/*+* /*/collections/*%2B* /*/collections/*%2b*
		/blogs/*+* /blogs/*%2B* /blogs/*%2b* /*/blogs/*+* /*/blogs/*%2B* /*/blogs/*%2b*
		/*/*?*ls=*&ls=* /*/*?*ls%3D*%3Fls%3D* /*/*?*ls%3d*%3fls%3d* /*?*oseid=*
		/*preview_theme_id* /*preview_script_id* /*design_theme_id*
		/a/downloads/-/* /apple-app-site-association /.well-known/shopify/monorail /cdn/wpm/*.js
		/sf_private_access_tokens`),
	agents: strings.Fields("* adsbot-google nutch ahrefsbot ahrefssiteaudit mj12bot pinterest"),
	banned: "nutch",
}

var squarespace = &Platform{
	Name:  "Squarespace",
	Where: "Squarespace writes this file, and only the switches under Settings > Crawlers change it",
	signs: []string{"# squarespace robots txt"},
	rules: strings.Fields(`
		/config /search /account$ /account/ /commerce/digital-download/ /api/ /api/ui-extensions/ /static/
		/*?author=* /*&author=* /*?tag=* /*&tag=* /*?month=* /*&month=* /*?view=* /*&view=*
		/*?format=json /*&format=json /*?format=json-pretty /*&format=json-pretty /*?format=ical /*&format=ical
		/*?format=page-context /*&format=page-context /*?format=main-content /*&format=main-content
		/*?reversePaginate=* /*&reversePaginate=*`),
	// It lists the AI crawlers even while they are allowed, above the rules for everyone.
	agents: strings.Fields(`
		* adsbot-google adsbot-google-mobile adsbot-google-mobile-apps
		ai2bot ai2bot-dolma aihitbot amazonbot anthropic-ai applebot-extended bytespider ccbot chatgpt-user
		claude-web claudebot cohere-ai cohere-training-data-crawler duckassistbot facebookbot
		google-cloudvertexbot google-extended googleother googleother-image googleother-video gptbot img2dataset
		meta-externalagent mycentralaiscraperbot omgili omgilibot perplexitybot quora-bot tiktokspider youbot`),
}

var wordPress = &Platform{
	Name: "WordPress",
	Where: "on WordPress, edit this file in the SEO plugin, or put a robots.txt in the site's top folder, " +
		"which replaces the generated one",
	signs: []string{"allow: /wp-admin/admin-ajax.php", "# start yoast block"},
	rules: []string{"/wp-admin/", "/wp-admin/admin-ajax.php"},
}

const cloudflareWhere = "Cloudflare adds this line: its managed robots.txt is switched in its dashboard, " +
	"under Security Settings"
