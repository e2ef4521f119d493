package source

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
)

const tarBlockSize = 512

func isGzip(head []byte) bool { return bytes.HasPrefix(head, []byte{0x1f, 0x8b}) }

func isZip(head []byte) bool {
	return bytes.HasPrefix(head, []byte("PK\x03\x04")) || bytes.HasPrefix(head, []byte("PK\x05\x06"))
}

func isTar(head []byte) bool {
	const magicOffset = 257
	return len(head) >= tarBlockSize && bytes.HasPrefix(head[magicOffset:], []byte("ustar")) && bytes.IndexByte(head[:magicOffset], 0) >= 0
}

func isPacked(head []byte) bool { return isGzip(head) || isZip(head) || isTar(head) }

var errNoArchive = errors.New("this is no archive")

// unpack lists the files that content stands for: itself, or those of an
// archive. Entries stay in memory, so their names never reach the disk.
func unpack(name string, content []byte, subpath string, diags *diag.List) (listing, error) {
	return archive{name: name, content: content, allowed: newAllowance(int64(len(content))), diags: diags}.list(cleanPath(subpath))
}

type archive struct {
	name    string
	content []byte
	allowed *allowance
	// root is a folder that holds all of a zip's entries, and is no part of their paths.
	root string
	// depth counts the archives around this one.
	depth int
	diags *diag.List
}

func (a archive) list(subpath string) (listing, error) {
	if a.depth >= maxArchiveNesting {
		return listing{}, fmt.Errorf("archives nest deeper than the limit of %d", maxArchiveNesting)
	}
	if isGzip(a.content) && !a.holdsTar() {
		var err error
		if a.content, err = a.gunzip(); err != nil {
			return listing{}, describeDamage(err)
		}
	}
	if !isPacked(a.content) {
		if subpath != "" {
			return listing{}, fmt.Errorf("%w, so it has no path %q", errNoArchive, subpath)
		}
		return alone(inMemory(a.name, a.content)), nil
	}
	before := *a.allowed
	entries, err := a.entries(func(name string) bool { return name == subpath || isWanted(name) })
	if err != nil {
		return listing{}, describeDamage(err)
	}
	if layers := imageLayers(entries); layers != nil {
		*a.allowed = before
		return a.crossplanePackage(layers)
	}
	picked, err := pick(entries, subpath, a.diags)
	if err != nil {
		return listing{}, err
	}
	if hasProjects(picked) {
		// Charts and kustomizations read files of any name.
		*a.allowed = before
		if entries, err = a.entries(func(string) bool { return true }); err != nil {
			return listing{}, describeDamage(err)
		}
	}
	return a.open(entries, picked, subpath)
}

// open lists the picked entries, or what is in the one archive that subpath names.
func (a archive) open(entries, picked []entry, subpath string) (listing, error) {
	if len(picked) == 1 && picked[0].path == subpath && isArchive(subpath) {
		content, err := picked[0].Read()
		if err != nil {
			return listing{}, err
		}
		return archive{name: picked[0].Name, content: content, allowed: a.allowed, depth: a.depth + 1, diags: a.diags}.list("")
	}
	tree := newPackedTree(a, entries)
	root, isDir, _ := tree.Stat(subpath)
	for i := range picked {
		picked[i].Found = isDir
	}
	if !isDir {
		root = path.Dir(root)
	}
	// A packed chart has one folder, which is what the user means.
	if top := tree.List(root); root == "." && len(top) == 1 {
		if only, isDir, _ := tree.Stat(top[0]); isDir && slices.ContainsFunc(tree.List(only), isChartFile) {
			return listing{entries: picked, tree: tree, root: only, isPackedChart: isGzip(a.content)}, nil
		}
	}
	return listing{entries: picked, tree: tree, root: root}, nil
}

func describeDamage(err error) error {
	if errors.As(err, new(limitError)) || errors.Is(err, errFileTooLarge) {
		return err
	}
	return fmt.Errorf("the archive is damaged or incomplete: %w", err)
}

func (a archive) stream() (io.Reader, error) {
	if isGzip(a.content) {
		return gzip.NewReader(bytes.NewReader(a.content))
	}
	return bytes.NewReader(a.content), nil
}

func (a archive) holdsTar() bool {
	stream, err := a.stream()
	if err != nil {
		return false
	}
	// Damage shows again when the stream is read in full.
	head, _ := bufio.NewReader(stream).Peek(tarBlockSize)
	return isTar(head)
}

func (a archive) gunzip() ([]byte, error) {
	stream, err := a.stream()
	if err != nil {
		return nil, err
	}
	return readAll(meteredReader{stream, a.allowed})
}

