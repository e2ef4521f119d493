package source

import (
	"archive/tar"
	"encoding/json"
	"errors"
	"io"
	"slices"

	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

// packageFile is where a Crossplane package's image keeps all of its objects.
const packageFile = "package.yaml"

var errNoPackageFile = errors.New("the image has no " + packageFile + ", so it is not a Crossplane package")

// imageLayers returns the paths of the layers, lowest first, if an archive is a
// saved image such as an .xpkg file.
func imageLayers(entries []entry) []string {
	index := slices.IndexFunc(entries, func(e entry) bool { return e.path == "manifest.json" && e.link == "" })
	if index < 0 {
		return nil
	}
	var images tarball.Manifest
	content, err := entries[index].Read()
	if err != nil || json.Unmarshal(content, &images) != nil || len(images) == 0 {
		return nil
	}
	return images[0].Layers
}

func (a archive) crossplanePackage(layers []string) (listing, error) {
	for i, name := range layers {
		layers[i] = cleanPath(name)
	}
	entries, err := a.entries(func(name string) bool { return slices.Contains(layers, name) })
	if err != nil {
		return listing{}, describeDamage(err)
	}
	for _, name := range slices.Backward(layers) {
		index := slices.IndexFunc(entries, func(e entry) bool { return e.path == name && e.link == "" })
		if index < 0 {
			continue
		}
		content, err := a.packageFileOf(entries[index])
		if errors.Is(err, errNoPackageFile) {
			continue
		} else if err != nil {
			return listing{}, describeDamage(err)
		}
		return alone(inMemory(a.entryName(packageFile), content)), nil
	}
	return listing{}, errNoPackageFile
}

func (a archive) packageFileOf(layer entry) ([]byte, error) {
	packed, err := layer.Read()
	if err != nil {
		return nil, err
	}
	stream, err := archive{content: packed}.stream()
	if err != nil {
		return nil, err
	}
	return readPackageFile(stream, a.allowed)
}

// readPackageFile searches the tar stream of one layer.
func readPackageFile(layer io.Reader, allowed *allowance) ([]byte, error) {
	layer = meteredReader{layer, allowed}
	for reader := tar.NewReader(layer); ; {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return nil, errNoPackageFile
		}
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return nil, err
		}
		if err := allowed.admit(header.Size); err != nil {
			return nil, err
		}
		if header.Typeflag == tar.TypeReg && cleanPath(header.Name) == packageFile {
			content, err := readSized(reader, header.Size)
			if err == nil {
				// The layer's sums are checked at its end.
				_, err = io.Copy(io.Discard, layer)
			}
			return content, err
		}
	}
}
