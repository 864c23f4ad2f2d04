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

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/tool/intent"
)

// The sites file is a stored format. No message quotes a value from it, since a URL may hold a password.
const (
	sitesVersion     = "1"
	largestSitesFile = 4 << 20
	mostOwnPages     = 50
	longestName      = 200
	// longestURL keeps the archive's note of a site small. Sitemaps may list none that is longer.
	longestURL = 2048
)

// plainWord matches a key, or the name of an environment variable.
var plainWord = regexp.MustCompile(`^[A-Za-z_]\w{0,99}$`)

func isSitesFile(name string) bool {
	ending := strings.ToLower(filepath.Ext(name))
	return !weburl.IsWeb(name) && (ending == ".yaml" || ending == ".yml")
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
	// The version comes first, since a later one may have keys that this one does not know.
	for i := 1; i < len(root.Content); i += 2 {
		if n := root.Content[i]; root.Content[i-1].Value == "version" && n.Value != sitesVersion {
			version := value{n, name, "version"}
			return nil, version.fault("this release reads only version %s: upgrade robots", sitesVersion)
		}
	}
	top, err := value{root, name, "the file"}.fields("version", "sites")
	if err != nil {
		return nil, err
	}
	list := top["sites"]
	if list.Kind != yaml.SequenceNode || len(list.Content) == 0 {
		return nil, list.fault("want a list of sites, each starting with - url:")
	}
	var sites []Site
	lines := map[weburl.Origin]int{}
	for _, entry := range list.items() {
		values, err := entry.fields("url", "name", "pages", "urls", "weight", "intent", "webhook_env", "staging")
		if err != nil {
			return nil, err
		}
		site, err := siteOf(values)
		if err != nil {
			return nil, err
		}
		if line, twice := lines[site.Origin]; twice {
			entry.key = "url"
			return nil, entry.fault("line %d has this site already: make one entry of the two", line)
		}
		w.attach(ctx, &site, values["intent"], values["webhook_env"])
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

// A value is what a key has in a sites file. One that is left out is empty, on the line of its entry.
type value struct {
	*yaml.Node
	file, key string
}

func (v value) place() string { return fmt.Sprintf("%s: line %d: %s", v.file, v.Line, v.key) }

func (v value) fault(format string, args ...any) error {
	return fmt.Errorf("%s: %s", v.place(), fmt.Sprintf(format, args...))
}

func (v value) text() string { return strings.TrimSpace(v.Value) }

// path is relative to the sites file, so that it holds wherever cron starts.
func (v value) path() string {
	name := filepath.FromSlash(v.text())
	if name == "" || filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(filepath.Dir(v.file), name)
}

// items takes a lone value for a list of one.
func (v value) items() (items []value) {
	if v.Kind != yaml.SequenceNode && v.Kind != 0 {
		return []value{v}
	}
	for _, n := range v.Content {
		item := *cmp.Or(n.Alias, n)
		item.Line = n.Line // a fault lies where an alias is used
		items = append(items, value{&item, v.file, v.key})
	}
	return items
}

// fields returns a value for each of the keys of a mapping, which may have no others.
func (v value) fields(keys ...string) (map[string]value, error) {
	want := strings.Join(keys, ", ")
	if v.Kind != yaml.MappingNode {
		return nil, v.fault("want keys with values: %s", want)
	}
	values, given := map[string]value{}, map[string]bool{}
	for _, key := range keys {
		values[key] = value{&yaml.Node{Line: v.Line}, v.file, key}
	}
	for pair := range slices.Chunk(v.Content, 2) {
		key, n := pair[0].Value, cmp.Or(pair[1].Alias, pair[1])
		at := value{pair[0], v.file, key}
		if !plainWord.MatchString(strings.ReplaceAll(key, "-", "_")) {
			at.key = v.key // it may be a URL
		}
		switch {
		case !slices.Contains(keys, key):
			return nil, at.fault("unknown key: want one of %s", want)
		case given[key]:
			return nil, at.fault("it is given twice: keep one")
		case n.Kind != yaml.ScalarNode && key != "sites" && key != "pages":
			return nil, at.fault("want one value: if it starts with [ or {, put it in quotes")
		case n.Tag != "!!null":
			values[key] = value{n, v.file, key}
		}
		given[key] = true
	}
	return values, nil
}

func siteOf(values map[string]value) (Site, error) {
	name, export, weight := values["name"], values["urls"], values["weight"]
	staging, variable := values["staging"], values["webhook_env"]
	s := Site{ReadsPages: true, Name: name.text(), weight: weight.text()}
	s.export, s.exportPlace = export.path(), export.place()
	switch {
	case len([]rune(s.Name)) > longestName:
		return s, name.fault("it is over %d characters: shorten it", longestName)
	case staging.Kind != 0 && staging.Decode(&s.Staging) != nil:
		return s, staging.fault("want true or false")
	case s.weight != "" && s.export == "":
		return s, weight.fault("it names a column of the file in urls: add urls")
	case variable.text() != "" && !plainWord.MatchString(variable.text()):
		return s, variable.fault("want the name of an environment variable, such as SHOP_WEBHOOK: put the URL in that")
	}
	for _, file := range []value{export, values["intent"]} {
		if strings.Contains(file.Value, "://") {
			return s, file.fault("want a file, not a URL: the sitemaps that robots.txt names are read anyway")
		}
	}
	if err := s.setAddress(values["url"]); err != nil {
		return s, err
	}
	err := s.addPages(values["pages"])
	return s, err
}

func (s *Site) setAddress(v value) error {
	text := v.text()
	if !strings.Contains(text, "://") {
		text = "https://" + text
	}
	home, err := weburl.ParseAbsolute(text)
	if err != nil || len(text) > longestURL {
		return v.fault("want the site's address, such as https://shop.example")
	}
	if strings.Contains(text, "@") {
		// With a bare / or # in a password, the rest of it would be taken for a host or a path, and be shown.
		parsed, err := url.Parse(text)
		if err != nil || parsed.User == nil && !strings.Contains(home.Target, "/@") {
			return v.fault("in a password, write each of %% / ? # and a space as its escape, such as %%2F")
		}
		s.login = parsed.User
	}
	// A query may hold a token, and the home page's address is stored and shown.
	home.Target = home.Path()
	if home.Target == dialect.RobotsTxt {
		home.Target = "/"
	}
	s.Origin, s.pages = home.Origin, []weburl.URL{plain(home)}
	return nil
}

func (s *Site) addPages(list value) error {
	if len(list.Content) > mostOwnPages {
		return list.fault("there are over %d, and each is read on every pass: list fewer", mostOwnPages)
	}
	s.withQuery = map[weburl.URL]weburl.URL{}
	for _, item := range list.items() {
		u, err := weburl.Parse(item.text())
		if strings.HasPrefix(item.text(), "/") {
			u.Origin = s.Origin
		}
		if err != nil || !u.Origin.SameSite(s.Origin) || len(item.text()) > longestURL {
			return item.fault("want a page of this site, such as /pricing")
		}
		s.addPage(plain(u))
	}
	return nil
}

// attach gives a site the intent and the webhook that its entry names.
func (w *watcher) attach(ctx context.Context, s *Site, intentFile, variable value) {
	var err error
	if intentFile.text() != "" {
		if s.Intent, err = readIntent(ctx, intentFile.path()); err != nil {
			w.fail(intentFile.fault("%v", err))
		}
	}
	if variable.text() != "" {
		if s.webhook, err = NewWebhook(os.Getenv(variable.text()), w.Plain); err != nil {
			s.webhook = new(Webhook) // its events wait, and go to no other
			w.fail(variable.fault("set %s to the webhook's URL", variable.text()))
		}
	}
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
