//go:build darwin || dragonfly || freebsd || linux || netbsd || openbsd

package output

import (
	"context"
	"errors"
	"os"
	"syscall"
	"time"
)

// lockFolder holds a folder until it is closed or the process ends. A file
// system without locks is used without one.
func lockFolder(ctx context.Context, folder *os.File) error {
	for errors.Is(syscall.Flock(int(folder.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK) {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(20 * time.Millisecond):
		}
	}
	return nil
}
