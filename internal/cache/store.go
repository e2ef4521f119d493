// Package cache keeps small records between runs, in a folder of limited size.
// A record that is missing, damaged or cannot be written only costs time, so
// nothing here returns an error.
package cache

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"encoding/hex"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// DefaultLimit is room for a few hundred records of thousands of files each.
const DefaultLimit = 64 << 20

// Digest identifies some content.
type Digest [sha256.Size]byte

// Sum returns the digest of content.
func Sum(content []byte) Digest { return sha256.Sum256(content) }

// Store is a folder of records of one type.
type Store[Record any] struct {
	Dir string
	// Limit is the size in bytes past which the least recently used records go.
	Limit int64
}

func (s Store[Record]) path(key Digest) string {
	return filepath.Join(s.Dir, hex.EncodeToString(key[:]))
}

// Load returns the record under a key, or the zero record.
func (s Store[Record]) Load(key Digest) Record {
	var record, none Record
	stored, err := os.ReadFile(s.path(key))
	if err != nil || len(stored) < sha256.Size {
		return none
	}
	checksum, encoded := Digest(stored[:sha256.Size]), stored[sha256.Size:]
	if Sum(encoded) != checksum || gob.NewDecoder(bytes.NewReader(encoded)).Decode(&record) != nil {
		return none
	}
	now := time.Now()
	_ = os.Chtimes(s.path(key), now, now)
	return record
}

// Save stores a record. Runs may save at once: a torn record fails its checksum.
func (s Store[Record]) Save(key Digest, record Record) {
	var encoded bytes.Buffer
	if gob.NewEncoder(&encoded).Encode(record) != nil || os.MkdirAll(s.Dir, 0o700) != nil {
		return
	}
	checksum := Sum(encoded.Bytes())
	if os.WriteFile(s.path(key), slices.Concat(checksum[:], encoded.Bytes()), 0o600) == nil {
		Trim(s.Dir, s.Limit)
	}
}

// Trim removes a folder's least recently used files until the rest fit a limit.
// It leaves alone those whose names are too short to hold a digest.
func Trim(dir string, limit int64) {
	entries, _ := os.ReadDir(dir)
	var records []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && len(entry.Name()) >= 2*sha256.Size {
			records = append(records, info)
		}
	}
	slices.SortFunc(records, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var size int64
	for _, record := range records {
		size += record.Size()
		if size > limit {
			_ = os.Remove(filepath.Join(dir, record.Name()))
		}
	}
}
