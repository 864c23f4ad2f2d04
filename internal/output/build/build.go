// Package build names this build of robots.
package build

import "runtime/debug"

// Version is the module's version or, built from a clone, that of its commit. The command and the Python wheel of one
// commit have the same, and so open each other's indexes.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
