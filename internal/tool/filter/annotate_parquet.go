package filter

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/read/records"
)

var annotationColumns = []string{"id", "url", "kept", "reason", "agents", "basis", "origin", "sha256", "fetched_at"}

// An annotationFile writes annotations as Parquet.
type annotationFile struct {
	out *openOutputs
	// hasInput is set once storedType is known.
	hasInput bool
	// storedType is that of the inputs' column of ids. If it is nil, the first ids choose between numbers and text.
	storedType parquet.Type
	isNumbered bool
	// writer is nil until the type is known.
	writer *parquet.GenericWriter[any]
}

// admit takes the type of an input's ids, which is nil unless they are a column of Parquet. A nil file takes any.
func (f *annotationFile) admit(idType parquet.Type) error {
	switch {
	case f == nil:
	case !f.hasInput:
		f.hasInput, f.storedType = true, idType
	case (f.storedType == nil) != (idType == nil), idType != nil && !parquet.EqualTypes(f.storedType, idType):
		return errors.New("its ids and those of the first input differ in type, " +
			"and a column of Parquet has only one: annotate them apart, or as JSON Lines")
	}
	return nil
}

// orderedColumns stand as annotationColumns has them, where the library would sort them.
type orderedColumns struct{ parquet.Group }

func (o orderedColumns) Fields() []parquet.Field {
	return slices.SortedFunc(slices.Values(o.Group.Fields()), func(a, b parquet.Field) int {
		return slices.Index(annotationColumns, a.Name()) - slices.Index(annotationColumns, b.Name())
	})
}

func (f *annotationFile) start(first []annotation) {
	if f.writer != nil {
		return
	}
	hasID := func(a annotation) bool { return a.id != "" }
	isOther := func(a annotation) bool {
		_, err := strconv.ParseInt(a.id, 10, 64)
		return hasID(a) && err != nil
	}
	id := parquet.String()
	if f.storedType != nil {
		id = parquet.Leaf(f.storedType)
	} else if slices.ContainsFunc(first, hasID) && !slices.ContainsFunc(first, isOther) {
		id, f.isNumbered = parquet.Int(64), true
	}
	few := parquet.Encoded(parquet.String(), &parquet.RLEDictionary)
	schema := parquet.NewSchema("annotation", orderedColumns{parquet.Group{
		"id":   parquet.Optional(parquet.Encoded(id, &parquet.Plain)),
		"url":  parquet.Encoded(parquet.String(), &parquet.Plain),
		"kept": parquet.Leaf(parquet.BooleanType), "reason": few, "agents": parquet.List(few), "basis": few,
		"origin": few, "sha256": few, "fetched_at": parquet.Optional(parquet.Timestamp(parquet.Microsecond)),
	}})
	f.writer = parquet.NewGenericWriter[any](f, schema,
		parquet.Compression(&parquet.Zstd), parquet.MaxRowsPerRowGroup(100_000),
		parquet.DataPageVersion(1), parquet.DataPageStatistics(false), parquet.SkipPageBounds("id"))
}

// Write takes the bytes of the file from the library.
func (f *annotationFile) Write(data []byte) (int, error) { return len(data), f.out.kept.write(data) }

func (f *annotationFile) write(annotations []annotation) error {
	if len(annotations) == 0 {
		return nil
	}
	f.start(annotations)
	// They go one by one, so that pages end at the same rows however the batches were cut.
	rows := make([]parquet.Row, 1)
	for i := range annotations {
		id, err := f.idOf(&annotations[i])
		if err != nil {
			return err
		}
		rows[0] = annotations[i].appendValues(rows[0][:0], id)
		if _, err := f.writer.WriteRows(rows); err != nil {
			return err
		}
	}
	return nil
}

func (f *annotationFile) idOf(a *annotation) (parquet.Value, error) {
	switch {
	case a.id == "":
		return parquet.NullValue(), nil
	case f.storedType != nil:
		return f.storedType.Kind().Value(a.storedID), nil
	case !f.isNumbered:
		return textValue(records.Text(a.id)), nil
	}
	number, err := strconv.ParseInt(a.id, 10, 64)
	if err != nil {
		err = fmt.Errorf("the id %s is not a whole number of 64 bits as the first ids are, and a column of Parquet "+
			"has only one type: annotate as JSON Lines", words.Shorten(a.id, 80))
	}
	return parquet.Int64Value(number), err
}

func textValue(text string) parquet.Value {
	return parquet.ByteArrayValue([]byte(strings.ToValidUTF8(text, "\ufffd")))
}

func (a *annotation) appendValues(row parquet.Row, id parquet.Value) parquet.Row {
	column := 0
	add := func(v parquet.Value, definition int) {
		if v.IsNull() {
			definition = 0
		}
		row = append(row, v.Level(0, definition, column))
		column++
	}
	const required, optional = 0, 1
	add(id, optional)
	add(textValue(a.url), required)
	add(parquet.BooleanValue(a.Kept), required)
	add(textValue(string(a.Reason)), required)
	if len(a.Agents) == 0 {
		add(parquet.NullValue(), optional)
	} else {
		for i, agent := range a.Agents {
			row = append(row, textValue(agent).Level(min(i, 1), optional, column))
		}
		column++
	}
	add(textValue(a.Basis.String()), required)
	add(textValue(a.OriginText()), required)
	add(textValue(a.Digest()), required)
	var fetchedAt parquet.Value
	if !a.FetchedAt.IsZero() {
		fetchedAt = parquet.Int64Value(a.FetchedAt.UnixMicro())
	}
	add(fetchedAt, optional)
	return row
}

func (f *annotationFile) close() error {
	f.start(nil)
	return f.writer.Close()
}
