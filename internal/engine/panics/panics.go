// Package panics makes errors of panics, so that one bad input does not end the process or leave files unfinished.
package panics

import (
	"fmt"
	"runtime/debug"
)

// Catch returns the error of work or, if it panics, what explain makes of the cause.
// A fault in reading mapped memory, as when a file is cut or its disk fails, counts as a panic.
func Catch(explain func(cause any) error, work func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = explain(cause)
		}
	}()
	return work()
}

// AsBug explains a panic that no input should cause.
func AsBug(cause any) error {
	return fmt.Errorf("a fault in robots itself (%v): please report it, with the input", cause)
}

// AsIs explains a panic with which a decoder tells of damaged input.
func AsIs(cause any) error { return fmt.Errorf("%v", cause) }
