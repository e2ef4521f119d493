package helm

// This file is also compiled into the program that has Helm's engine.

// chartData is a chart without its templates. A subchart comes after its parent.
type chartData struct {
	// Parent is an index, or -1.
	Parent int
	// Name is the alias, if the parent gives one.
	Name             string
	Metadata, Values []byte
	Files            map[string][]byte
}

// templateData is a file below templates/ in the chart with this index.
type templateData struct {
	Chart int
	Path  string
	Text  []byte
}

type renderRequest struct {
	// Templates are the one to render, and then those that it may include.
	Templates []templateData
	// Values are JSON.
	Values []byte
	// Unset, unless empty, is what the function required gives for a missing value.
	Unset string
	// APIVersions are what the cluster has besides Kubernetes' own, as group/version and group/version/Kind.
	APIVersions []string
}

type renderResponse struct {
	// Texts has the output of each template, and Text that of the first.
	Texts       []string
	Text, Error string
}
