package config

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	kubeyaml "sigs.k8s.io/yaml"
)

// Starter returns a first config with one types target, whose other keys come from Types.Keys.
func Starter(selection Selection, output string, keys []Key) []byte {
	var file strings.Builder
	fmt.Fprintf(&file, "# gen run generates every target below. Paths are relative to this file.\n# gen schema prints this file's JSON Schema.\nversion: %d\n\n", Version)
	for field, value := range reflect.ValueOf(selection).Fields() {
		list, _ := reflect.TypeAssert[[]Text](value)
		if len(list) > 0 {
			fmt.Fprintf(&file, "%s:\n", field.Tag.Get("yaml"))
		}
		for _, item := range list {
			fmt.Fprintf(&file, "  - %s\n", scalar(item.Value))
		}
	}
	if len(selection.Include)+len(selection.Exclude) == 0 {
		file.WriteString("\n# Pick by group, version or kind.\n# include: [example.com]\n# exclude: [v1alpha1]\n")
	}
	fmt.Fprintf(&file, "\ntargets:\n  - types:\n      output: %s\n", scalar(output))
	for _, key := range keys {
		if key.IsSwitch {
			fmt.Fprintf(&file, "      %s: %s\n", key.Name, key.Value)
		} else {
			fmt.Fprintf(&file, "      %s: %s\n", key.Name, scalar(key.Value))
		}
	}
	file.WriteString("  # - docs:\n  #     output: site\n  # - terraform:\n  #     output: provider\n")
	return []byte(file.String())
}

// scalar quotes a string only where YAML would read it as something else.
func scalar(text string) string {
	var read []any
	if kubeyaml.Unmarshal([]byte("- "+text), &read) == nil && len(read) == 1 && read[0] == text {
		return text
	}
	return strconv.Quote(text)
}
