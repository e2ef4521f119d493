package config

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
)

// Types are the options of gen types. The zero value of each stands for its default, so only Set turns
// KeepUnknown or ReuseK8s off. Those tagged remembered decide names and types, and default to what the output folder was last generated with.
type Types struct {
	// Dir is the output folder.
	Dir string

	Module     string `flag:"module,PATH" yaml:"module" doc:"The import path of the output folder, where no go.mod gives it."`
	Naming     string `flag:"naming" yaml:"naming" enum:"short,path,upjet" remembered:"true" doc:"How new types are named. With short each shape has one type, with path a name is a kind and a whole path, and with upjet that of an upjet provider."`
	Names      string `flag:"names,FILE" yaml:"names" path:"true" remembered:"true" doc:"The file that remembers the Go names. The default is crdloom-names.yaml in the output folder."`
	Crossplane string `flag:"crossplane" yaml:"crossplane" enum:"none,v1,v2" remembered:"true" doc:"The Crossplane runtime to build on."`
	Kubernetes string `flag:"kubernetes,RELEASE" yaml:"kubernetes" doc:"The release of Kubernetes' Go libraries to generate for, such as 1.30. The default comes from go.mod."`
	Conversion *bool  `flag:"conversion" yaml:"conversion" doc:"Add Hub, ConvertTo and ConvertFrom. The default is true under a Crossplane runtime."`
	Markers    *bool  `flag:"markers" yaml:"markers" doc:"Write kubebuilder markers. The default is true."`

	ReuseK8s    bool `flag:"reuse-k8s" yaml:"reuseK8s" remembered:"true" doc:"Use the types of k8s.io/api where a schema has their shape. The default is true for a new folder with short names."`
	Getters     bool `flag:"getters" yaml:"getters" doc:"Add Get methods that are safe on nil, and that give the schema's defaults."`
	Clients     bool `flag:"clients" yaml:"clients" doc:"Add a clientset, listers, informers and apply configurations."`
	Validation  bool `flag:"validation" yaml:"validation" doc:"Add methods that validate and default each kind as an API server does."`
	KeepUnknown bool `flag:"keep-unknown" yaml:"keepUnknown" default:"true" doc:"Write back as it was read all that a program does not change, keys of a newer CRD too. The default is true; false gives plain structs."`
	EmbedCRDs   bool `flag:"embed-crds" yaml:"embedCRDs" doc:"Add the package crds, which holds the CRDs themselves."`
	MakeCRDs    bool `flag:"make-crds" yaml:"makeCRDs" doc:"Let controller-gen make CRDs from the generated packages, as it does from your own."`
	ShareTypes  bool `flag:"share-types" yaml:"shareTypes" remembered:"true" doc:"Under path or upjet names, declare each distinct shape once, with aliases for its other names."`

	ApplyConfigurations bool `flag:"apply-configurations" yaml:"applyConfigurations" doc:"Add apply configurations alone, with no clientset."`

	given given
	// runtimeVersion is that of crossplane-runtime. No flag sets it and no folder remembers it, since go.mod decides.
	runtimeVersion string
}

// WritesMarkers returns Markers, or its default.
func (t Types) WritesMarkers() bool { return t.Markers == nil || *t.Markers }

// Converts returns Conversion, or its default.
func (t Types) Converts() bool { return *cmp.Or(t.Conversion, new(t.HasRuntime())) }

// ClientFlag returns the flag that adds the folder client, or "". Either flag adds apply configurations.
func (t Types) ClientFlag() string {
	switch {
	case t.Clients:
		return "--clients"
	case t.ApplyConfigurations:
		return "--apply-configurations"
	default:
		return ""
	}
}

// HasApplyConfigurations reports whether they are written, alone or with a clientset.
func (t Types) HasApplyConfigurations() bool { return t.ClientFlag() != "" }

// HasRuntime reports whether the types build on a Crossplane runtime.
func (t Types) HasRuntime() bool { return t.Crossplane != "" && t.Crossplane != "none" }

// RuntimeVersion returns the version of crossplane-runtime to write for, or "" for the newest.
// It is not a method, so that it stays out of the library's API.
func RuntimeVersion(t Types) string { return t.runtimeVersion }

// WithRuntimeVersion returns t for a version of crossplane-runtime.
func WithRuntimeVersion(t Types, version string) Types {
	t.runtimeVersion = version
	return t
}

// Set gives an option as its flag would. Unlike a field that is left false, Set("reuse-k8s", "false")
// turns off what the config or the output folder has.
func (t *Types) Set(flag, value string) error { return setFlag("types", Settings(t), flag, value) }

func (t *Types) givenOptions() *given { return &t.given }

// Remembered returns the options that an output folder remembers, by flag. A path starts from that folder.
func (t Types) Remembered() map[string]string {
	remembered := map[string]string{}
	for _, setting := range Settings(&t) {
		isDefault := setting.value.IsZero() || setting.Flag == "crossplane" && !t.HasRuntime()
		if setting.field.Tag.Get("remembered") == "true" && !isDefault {
			remembered[setting.Flag] = setting.text(t.Dir)
		}
	}
	return remembered
}

// Recall is the reverse of Remembered, for the folder dir.
func Recall(dir string, remembered map[string]string) (Types, error) {
	t := Types{Dir: dir}
	for _, setting := range Settings(&t) {
		value, found := remembered[setting.Flag]
		if !found || setting.field.Tag.Get("remembered") != "true" {
			continue
		}
		if setting.isPath() && !filepath.IsAbs(value) {
			value = filepath.Join(dir, value)
		}
		if setting.Set(value) != nil || setting.Choices != nil && !slices.Contains(setting.Choices, value) {
			return t, fmt.Errorf("%s cannot be %q", setting.Flag, value)
		}
	}
	return t, nil
}
