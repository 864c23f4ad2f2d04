package watch

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/robots/robots/internal/output/draft"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/read/weburl"
)

const overviewFile = "index.html"

// writeReports writes a page for each site, and last the overview that links to them. A page that cannot be
// written does not hold back the others.
func (w *watcher) writeReports(ctx context.Context, folder string) (err error) {
	r := Report{Time: time.Now(), Unwatched: w.Unwatched}
	if r.Sites, err = w.statuses(ctx, r.Time); err != nil {
		return fmt.Errorf("the reports were not made: %w", err)
	}
	overview, table := r.overview()
	var failures []error
	for i, s := range r.Sites {
		name := reportFile(s.Origin)
		if err := writePage(filepath.Join(folder, name), s.page(r.Time)); err != nil {
			failures = append(failures, err)
			continue
		}
		table.Rows[i][0].Link = name
	}
	return errors.Join(append(failures, writePage(filepath.Join(folder, overviewFile), overview))...)
}

var unsafeInName = regexp.MustCompile(`[^a-z0-9]+`)

// reportFile goes by the origin, so that a link outlasts a change of the site's name. The hash keeps apart origins
// that are written alike, and with no dot before it, the name is none of Windows's devices, as con.example.html is.
func reportFile(origin weburl.Origin) string {
	const longest = 80
	host := strings.Trim(unsafeInName.ReplaceAllString(strings.ToLower(origin.Host), "-"), "-")
	sum := sha256.Sum256([]byte(origin.String()))
	return fmt.Sprintf("%.*s-%x.html", longest, host, sum[:6])
}

func writePage(name string, page report.Page) error {
	file, err := draft.Create(name)
	if err != nil {
		return err
	}
	defer file.Discard()
	if err := page.WriteHTML(file); err != nil {
		return err
	}
	return file.Finish()
}
