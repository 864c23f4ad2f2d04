package panics

import (
	"io"
	"testing"
)

func TestCatchExplainsOnlyPanics(t *testing.T) {
	if err := Catch(AsBug, func() error { return io.EOF }); err != io.EOF {
		t.Errorf("an error became %v", err)
	}
	if err := Catch(AsIs, func() error { panic("a short page") }); err == nil || err.Error() != "a short page" {
		t.Errorf("a panic became %v", err)
	}
}
