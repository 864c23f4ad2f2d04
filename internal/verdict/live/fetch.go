// Package live gets robots.txt files from the web.
package live

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/robots/robots/internal/crawl/fetch"
	"github.com/robots/robots/internal/crawl/gate"
	"github.com/robots/robots/internal/crawl/store"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/verdict/source"
)

// Fetch loads a robots.txt from the web. A URL that names a .txt file is taken
// at its word; any other means its site's /robots.txt. A failed download is no
// error: see [source.Source.Unread].
func Fetch(ctx context.Context, client fetch.Client, address string) (*source.Source, error) {
	u, err := weburl.ParseAbsolute(address)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", address, err)
	}
	if !strings.HasSuffix(syntax.Fold(u.Path()), ".txt") {
		u.Target = dialect.RobotsTxt
	}
	client.Overhang = max(client.Overhang, source.Overhang)
	return Served(u, client.Get(ctx, dialect.Encode(u.String()), fetch.Validators{})), ctx.Err()
}

// Served makes a source of what a server answered for u.
func Served(u weburl.URL, resp fetch.Response) *source.Source {
	body := resp.Body
	if resp.Failed() {
		body = nil
	}
	s := source.New(u.String(), body)
	s.URL, s.Response, s.Record = u, &resp, new(gate.Update(store.Record{}, resp, time.Now()))
	return s
}
