// Package tfapi is the Terraform view of the model. Kinds go in; the names and
// types of their data sources and attributes come out, and objects as HCL.
package tfapi

import (
	"strings"

	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/schema"
)

// Provider has the names of every data source.
type Provider struct {
	Name string
	// Address is the source that configurations give in required_providers.
	Address string
	// Strict says that data sources take objects untyped, and refuse their unknown keys.
	Strict bool
	// Kinds are the selected kinds that are served, by group, version and name.
	Kinds []*schema.Kind
	names map[*schema.Kind]*Names
}

// Names are what a data source is called in each place.
type Names struct {
	// Name is the data source's type: k8s_example_com_widget_v1_manifest.
	Name string
	// ShortName is Name without the provider's.
	ShortName string
	// Folder and Package hold its Go code: example_com_v1.
	Folder, Package string
	// FileStem starts the name of its Go file in Folder: widget. DataStem, most
	// often the same, starts those of the JSON files.
	FileStem, DataStem string
	// Page names its documentation, and ExampleFolder its example. They are
	// ShortName and Name, unless those are too long for a file.
	Page, ExampleFolder string
	// GoName is its Go type: ExampleComWidgetV1Manifest.
	GoName string
}

// DataSource is the data source of one kind at one version.
type DataSource struct {
	Names
	Kind *schema.Kind
	// Root is an Object of the data source's arguments. It leaves out yaml and json, which are computed.
	Root *Type
	// Strict is that of the Provider.
	Strict bool

	byNode map[*schema.Node]*Attribute
}

// NewProvider names the data sources of an API. If several kinds spell one name, each gets a digest after the kind.
func NewProvider(name string, api *schema.API) *Provider {
	provider := &Provider{Name: name, names: map[*schema.Kind]*Names{}}
	demand := map[string]int{}
	for _, kind := range api.Known {
		for _, claim := range namesOf(name, kind, "").claims() {
			demand[claim]++
		}
	}
	for kind := range api.Kinds() {
		if !kind.Served {
			continue
		}
		names := namesOf(name, kind.Names, "")
		for _, claim := range names.claims() {
			if demand[claim] > 1 {
				names = namesOf(name, kind.Names, "_"+naming.Digest(kind.Group+"/"+kind.Version+"/"+kind.Name))
			}
		}
		provider.Kinds, provider.names[kind] = append(provider.Kinds, kind), names
	}
	return provider
}

func namesOf(provider string, kind schema.Names, digest string) *Names {
	group, stem, version := Snake(kind.Group), Snake(kind.Name)+digest, strings.ReplaceAll(kind.Version, "-", "_")
	short := group + "_" + stem + "_" + version + "_manifest"
	folder, goGroup := FileName(group+"_"+kind.Version, ""), pascal(group)
	if kind.Group == "" {
		short, folder, goGroup = stem+"_"+version+"_manifest", "core_"+kind.Version, ""
	}
	return &Names{
		Name:          provider + "_" + short,
		ShortName:     short,
		Folder:        folder,
		Package:       naming.Package(strings.ReplaceAll(folder, "-", "_")),
		FileStem:      stem,
		DataStem:      naming.Portable(stem),
		Page:          FileName(short, ".md"),
		ExampleFolder: FileName(provider+"_"+short, ""),
		GoName:        goGroup + naming.Kind(kind.Name) + digest + pascal(version) + "Manifest",
	}
}

// FileName returns a name that file systems can hold with the extension after it.
// One that is too long keeps its start and its end, with a digest between them.
func FileName(name, extension string) string {
	const limit, kept = 255, 40
	if len(name)+len(extension) <= limit {
		return name
	}
	return name[:kept] + "_" + naming.Digest(name) + "_" + name[len(name)-kept:]
}

// claims are the names that no other data source may have.
func (n *Names) claims() []string { return []string{n.Name, n.Folder + "/" + n.GoName} }

// Names returns the names of a kind's data source, or nil if it has none.
func (p *Provider) Names(kind *schema.Kind) *Names { return p.names[kind] }

// DataSource builds a kind's data source. It returns nil if the kind is not served.
func (p *Provider) DataSource(kind *schema.Kind) *DataSource {
	names := p.names[kind]
	if names == nil {
		return nil
	}
	source := &DataSource{Names: *names, Kind: kind, Strict: p.Strict, byNode: map[*schema.Node]*Attribute{}}
	source.Root = source.object(kind.Schema, place{})
	return source
}

// Attribute returns the attribute of a property. It returns nil for one that has
// none: status, apiVersion, kind, and what is inside a free-form value.
func (d *DataSource) Attribute(property *schema.Node) *Attribute { return d.byNode[property] }
