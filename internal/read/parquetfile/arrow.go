package parquetfile

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/robots/robots/internal/engine/panics"
)

// The places of fields in the tables of Arrow's Message.fbs and Schema.fbs.
const (
	messageHeader     = 2
	schemaFields      = 1
	fieldTypeKind     = 2
	fieldType         = 3
	fieldDictionary   = 4
	fieldChildren     = 5
	fieldMetadata     = 6
	dictionaryOrdered = 2
	durationUnit      = 0
	pairKey           = 0
	pairValue         = 1
)

// An arrowLeaf is what Arrow's schema says of a column, and Parquet's does not.
type arrowLeaf struct {
	// ordered is set for categories such as low < medium < high. Only their dictionary pages give that order.
	ordered bool
	// meaning has what readers need to make values of those stored, such as a unit. It is empty for most columns.
	meaning string
}

// meaningOf gives the unit of a duration, the parameters of an extension type, and the choices of a Polars enum.
func meaningOf(field flatTable) (meaning string) {
	const duration, milliseconds = 18, 1
	if field.small(fieldTypeKind, 0) == duration {
		meaning = fmt.Sprint("duration ", field.child(fieldType).small(durationUnit, milliseconds))
	}
	for pair := range field.child(fieldMetadata).tables {
		key := pair.child(pairKey).text()
		if key == "ARROW:extension:metadata" || strings.HasPrefix(key, "_PL_ENUM_VALUES") {
			meaning += pair.child(pairValue).text()
		}
	}
	return meaning
}

// arrowLeaves reads the schema that Arrow's writers add to a file. If it is absent or unreadable, it says nothing.
func arrowLeaves(schema string, count int) []arrowLeaf {
	var leaves []arrowLeaf
	var visit func(fields flatTable, above string)
	visit = func(fields flatTable, above string) {
		for field := range fields.tables {
			meaning := above + meaningOf(field)
			if children := field.child(fieldChildren); children.at != 0 && children.number(0) > 0 {
				visit(children, meaning)
				continue
			}
			if len(leaves) == count {
				panic(errCount)
			}
			ordered := field.child(fieldDictionary).small(dictionaryOrdered, 0) != 0
			leaves = append(leaves, arrowLeaf{ordered, meaning})
		}
	}
	err := panics.Catch(panics.AsIs, func() error {
		data, err := base64.StdEncoding.DecodeString(schema)
		if err != nil || len(data) == 0 {
			return err
		}
		// The message follows its length, which since Arrow 0.15 follows a marker.
		message := flatTable{data, 4}
		if string(data[:4]) == "\xff\xff\xff\xff" {
			message.at = 8
		}
		visit(message.follow(0).child(messageHeader).child(schemaFields), "")
		return nil
	})
	if err != nil || len(leaves) != count {
		return make([]arrowLeaf, count)
	}
	return leaves
}

// A flatTable is a table or vector of FlatBuffers. One at 0 is absent.
type flatTable struct {
	data []byte
	at   int
}

func (t flatTable) number(offset int) int {
	return int(int32(binary.LittleEndian.Uint32(t.data[t.at+offset:])))
}

// follow goes only forward, so that damage cannot make a loop.
func (t flatTable) follow(offset int) flatTable {
	return flatTable{t.data, t.at + offset + max(t.number(offset), 0)}
}

// offset is 0 for a field that is absent.
func (t flatTable) offset(field int) int {
	if t.at == 0 {
		return 0
	}
	layout, place := t.data[t.at-t.number(0):], 4+2*field
	if place >= int(binary.LittleEndian.Uint16(layout)) {
		return 0
	}
	return int(binary.LittleEndian.Uint16(layout[place:]))
}

func (t flatTable) child(field int) flatTable {
	if offset := t.offset(field); offset != 0 {
		return t.follow(offset)
	}
	return flatTable{}
}

// small reads a field whose value fits in one byte.
func (t flatTable) small(field int, absent byte) byte {
	if offset := t.offset(field); offset != 0 {
		return t.data[t.at+offset]
	}
	return absent
}

// tables yields the elements of a vector.
func (t flatTable) tables(yield func(flatTable) bool) {
	for i := 0; t.at != 0 && i < t.number(0); i++ {
		if !yield(t.follow(4 + 4*i)) {
			return
		}
	}
}

func (t flatTable) text() string {
	if t.at == 0 {
		return ""
	}
	return string(t.data[t.at+4:][:t.number(0)])
}
