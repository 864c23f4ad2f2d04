package server

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/read/urllist"
	"github.com/robots/robots/internal/verdict/harm"
)

type urlsRequest struct {
	coding
	List        *string `json:"list"`
	Column      string  `json:"column"`
	Sheet       string  `json:"sheet"`
	Host        string  `json:"host"`
	Weight      *string `json:"weight"`
	DecimalMark string  `json:"decimal_mark"`
}

type listedURL struct {
	URL    string  `json:"url"`
	Line   int     `json:"line"`
	Weight float64 `json:"weight"`
	Error  string  `json:"error,omitempty"`
}

// readURLs reads a list as --urls does, up to as many URLs as a check takes.
func readURLs(ctx context.Context, in urlsRequest) (any, error) {
	body, err := in.bytes("list", in.List)
	if err != nil {
		return nil, err
	}
	warnings := []string{}
	options := urllist.Options{Column: in.Column, Sheet: in.Sheet, Host: in.Host, DecimalMark: in.DecimalMark}
	options.Warn = func(warning string) { warnings = append(warnings, warning) }
	if in.Weight != nil {
		options.Weight = *in.Weight
	} else {
		options.GuessWeight = func(heading string) {
			options.Warn(fmt.Sprintf(`took the weights from column %q; "weight" takes another`, heading))
		}
	}
	urls, unit, more := []listedURL{}, options.Weight, false
	for item, err := range urllist.Read(bytes.NewReader(body), options) {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		if len(urls) == MaxURLs {
			more = true
			break
		}
		u := listedURL{URL: item.Text, Line: item.Line, Weight: item.Weight}
		unit = item.Unit
		if item.Err != nil {
			u.Error = item.Err.Error()
		}
		if item.Err != nil && !item.HasBadWeight() {
			u.URL = words.Shorten(u.URL, 2000)
		}
		urls = append(urls, u)
	}
	if err := harm.CheckUnit(unit); err != nil {
		return nil, err
	}
	return object{"urls": rowsOf(slices.Values(urls)), "more": more, "weight": unit, "warnings": warnings}, nil
}
