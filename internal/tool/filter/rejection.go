package filter

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/read/records"
)

// A Rejection says why a record was not kept. The record itself follows, as "record", unless it is Parquet.
type Rejection struct {
	// Input and InputLine say where the record stood. For Parquet, the line is the row.
	Input     string `json:"input"`
	InputLine int64  `json:"input_line"`
	URL       string `json:"url"`
	// Agent is the first crawler that may not have it.
	Agent  string         `json:"agent"`
	Reason dialect.Reason `json:"reason"`
	// Line and SHA256 are those of the robots.txt.
	Line    int    `json:"line"`
	SHA256  string `json:"sha256"`
	Pattern string `json:"pattern,omitempty"`
	Source  string `json:"usage_source,omitempty"`
	Error   string `json:"error,omitempty"`
}

// writeRejection writes a record of JSON as it is, and any other as a string. A line that is no object has a field
// of its own, since data frames want one type in each.
func (w *worker) writeRejection(r *records.Record, why Rejection) {
	if w.out.rejected == nil {
		return
	}
	why.Input, why.InputLine, why.URL = w.name, r.Line, r.URL
	w.line.Reset()
	encoder := json.NewEncoder(&w.line)
	encoder.SetEscapeHTML(false)
	encoder.Encode(why)
	if w.kind == records.Parquet {
		w.rejected = append(w.rejected, w.line.Bytes()...)
		return
	}
	w.line.Truncate(w.line.Len() - len("}\n"))
	raw, name := bytes.TrimPrefix(bytes.TrimSpace(r.Raw), []byte("\ufeff")), `,"record":`
	isObject := w.kind == records.JSONLines && (r.Err == nil || bytes.HasPrefix(raw, []byte("{")) && json.Valid(raw))
	if w.kind == records.JSONLines && !isObject {
		name = `,"text":`
	}
	w.line.WriteString(name)
	if isObject {
		w.line.Write(raw)
	} else {
		encoder.Encode(strings.TrimRight(string(r.Raw), "\r\n"))
		w.line.Truncate(w.line.Len() - len("\n"))
	}
	w.rejected = append(append(w.rejected, w.line.Bytes()...), "}\n"...)
}
