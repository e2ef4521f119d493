// Package tfapi is the Terraform view of the model. Kinds go in; the names and
// types of their data sources and attributes come out, and objects as HCL.
package tfapi

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/schema"
)

// Provider has the names of every data source.
type Provider struct {
	Name string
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
	// FileStem starts the names of its files in Folder: widget.
	FileStem string
	// GoName is its Go type: ExampleComWidgetV1Manifest.
	GoName string
}

// DataSource is the data source of one kind at one version.
type DataSource struct {
	Names
	Kind *schema.Kind
	// Root is an Object of the arguments, which the computed yaml and json are not.
	Root *Type

	byNode map[*schema.Node]*Attribute
}

var providerName = regexp.MustCompile(`^[a-z][a-z0-9]*(-[a-z0-9]+)*$`)

// CheckProviderName says why Terraform could not load a provider of this name.
func CheckProviderName(name string) error {
	switch {
	case !providerName.MatchString(name):
		return fmt.Errorf("%q is no name for a Terraform provider; start with a letter, and use lower-case letters, digits and single dashes", name)
	case name == "terraform" || strings.HasPrefix(name, "terraform-"):
		return fmt.Errorf("the provider name %q is reserved by Terraform; give only what follows terraform-provider-, such as k8s", name)
	default:
		return nil
	}
}

// NewProvider names the data sources of an API. Kinds that spell one name each
// get a digest of their own after the kind.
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
	return &Names{
		Name:      provider + "_" + short,
		ShortName: short,
		Folder:    group + "_" + kind.Version,
		Package:   naming.Package(group + "_" + version),
		FileStem:  stem,
		GoName:    pascal(group) + naming.Kind(kind.Name) + digest + pascal(version) + "Manifest",
	}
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
	source := &DataSource{Names: *names, Kind: kind, byNode: map[*schema.Node]*Attribute{}}
	source.Root = source.object(kind.Schema, place{})
	return source
}

// Attribute returns the attribute of a property. It returns nil for one that has
// none: status, apiVersion, kind, and what is inside a free-form value.
func (d *DataSource) Attribute(property *schema.Node) *Attribute { return d.byNode[property] }
