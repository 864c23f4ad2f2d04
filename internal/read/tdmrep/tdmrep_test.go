package tdmrep

import (
	"testing"

	"github.com/robots/robots/internal/engine/dialect"
)

func FuzzParse(f *testing.F) {
	f.Add([]byte(`[{"location": "/a*b$", "tdm-reservation": 1}, {"location": "/", "tdm-reservation": "0"}]`), "/axb")
	f.Add([]byte(`{"location": "/", "tdm-reservation": 1}`), "/")
	f.Fuzz(func(t *testing.T, body []byte, target string) {
		file, err := Parse(body)
		if err != nil && file != nil {
			t.Errorf("%v, and yet %d rules", err, len(file))
		}
		if usage := file.Usage(target); usage.Stance == dialect.Refused && usage.Source == "" {
			t.Errorf("%q is refused by nothing", target)
		}
	})
}
