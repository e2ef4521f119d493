//go:build unix

package bench

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/testenv"
)

// BenchmarkScaling runs a command on an input, and on one of ten times its size.
func BenchmarkScaling(b *testing.B) {
	for _, c := range []struct {
		command, what string
		size          int
		input         func(b *testing.B, size int) map[string]string
	}{
		{"types", "CRDs", 3, copiesOfGatewayAPI},
		{"types", "fields", 3000, manyBlocks},
		{"types", "distinct structs", 1500, distinctStructs},
		{"types", "structs that descriptions name", 1500, describedStructs},
		{"types", "structs that want one name", 750, numberedStructs},
		{"types", "kinds in a group", 500, manyKinds},
		{"types", "depth of arrays", 40, nestedArrays},
		{"docs", "kinds in a group", 150, manyKinds},
		{"docs", "versions", 30, manyVersions},
		{"docs", "fields", 6000, manyFields},
	} {
		b.Run(c.command+" "+c.what, func(b *testing.B) {
			module := testenv.NewModule(b)
			run := func(size int) (cost, float64) {
				testenv.WriteTree(b, module.Path(fmt.Sprint(size)), c.input(b, size))
				took, written := fresh(b, module, c.command, fmt.Sprint(size)).measure(b), 0
				for _, content := range testenv.ReadTree(b, module.Path("out")) {
					written += len(content)
				}
				return took, float64(written) / 1024
			}
			small, smallOutput := run(c.size)
			large, largeOutput := run(10 * c.size)
			what := "gen " + c.command + ", ten times the " + c.what
			atMost(what+": time", large, small, large.per(small), 12)
			atMost(what+": memory", large, small, large.mebibytes/small.mebibytes, 12)
			atMost(what+": output", fmt.Sprintf("%.0f KiB", largeOutput), fmt.Sprintf("%.0f KiB", smallOutput), largeOutput/smallOutput, 12)
		})
	}
}

// BenchmarkScalingOfDiff compares two enums that have no value in common.
func BenchmarkScalingOfDiff(b *testing.B) {
	module := testenv.NewModule(b)
	run := func(size int) cost {
		for _, side := range []string{"old", "new"} {
			values := repeated(size, func(i int) string { return fmt.Sprint(side, i, ", ") })
			module.Write(side+".yaml", crdOf("Wide", 1, "mode: {type: string, enum: ["+values+"]}"))
		}
		module.Write("crdloom.yaml", `{version: 1, diff: {accept: [{kind: Wide, path: spec.mode, change: enum-narrowed, reason: Exit 0.}]}}`)
		return gen(b, module, "diff", "old.yaml", "new.yaml", "--config", "crdloom.yaml").measure(b)
	}
	small, large := run(5000), run(50_000)
	atMost("gen diff, ten times the enum values: time", large, small, large.per(small), 12)
}

func copiesOfGatewayAPI(b *testing.B, copies int) map[string]string {
	files := map[string]string{}
	for name, content := range testenv.ReadTree(b, crds(b, "operators/gateway-api")) {
		for i := range copies {
			files[filepath.Join(fmt.Sprint(i), name)] = strings.ReplaceAll(content, "gateway.networking.k8s.io", fmt.Sprintf("g%d.example.com", i))
		}
	}
	return files
}

// crdOf returns a CRD whose versions all have these properties in their spec.
func crdOf(kind string, versions int, properties string) string {
	return fmt.Sprintf(`---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: example.com
  scope: Namespaced
  names: {kind: %s, plural: %ss}
  versions:
`, kind, strings.ToLower(kind)) + repeated(versions, func(i int) string {
		return fmt.Sprintf("  - {name: v%d, served: true, storage: %v, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {%s}}}}}}\n",
			i+1, i == 0, properties)
	})
}

func repeated(count int, text func(i int) string) string {
	var all strings.Builder
	for i := range count {
		all.WriteString(text(i))
	}
	return all.String()
}

func fields(count int) string {
	return repeated(count, func(i int) string { return fmt.Sprintf("field%d: {type: string, description: Field %[1]d.},\n    ", i) })
}

func oneFile(content string) map[string]string { return map[string]string{"crds.yaml": content} }

func manyFields(_ *testing.B, count int) map[string]string {
	return oneFile(crdOf("Wide", 1, fields(count)))
}
func manyVersions(_ *testing.B, count int) map[string]string {
	return oneFile(crdOf("Old", count, fields(5)))
}

func manyKinds(_ *testing.B, count int) map[string]string {
	return oneFile(repeated(count, func(i int) string { return crdOf(fmt.Sprint("Kind", i), 1, fields(5)) }))
}

// manyBlocks has three fields in each block.
func manyBlocks(_ *testing.B, count int) map[string]string {
	return oneFile(crdOf("Wide", 1, repeated(count, func(i int) string {
		return fmt.Sprintf("block%d: {type: object, description: A block., properties: {mode: {type: string, enum: [a, b]}, size: {type: integer}}},\n    ", i)
	})))
}

func distinctStructs(_ *testing.B, count int) map[string]string {
	return oneFile(crdOf("Wide", 1, repeated(count, func(i int) string {
		return fmt.Sprintf("block%d: {type: object, properties: {field%[1]d: {type: string}}},\n    ", i)
	})))
}

// describedStructs have one shape, and each has its own name in its description.
func describedStructs(_ *testing.B, count int) map[string]string {
	return oneFile(crdOf("Wide", 1, repeated(count, func(i int) string {
		return fmt.Sprintf("block%d: {type: object, description: Thing%[1]dConfig is a thing., properties: {size: {type: integer}}},\n    ", i)
	})))
}

// numberedStructs have one key, and parents whose names are too long to put in front of it.
func numberedStructs(_ *testing.B, count int) map[string]string {
	return oneFile(crdOf("Wide", 1, repeated(count, func(i int) string {
		retry := fmt.Sprintf("retryPolicy: {type: object, properties: {field%d: {type: string}}}", i)
		return fmt.Sprintf("%s%05d: {type: object, properties: {%s}},\n    ", strings.Repeat("x", 55), i, retry)
	})))
}

func nestedArrays(_ *testing.B, depth int) map[string]string {
	return oneFile(crdOf("Deep", 1, "cells: "+strings.Repeat("{type: array, items: ", depth)+"{type: string}"+strings.Repeat("}", depth)))
}
