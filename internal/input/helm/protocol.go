package helm

// This file is also compiled into the engine, which is in _driver. A file is known by its index in setup.Files.

import "strings"

// setup is a chart, and what helm template would be told besides.
type setup struct {
	Files  []chartFile
	Values []userValues
	// Kubernetes is the cluster's version, if the user chose one.
	Kubernetes string
	// APIVersions are what the cluster has besides Kubernetes' own, as group/version and group/version/Kind.
	APIVersions []string
	// AllObjects keeps the documents that are no CRDs. Those may be Secrets, so no cache must keep the response.
	AllObjects bool
}

type chartFile struct {
	Path    string
	Content []byte
}

// userValues is the content of a file for --values, or else an argument for --set.
type userValues struct {
	Text   string
	IsFile bool
}

// request asks which of some Paths the Rules of a .helmignore leave out. With no Paths, it asks for the chart to be rendered.
type request struct {
	Rules []byte
	// Paths of folders end in a slash.
	Paths []string

	// Switches are arguments for --set-json, which the user's values override.
	Switches []string
	// Edited has other texts for some templates. Skipped ones only lend their named templates.
	Edited  map[string][]byte
	Skipped map[string]bool
}

type response struct {
	IsIgnored []bool

	// Charts are those that are switched on, each parent before its subcharts.
	Charts []loadedChart
	// Given has the keys that the user has set, and whether to false.
	Given   map[string]bool
	Warning string

	Error string
	// Failed is the template that Helm was running at the Error. BadValues counts from 1 in setup.Values.
	Failed    string
	BadValues int
}

// loadedChart writes keys as --set takes them.
type loadedChart struct {
	// File is its Chart.yaml. CRDs are the files that Helm installs from crds/, and Others the rest of .Files.
	File         int
	CRDs, Others []int
	Templates    []loadedTemplate
	Dependencies []dependency
	// Prefix leads from the top chart's values to its own.
	Prefix string
	// Flags are its boolean values. Definitions has the JSON of each top value that may hold a CRD.
	Flags       map[string]bool
	Definitions map[string][]byte
}

type loadedTemplate struct {
	Name string
	File int
	// IsPartial says that Helm takes no objects from it.
	IsPartial bool
	// Dropped are the documents that Helm leaves out, since their hooks are unknown to it.
	Documents, Dropped []string
}

type dependency struct {
	Name, Version, Repository string
	// Keys are those of its conditions and tags.
	Keys             []string
	IsMissing, IsOff bool
}

// escapeKey writes one name in a key as --set takes it.
var escapeKey = strings.NewReplacer(`\`, `\\`, ".", `\.`, ",", `\,`, "=", `\=`, "[", `\[`).Replace

// fromTop writes a key of the chart with this prefix as the top chart has it.
func fromTop(prefix, key string) string {
	if strings.HasPrefix(key, "global.") {
		return key
	}
	return prefix + key
}
