package cli

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"

	"github.com/spf13/cobra"

	"github.com/robots/robots/internal/crawl/gate"
	"github.com/robots/robots/internal/read/unpack"
	"github.com/robots/robots/internal/read/urllist"
	"github.com/robots/robots/internal/verdict/harm"
	"github.com/robots/robots/internal/verdict/pagelist"
	"github.com/robots/robots/internal/verdict/source"
)

// open opens a file or standard input, which has only one reading in it.
func (a *app) open(name string) (io.ReadCloser, error) {
	if err := a.claim(name); err != nil {
		return nil, err
	}
	return source.Open(name, a.stdin)
}

func (a *app) claim(name string) error {
	if name == source.Stdin && a.stdinUsed {
		return errors.New("standard input can be given only once")
	}
	a.stdinUsed = a.stdinUsed || name == source.Stdin
	return nil
}

// listFlags name a list of URLs, and what to take from it.
type listFlags struct {
	cmd     *cobra.Command
	net     *network
	file    string
	options urllist.Options
	// cut is set once a row or a sitemap has been lost.
	cut bool
}

// newListFlags adds --urls, which usage describes, and the flags that say what to take from the list.
func newListFlags(cmd *cobra.Command, net *network, usage string) *listFlags {
	l := &listFlags{cmd: cmd, net: net, options: urllist.Options{Spell: flagOf, Unpack: unpack.ExceptZip}}
	cmd.Flags().StringVar(&l.file, "urls", "", usage)
	cmd.Flags().StringVar(&l.options.Column, "column", "",
		"the `name` of the list's column of URLs (default: the likeliest)")
	cmd.Flags().StringVar(&l.options.Sheet, "sheet", "",
		"the `name` of the list's sheet, or its file in a zip (default: the likeliest)")
	cmd.Flags().StringVar(&l.options.Host, "host", "", "judge only the list's URLs on the host of this `name`")
	net.ownSiteFlag(cmd)
	if cmd.Args == nil {
		cmd.Args = cobra.ArbitraryArgs
	}
	cmd.Args = cobra.MatchAll(cmd.Args, func(*cobra.Command, []string) error { return l.check() })
	return l
}

// withWeight adds --weight and --decimal-mark.
func (l *listFlags) withWeight(usage string) *listFlags {
	l.cmd.Flags().StringVar(&l.options.Weight, "weight", "", usage)
	l.cmd.Flags().StringVar(&l.options.DecimalMark, "decimal-mark", "",
		"the decimal `mark` of the weights, . or , (default: the one that the list shows)")
	return l
}

// check refuses a flag that would have no effect.
func (l *listFlags) check() error {
	for _, name := range []string{"column", "sheet", "host", "weight", "keep-columns"} {
		if l.file == "" && l.cmd.Flags().Changed(name) {
			return fmt.Errorf("--%s applies to a list: give --urls FILE too", name)
		}
	}
	if l.options.DecimalMark != "" && l.options.Weight == "" {
		return errors.New("--decimal-mark applies to weights: give --weight COLUMN too")
	}
	return nil
}

// newPagesFlags adds the flags that name a site's pages.
func newPagesFlags(cmd *cobra.Command, net *network) *listFlags {
	l := newListFlags(cmd, net, "the site's pages: a `file` that lists them, an export, or a sitemap or its URL")
	return l.withWeight("the list's `column` that says what each page is worth (default: one of traffic, as Clicks)")
}

// request names the list for package pagelist.
func (l *listFlags) request() pagelist.Request {
	a := l.net.app
	r := pagelist.Request{Name: l.file, Open: a.open, Options: l.options, Timeout: l.net.timeout}
	r.Client = &http.Client{Transport: sitemapTransport{l.net}}
	r.Bad = func(item urllist.Item) {
		l.cut = l.cut || !item.HasBadWeight()
		a.badURL(l.file, item)
	}
	r.Options.Warn = func(warning string) {
		a.warn(l.file + ": " + warning)
		if l.options.Warn != nil {
			l.options.Warn(l.file + ": " + warning)
		}
	}
	return r
}

// A sitemapTransport sets the network up only if the list turns out to need it.
type sitemapTransport struct{ net *network }

func (t sitemapTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	client, err := t.net.client()
	if err != nil {
		return nil, err
	}
	return client.Transport.RoundTrip(r)
}

// pages returns nil if no list was given.
func (l *listFlags) pages() (harm.Pages, error) {
	if l.file == "" {
		return nil, nil
	}
	l.guessWeight()
	return pagelist.Load(l.cmd.Context(), l.request())
}

// guessWeight has a column of traffic taken, if none was named.
func (l *listFlags) guessWeight() {
	if l.cmd.Flags().Changed("weight") {
		return
	}
	l.options.GuessWeight = func(heading string) {
		const note = "%s: took the weights from column %q; --weight takes another, and --weight '' none"
		l.net.printNotes([]string{fmt.Sprintf(note, l.file, heading)})
	}
}

// urls yields the URLs given as arguments, then those of the list, if any.
func (a *app) urls(args []string, flags *listFlags) iter.Seq2[urllist.Item, error] {
	return func(yield func(urllist.Item, error) bool) {
		for _, arg := range args {
			if !yield(urllist.NewItem(0, arg), nil) {
				return
			}
		}
		if flags.file == "" {
			return
		}
		empty := true
		for item, err := range pagelist.Items(flags.cmd.Context(), flags.request()) {
			empty = false
			if !yield(item, err) {
				return
			}
		}
		if empty {
			const message = "nothing in %s was judged, since it holds no URLs: list one on each line"
			yield(urllist.Item{}, fmt.Errorf(message, flags.file))
		}
	}
}

// badURL reports an item that gets no answer.
func (a *app) badURL(list string, item urllist.Item) {
	err := pagelist.Fault(list, item)
	if errors.Is(err, gate.ErrDisallowed) {
		err = fmt.Errorf("%w (if the site is yours, add --own-site)", err)
	}
	a.fail(err)
}
