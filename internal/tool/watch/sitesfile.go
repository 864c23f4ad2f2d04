package watch

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/tool/intent"
)

// The sites file is a stored format. No message quotes a value from it, since a URL may hold a password.
const (
	sitesVersion     = 1
	largestSitesFile = 4 << 20
	mostOwnPages     = 50
	longestName      = 200
	// longestURL keeps the archive's note of a site small. Sitemaps may list none that is longer.
	longestURL = 2048
)

var (
	siteKeys = []string{"url", "name", "pages", "urls", "weight", "intent", "webhook_env", "staging"}
	// plainWord matches a key, or the name of an environment variable.
	plainWord = regexp.MustCompile(`^[A-Za-z_]\w{0,99}$`)
)

func isSitesFile(name string) bool {
	ending := strings.ToLower(filepath.Ext(name))
	return !weburl.IsWeb(name) && (ending == ".yaml" || ending == ".yml")
}

// A sitesFile is one being read. Its first error sticks.
type sitesFile struct {
	*watcher
	name string
	err  error
}

// readSitesFile refuses a file with a fault of its own. If what a site's entry points to is missing, that goes to
// Fail, and the site is watched without it.
func (w *watcher) readSitesFile(ctx context.Context, lists Lists, name string) ([]Site, error) {
	file, err := lists.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	root, err := readYAML(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	f := &sitesFile{watcher: w, name: name}
	f.checkVersion(root)
	list := f.fields(root, "the file", "version", "sites")["sites"]
	if list == nil || list.Kind != yaml.SequenceNode || len(list.Content) == 0 {
		f.refuse(cmp.Or(list, root), "sites", "want a list of sites, each starting with - url:")
		return nil, f.err
	}
	var sites []Site
	lines := map[weburl.Origin]int{}
	for _, entry := range list.Content {
		site := f.site(ctx, entry)
		if line, twice := lines[site.Origin]; twice {
			f.refuse(entry, "url", fmt.Sprintf("line %d has this site already: make one entry of the two", line))
		}
		if f.err != nil {
			return nil, f.err
		}
		lines[site.Origin], sites = entry.Line, append(sites, site)
	}
	return sites, nil
}

func readYAML(r io.Reader) (*yaml.Node, error) {
	text, err := io.ReadAll(io.LimitReader(r, largestSitesFile+1))
	if err != nil {
		return nil, err
	}
	if len(text) > largestSitesFile {
		return nil, fmt.Errorf("it is over the limit of %d MiB: split it", largestSitesFile>>20)
	}
	var root *yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		err := decoder.Decode(&document)
		switch {
		case err == io.EOF && root == nil:
			return nil, errors.New("it is empty: want sites, with a list of them")
		case err == io.EOF:
			return root, nil
		case err != nil:
			return nil, fmt.Errorf("not valid YAML: %s", strings.TrimPrefix(err.Error(), "yaml: "))
		case document.Content[0].Tag == "!!null":
		case root != nil:
			return nil, fmt.Errorf("line %d: a second YAML document starts here: want one", document.Line)
		default:
			root = document.Content[0]
		}
	}
}

func (f *sitesFile) fault(n *yaml.Node, key, problem string) error {
	return fmt.Errorf("%s: line %d: %s: %s", f.name, n.Line, key, problem)
}

func (f *sitesFile) refuse(n *yaml.Node, key, problem string) {
	if f.err == nil {
		f.err = f.fault(n, key, problem)
	}
}

// checkVersion comes first, since a later version may have keys that this one does not know.
func (f *sitesFile) checkVersion(root *yaml.Node) {
	for i := 1; i < len(root.Content); i += 2 {
		value := root.Content[i]
		if root.Content[i-1].Value == "version" && value.Value != fmt.Sprint(sitesVersion) {
			f.refuse(value, "version", fmt.Sprintf("this release reads only version %d: upgrade robots", sitesVersion))
		}
	}
}

// fields returns the values of a mapping that may have only the given keys. A key with no value is left out.
func (f *sitesFile) fields(n *yaml.Node, what string, keys ...string) map[string]*yaml.Node {
	want := strings.Join(keys, ", ")
	n = cmp.Or(n.Alias, n)
	if n.Kind != yaml.MappingNode {
		f.refuse(n, what, "want keys with values: "+want)
		return nil
	}
	values, given := map[string]*yaml.Node{}, map[string]bool{}
	for pair := range slices.Chunk(n.Content, 2) {
		key, value := pair[0].Value, cmp.Or(pair[1].Alias, pair[1])
		switch {
		case !plainWord.MatchString(strings.ReplaceAll(key, "-", "_")):
			f.refuse(pair[0], what, "unknown key: want one of "+want)
		case !slices.Contains(keys, key):
			f.refuse(pair[0], key, "unknown key: want one of "+want)
		case given[key]:
			f.refuse(pair[0], key, "it is given twice: keep one")
		case value.Tag != "!!null":
			values[key] = value
		}
		given[key] = true
	}
	return values
}

