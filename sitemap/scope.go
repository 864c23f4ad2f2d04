package sitemap

import (
	"path"
	"slices"
	"strings"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/read/weburl"
)

// parse returns a URL in one spelling, without its fragment, or the zero URL.
func parse(address string) weburl.URL {
	u, err := weburl.ParseAbsolute(address)
	if err != nil {
		return weburl.URL{}
	}
	target, _, _ := strings.Cut(u.Target, "#")
	if !strings.HasPrefix(target, "/") {
		target = "/" + target
	}
	return weburl.URL{Origin: u.Origin, Target: dialect.Encode(target)}
}

// folder returns the directory that u lies in, with a final slash.
func folder(u weburl.URL) string {
	name := u.Path()
	dir, _ := path.Split(name)
	if strings.Contains(name, "/.") {
		return strings.TrimSuffix(path.Clean(dir), "/") + "/"
	}
	return dir
}

// A scope is the directories whose URLs a sitemap may list. An empty one, that
// of a file from no known place, admits everything.
type scope []weburl.URL

// with adds the directory of a file.
func (s scope) with(file weburl.URL) scope {
	dir := weburl.URL{Origin: file.Origin, Target: folder(file)}
	if slices.Contains(s, dir) {
		return s
	}
	return append(slices.Clip(s), dir)
}

// admits lets an index list sitemaps from anywhere on its site, as the protocol does.
func (s scope) admits(e Entry) bool {
	if len(s) == 0 {
		return true
	}
	u := parse(e.Loc)
	return slices.ContainsFunc(s, func(dir weburl.URL) bool {
		return u.Origin == dir.Origin && (e.IsSitemap || strings.HasPrefix(folder(u), dir.Target))
	})
}