// entries returns an archive's links, and the files whose paths are wanted.
func (a archive) entries(wanted func(string) bool) ([]entry, error) {
	if isZip(a.content) {
		return a.zipEntries(wanted)
	}
	// A tar has no table of sizes. A large one is therefore read twice: first to check
	// it against the limits, and then into memory. So a refusal costs little memory.
	const keptUnmeasured = 128 << 20
	before := *a.allowed
	entries, complete, err := a.tarEntries(wanted, keptUnmeasured)
	if err == nil && !complete {
		*a.allowed = before
		entries, _, err = a.tarEntries(wanted, maxExpansion)
	}
	return entries, err
}

func (a archive) entryName(name string) string { return a.name + "//" + name }

// tarEntries keeps up to room bytes of the wanted files in memory. complete is false
// if they need more, and the rest is then only checked against the limits.
func (a archive) tarEntries(wanted func(string) bool, room int64) (entries []entry, complete bool, err error) {
	stream, err := a.stream()
	if err != nil {
		return nil, false, err
	}
	stream = meteredReader{stream, a.allowed}
	// As when a tar is unpacked, a later entry replaces an earlier one.
	byPath := map[string]entry{}
	for reader := tar.NewReader(untilTrailer{stream}); ; {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return nil, false, err
		}
		if err := a.allowed.admit(header.Size); err != nil {
			return nil, false, err
		}
		found := entry{path: cleanPath(header.Name)}
		found.Name = a.entryName(found.path)
		room -= int64(len(header.Name) + len(header.Linkname))
		switch {
		case header.Typeflag == tar.TypeSymlink && header.Linkname != "":
			found.link = header.Linkname
		case header.Typeflag == tar.TypeLink:
			found.link = path.Join(strings.Repeat("../", strings.Count(found.path, "/")), cleanPath(header.Linkname))
		case header.Typeflag != tar.TypeReg || !wanted(found.path):
			continue
		case header.Size > maxFileSize:
			found.ID, found.Read = found.Name, func() ([]byte, error) { return nil, errFileTooLarge }
		default:
			room -= header.Size
			if room < 0 {
				continue
			}
			before := a.allowed.used
			content, err := readSized(reader, header.Size)
			if err != nil {
				return nil, false, err
			}
			// meteredReader does not see the holes of a sparse file, so the declared size counts.
			a.allowed.used = before + header.Size
			found.File = inMemory(found.Name, content)
		}
		if room >= 0 {
			byPath[found.path] = found
		}
	}
	// gzip checks its sum only at the very end.
	if _, err := io.Copy(io.Discard, stream); err != nil {
		return nil, false, err
	}
	return slices.Collect(maps.Values(byPath)), room >= 0, nil
}

// untilTrailer makes the end of a stream an error. A whole tar ends in a trailer,
// where its reader stops, but that reader also accepts an end between two entries.
type untilTrailer struct{ io.Reader }

func (u untilTrailer) Read(buffer []byte) (int, error) {
	count, err := u.Reader.Read(buffer)
	switch {
	case !errors.Is(err, io.EOF):
		return count, err
	case count > 0:
		return count, nil
	default:
		return 0, io.ErrUnexpectedEOF
	}
}

func (a archive) zipEntries(wanted func(string) bool) ([]entry, error) {
	reader, err := zip.NewReader(bytes.NewReader(a.content), int64(len(a.content)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, err
	}
	var entries []entry
	for _, file := range reader.File {
		name := cleanPath(strings.TrimPrefix(file.Name, a.root))
		isLink := file.Mode()&fs.ModeSymlink != 0
		size := int64(min(file.UncompressedSize64, maxExpansion+1))
		if err := a.allowed.admit(size); err != nil {
			return nil, err
		}
		a.allowed.used += size
		if !isLink && (!file.Mode().IsRegular() || !wanted(name)) {
			continue
		}
		found := entry{path: name, File: File{Name: a.entryName(name), ID: a.entryName(name), Read: func() ([]byte, error) { return readZipped(file) }}}
		if isLink {
			const maxLinkLength = 4096
			if size == 0 || size > maxLinkLength {
				continue
			}
			target, err := found.Read()
			if err != nil {
				return nil, err
			}
			found.link = string(target)
		}
		entries = append(entries, found)
	}
	return entries, nil
}

func readZipped(file *zip.File) ([]byte, error) {
	const encryptedFlag = 1
	if file.Flags&encryptedFlag != 0 {
		return nil, errors.New("the entry is encrypted; unpack the archive first")
	}
	reader, err := file.Open()
	if err != nil {
		return nil, describeDamage(err)
	}
	defer reader.Close()
	content, err := readSized(reader, int64(file.UncompressedSize64))
	if err == nil {
		// The sum and the declared size are checked at the end.
		_, err = io.Copy(io.Discard, reader)
	}
	if err != nil {
		return nil, describeDamage(err)
	}
	return content, nil
}
