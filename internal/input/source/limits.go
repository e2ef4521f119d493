package source

import (
	"errors"
	"fmt"
	"io"
	"runtime/debug"
)

// The limits that docs/inputs.md states. Those on one document are yamltree's.
const (
	// maxFileSize holds for a file, a download and an entry of an archive.
	maxFileSize = 400 << 20

	// An archive may expand to maxExpansionRatio times its size, within these bounds.
	minExpansion      = 64 << 20
	maxExpansion      = 1 << 30
	maxExpansionRatio = 200

	maxArchiveEntries = 200_000
	maxArchiveNesting = 4
)

// largeContent is the size from which freeing a buffer is worth a forced garbage collection.
const largeContent = 48 << 20

var errFileTooLarge = fmt.Errorf("the content is larger than the limit of %d MiB; split it", maxFileSize>>20)

// readAll reads up to maxFileSize. Unlike a growing buffer, its chunks cost no
// more memory than the limit before a refusal.
func readAll(reader io.Reader) ([]byte, error) {
	var chunks [][]byte
	for total, size := 0, 32<<10; ; size = min(2*size, 4<<20) {
		chunk := make([]byte, size)
		var filled int
		var err error
		// io.ReadFull would not tell a cut-off stream from a short last chunk.
		for filled < size && err == nil {
			var count int
			count, err = reader.Read(chunk[filled:])
			filled += count
		}
		chunks, total = append(chunks, chunk[:filled]), total+filled
		switch {
		case total > maxFileSize:
			return nil, errFileTooLarge
		case errors.Is(err, io.EOF):
			return join(chunks, total), nil
		case err != nil:
			return nil, err
		}
	}
}

// join gives chunks back to the system as it copies them, so that large content
// is never held twice.
func join(chunks [][]byte, size int) []byte {
	content := make([]byte, 0, size)
	for i, chunk := range chunks {
		content, chunks[i] = append(content, chunk...), nil
		if len(content)/largeContent > (len(content)-len(chunk))/largeContent {
			debug.FreeOSMemory()
		}
	}
	return content
}

// readSized reads content whose size is announced.
func readSized(reader io.Reader, size int64) ([]byte, error) {
	if size < 0 || size > maxFileSize {
		return nil, errFileTooLarge
	}
	if size > 2*largeContent {
		// An earlier read of the same file may still wait to be collected.
		debug.FreeOSMemory()
	}
	content := make([]byte, size)
	if _, err := io.ReadFull(reader, content); err != nil {
		return nil, err
	}
	return content, nil
}

// allowance is what an archive, and those inside it, may still expand to.
type allowance struct {
	limit, used int64
	entries     int
}

func newAllowance(packedSize int64) *allowance {
	return &allowance{limit: max(minExpansion, min(maxExpansion, maxExpansionRatio*min(packedSize, maxExpansion)))}
}

// limitError says that an archive is past a limit. Other errors say that it is damaged.
type limitError struct{ error }

func (a *allowance) check(size int64) error {
	if size < 0 || size > a.limit-a.used {
		return limitError{fmt.Errorf("the archive expands past the limit, which is %d MiB for its size; unpack it, and name the folder with the CRDs", a.limit>>20)}
	}
	return nil
}

// admit counts an entry, and refuses it by its declared size before it is read.
func (a *allowance) admit(size int64) error {
	a.entries++
	if a.entries > maxArchiveEntries {
		return limitError{fmt.Errorf("the archive has more than the limit of %d entries; unpack it, and name the folder with the CRDs", maxArchiveEntries)}
	}
	return a.check(size)
}

// meteredReader charges what it reads to an allowance.
type meteredReader struct {
	reader    io.Reader
	allowance *allowance
}

func (m meteredReader) Read(buffer []byte) (int, error) {
	count, err := m.reader.Read(buffer)
	if refusal := m.allowance.check(int64(count)); refusal != nil {
		return 0, refusal
	}
	m.allowance.used += int64(count)
	return count, err
}
