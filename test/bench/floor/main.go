// Command floor parses every file below a folder to yaml.Node, on all cores, and
// does nothing else. No generator that reads YAML can be faster.
package main

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"log"
	"os"
	"path/filepath"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/parallel"
)

func main() {
	var paths []string
	err := filepath.WalkDir(os.Args[1], func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return err
	})
	if err := errors.Join(append(parallel.Map(paths, parse), err)...); err != nil {
		log.Fatal(err)
	}
}

func parse(path string) error {
	content, err := os.ReadFile(path)
	decoder := yaml.NewDecoder(bytes.NewReader(content))
	for err == nil {
		err = decoder.Decode(new(yaml.Node))
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
