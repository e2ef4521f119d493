package cache

import (
	"errors"
	"io"
	"os"
	"sync"
	"syscall"

	"github.com/cespare/xxhash/v2"
)

// Fingerprint tells whether a file has changed. Hashing is most of a rerun, and
// nobody gains from forging one, so it is not a cryptographic digest.
type Fingerprint struct {
	Size int
	Hash uint64
}

// FingerprintOf returns a file's fingerprint, which is never the zero one.
func FingerprintOf(content []byte) Fingerprint {
	return Fingerprint{len(content), xxhash.Sum64(content)}
}

var buffers = sync.Pool{New: func() any { return new([128 << 10]byte) }}

// FingerprintOfFile returns the zero fingerprint if the file cannot be read. It
// reads a piece at a time, since holding whole files would double a rerun's time.
func FingerprintOfFile(path string) Fingerprint {
	// O_NONBLOCK saves package os four system calls, and has no effect on a plain file.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return Fingerprint{}
	}
	defer file.Close()
	buffer := buffers.Get().(*[128 << 10]byte)
	defer buffers.Put(buffer)
	hash, size := xxhash.New(), 0
	for err == nil {
		var count int
		count, err = file.Read(buffer[:])
		size += count
		_, _ = hash.Write(buffer[:count]) // A hash never fails.
	}
	if !errors.Is(err, io.EOF) {
		return Fingerprint{}
	}
	return Fingerprint{size, hash.Sum64()}
}