// text returns "" for a key that is left out.
func (f *sitesFile) text(n *yaml.Node, key string) string {
	if n == nil {
		return ""
	}
	n = cmp.Or(n.Alias, n)
	if n.Kind != yaml.ScalarNode {
		f.refuse(n, key, "want one value: if it starts with [ or {, put it in quotes")
	}
	return strings.TrimSpace(n.Value)
}

func (f *sitesFile) site(ctx context.Context, entry *yaml.Node) Site {
	values := f.fields(entry, "sites", siteKeys...)
	s := Site{ReadsPages: true, Name: f.text(values["name"], "name"), weight: f.text(values["weight"], "weight")}
	f.address(&s, cmp.Or(values["url"], entry), f.text(values["url"], "url"))
	f.ownPages(&s, values["pages"])
	if len([]rune(s.Name)) > longestName {
		f.refuse(values["name"], "name", fmt.Sprintf("it is over %d characters: shorten it", longestName))
	}
	if n := values["staging"]; n != nil && n.Decode(&s.Staging) != nil {
		f.refuse(n, "staging", "want true or false")
	}
	s.export = f.path(values["urls"], "urls")
	if s.weight != "" && s.export == "" {
		f.refuse(values["weight"], "weight", "it names a column of the file in urls: add urls")
	}
	intentFile, variable := f.path(values["intent"], "intent"), f.text(values["webhook_env"], "webhook_env")
	if variable != "" && !plainWord.MatchString(variable) {
		f.refuse(values["webhook_env"], "webhook_env",
			"want the name of an environment variable, such as SHOP_WEBHOOK: put the URL in that")
	}
	if f.err != nil {
		return s
	}
	var err error
	if s.export != "" {
		s.exportPlace = fmt.Sprintf("%s: line %d: urls", f.name, values["urls"].Line)
	}
	if intentFile != "" {
		if s.Intent, err = readIntent(ctx, intentFile); err != nil {
			f.fail(f.fault(values["intent"], "intent", err.Error()))
		}
	}
	if variable != "" {
		if s.webhook, err = NewWebhook(os.Getenv(variable), f.Plain); err != nil {
			s.webhook = new(Webhook) // its events wait, and go to no other
			f.fail(f.fault(values["webhook_env"], "webhook_env", "set "+variable+" to the webhook's URL"))
		}
	}
	return s
}

func (f *sitesFile) address(s *Site, n *yaml.Node, text string) {
	if !strings.Contains(text, "://") {
		text = "https://" + text
	}
	home, err := weburl.ParseAbsolute(text)
	if err != nil || len(text) > longestURL {
		f.refuse(n, "url", "want the site's address, such as https://shop.example")
		return
	}
	if strings.Contains(text, "@") {
		// With a bare / or # in a password, the rest of it would be taken for a host or a path, and be shown.
		parsed, err := url.Parse(text)
		if err != nil || parsed.User == nil && !strings.Contains(home.Target, "/@") {
			f.refuse(n, "url", "in a password, write each of % / ? # and a space as its escape, such as %2F")
			return
		}
		s.login = parsed.User
	}
	// A query may hold a token, and the home page's address is stored and shown.
	home.Target, _, _ = strings.Cut(home.Target, "?")
	if home.Target == "" || home.Target == "/robots.txt" {
		home.Target = "/"
	}
	s.Origin, s.pages = home.Origin, []weburl.URL{plain(home)}
}

func (f *sitesFile) ownPages(s *Site, n *yaml.Node) {
	if n == nil {
		return
	}
	s.withQuery = map[weburl.URL]weburl.URL{}
	items := []*yaml.Node{n}
	if n.Kind == yaml.SequenceNode {
		items = n.Content
	}
	if len(items) > mostOwnPages {
		f.refuse(n, "pages", fmt.Sprintf("there are over %d, and each is read on every pass: list fewer", mostOwnPages))
		return
	}
	for _, item := range items {
		text := f.text(item, "pages")
		u, err := weburl.Parse(text)
		if strings.HasPrefix(text, "/") {
			u.Origin = s.Origin
		}
		if err != nil || !u.Origin.SameSite(s.Origin) || len(text) > longestURL {
			f.refuse(item, "pages", "want a page of this site, such as /pricing")
		}
		s.addPage(plain(u))
	}
}

// path is relative to the sites file, so that it holds wherever cron starts.
func (f *sitesFile) path(n *yaml.Node, key string) string {
	name := filepath.FromSlash(f.text(n, key))
	if n != nil && strings.Contains(n.Value, "://") {
		f.refuse(n, key, "want a file, not a URL: the sitemaps that robots.txt names are read anyway")
	}
	if name == "" || filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(filepath.Dir(f.name), name)
}

func readIntent(ctx context.Context, name string) (*intent.Intent, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	in, err := intent.Read(ctx, file)
	if err == nil {
		err = in.CheckNames()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return in, nil
}
