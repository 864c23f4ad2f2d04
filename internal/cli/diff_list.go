package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/robots/robots/internal/output/draft"
	"github.com/robots/robots/internal/output/render"
	"github.com/robots/robots/internal/tool/diff"
	"github.com/robots/robots/internal/verdict/harm"
	"github.com/robots/robots/internal/verdict/source"
)

// A diffList is the real URLs to hold a diff against, and where to write those that it hits.
type diffList struct {
	*listFlags
	app      *app
	affected string
}

func (a *app) newDiffList(cmd *cobra.Command, net *network) *diffList {
	l := &diffList{app: a, listFlags: newPagesFlags(cmd, net)}
	cmd.Flags().StringVar(&l.affected, "affected", "",
		"write each row of the list whose verdict changes to this `file`, as CSV")
	return l
}

func (l *diffList) checkAffected() error {
	switch {
	case l.file == "" && l.affected != "":
		return errors.New("--affected applies to a list: give --urls FILE too")
	case l.affected == source.Stdin:
		return errors.New("--affected needs the name of a file, as the report goes to standard output")
	}
	return nil
}

// read is a diff.List. It writes the affected rows as it goes, to a file that appears once they are all there.
func (l *diffList) read(add func(harm.Page) *diff.Affected) (diff.ListInfo, error) {
	if l.affected == "" {
		return l.readTo(nil, add)
	}
	file, err := draft.Create(l.affected)
	if err != nil {
		return diff.ListInfo{}, fmt.Errorf("--affected: %w", err)
	}
	defer file.Discard()
	out := render.NewPrinter(file)
	info, err := l.readTo(out, add)
	if err := cmp.Or(err, out.Flush()); err != nil {
		return info, err
	}
	return info, file.Finish()
}

// readTo writes no rows if out is nil. It leaves the errors of writing for Flush to report.
func (l *diffList) readTo(out *render.Printer, add func(harm.Page) *diff.Affected) (info diff.ListInfo, err error) {
	l.guessWeight()
	l.options.Warn = func(doubt string) { info.Doubts = append(info.Doubts, doubt) }
	var rows *render.KeptRows
	for item, err := range l.app.urls(nil, l.listFlags) {
		if err != nil {
			return info, err
		}
		if out != nil && rows == nil {
			rows = render.NewKeptRows[diff.AffectedRow](out, item.Header)
		}
		info.Unit = cmp.Or(info.Unit, item.Unit)
		if item.Err != nil {
			l.app.badURL(l.file, item)
			info.Unread++
			// A row whose weight alone is at fault still has a verdict.
			if !item.HasBadWeight() {
				continue
			}
		}
		hit := add(harm.Page{URL: item.Text, Sent: item.URL.Sent(), Weight: item.Weight})
		if hit != nil && rows != nil {
			rows.Write(item.Cells, hit.Row())
		}
	}
	return info, harm.CheckUnit(info.Unit)
}
