package config

import (
	"fmt"
	"strconv"
	"strings"

	kubeyaml "sigs.k8s.io/yaml"
)

// Starter returns a first config with one types target. module may be empty.
// Each of the settings is one more line of the target, such as "naming: short".
func Starter(inputs []string, output, module string, settings ...string) []byte {
	var file strings.Builder
	fmt.Fprintf(&file, "# gen run generates every target below. Paths are relative to this file.\n# gen schema prints this file's JSON Schema.\nversion: %d\n\ninputs:\n", Version)
	for _, input := range inputs {
		fmt.Fprintf(&file, "  - %s\n", scalar(input))
	}
	file.WriteString("\n# Pick by group, version or kind.\n# include: [example.com]\n# exclude: [v1alpha1]\n")
	fmt.Fprintf(&file, "\ntargets:\n  - types:\n      output: %s\n", scalar(output))
	if module != "" {
		fmt.Fprintf(&file, "      module: %s\n", scalar(module))
	}
	for _, setting := range settings {
		fmt.Fprintf(&file, "      %s\n", setting)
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
