//go:build !(darwin || dragonfly || freebsd || linux || netbsd || openbsd)

package output

import (
	"context"
	"os"
)

// lockFolder does nothing, since this system cannot lock a folder.
func lockFolder(context.Context, *os.File) error { return nil }
