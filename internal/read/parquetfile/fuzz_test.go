package parquetfile

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/robots/robots/internal/read/records"
)

// FuzzCopy wants either an error, or a copy that holds just the URLs of the rows that were kept.
func FuzzCopy(f *testing.F) {
	type row struct {
		URL   string   `parquet:"url,dict"`
		Count int32    `parquet:"count,delta"`
		Text  string   `parquet:"text,delta,optional"`
		Tags  []string `parquet:"tags,list"`
		Fine  bool     `parquet:"fine"`
	}
	var rows []row
	for i := range 9 {
		url := fmt.Sprint("https://a.example/", i%4)
		rows = append(rows, row{url, int32(i * i), []string{"", url}[i%2], []string{"a", "b"}[:i%3], i%3 == 0})
	}
	for version := 1; version <= 2; version++ {
		var file bytes.Buffer
		if err := parquet.Write(&file, rows, parquet.DataPageVersion(version)); err != nil {
			f.Fatal(err)
		}
		if _, _, err := copyOddRows(f.Context(), file.Bytes()); err != nil {
			f.Fatal(err)
		}
		f.Add(file.Bytes())
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		urls, copied, err := copyOddRows(t.Context(), file)
		if err != nil {
			return
		}
		var want []string
		for i := 1; i < len(urls); i += 2 {
			want = append(want, urls[i])
		}
		if got, _, err := copyOddRows(t.Context(), copied); err != nil || !slices.Equal(got, want) {
			t.Errorf("the copy has %q and %v, not %q", got, err, want)
		}
	})
}

// copyOddRows returns the URLs of all of a file's rows, and a file with every second row.
func copyOddRows(ctx context.Context, file []byte) (urls []string, copied []byte, err error) {
	in, err := Open(io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file))), records.Fields{URL: "url"})
	if err != nil {
		return nil, nil, err
	}
	w, copied := NewWriter(in), []byte(records.ParquetMagic)
	w.Admit(in)
	for _, g := range in.Groups() {
		var keep []bool
		for g.Left() > 0 {
			rows, err := g.Take(100)
			if err != nil || len(urls) > 10_000 {
				return nil, nil, fmt.Errorf("damaged or too long: %w", err)
			}
			for _, r := range rows {
				keep, urls = append(keep, len(urls)%2 == 1), append(urls, r.URL)
			}
		}
		err := w.Write(w.StartCopy(ctx, g, keep), func(part []byte) error {
			copied = append(copied, part...)
			return nil
		})
		if err != nil {
			return nil, nil, err
		}
	}
	footer, err := w.Footer()
	return urls, append(copied, footer...), err
}
