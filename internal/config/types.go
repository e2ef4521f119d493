package config

import "cmp"

// Types are the options of gen types. The zero value of each is its default.
type Types struct {
	// Dir is the output folder.
	Dir string

	Module     string `flag:"module,PATH" yaml:"module" doc:"The import path of the output folder, where no go.mod gives it."`
	Naming     string `flag:"naming" yaml:"naming" enum:"path,short,upjet" doc:"How types are named. Choose short, for one type per shape under a name that is remembered. With path a name is a kind and a whole path, and with upjet that of an upjet provider."`
	Names      string `flag:"names,FILE" yaml:"names" path:"true" doc:"The file that remembers short names. The default is crdloom-names.yaml in the output folder."`
	Crossplane string `flag:"crossplane" yaml:"crossplane" enum:"none,v1,v2" doc:"The Crossplane runtime to build on."`
	Kubernetes string `flag:"kubernetes,RELEASE" yaml:"kubernetes" doc:"The release of Kubernetes' Go libraries to generate for, such as 1.30. The default comes from go.mod."`
	Conversion *bool  `flag:"conversion" yaml:"conversion" doc:"Add Hub, ConvertTo and ConvertFrom. The default is true under a Crossplane runtime."`
	Markers    *bool  `flag:"markers" yaml:"markers" doc:"Write kubebuilder markers. The default is true."`

	ReuseK8s    bool `flag:"reuse-k8s" yaml:"reuseK8s" doc:"Use the types of k8s.io/api where a schema has their shape."`
	Getters     bool `flag:"getters" yaml:"getters" doc:"Add Get methods that are safe on nil, and that give the schema's defaults."`
	Clients     bool `flag:"clients" yaml:"clients" doc:"Add a clientset, listers, informers and apply configurations."`
	Validation  bool `flag:"validation" yaml:"validation" doc:"Add methods that validate and default each kind as an API server does."`
	KeepUnknown bool `flag:"keep-unknown" yaml:"keepUnknown" doc:"Keep the keys that the schema does not have, so that an update erases no newer field."`
	EmbedCRDs   bool `flag:"embed-crds" yaml:"embedCRDs" doc:"Add the package crds, which holds the CRDs themselves."`
	MakeCRDs    bool `flag:"make-crds" yaml:"makeCRDs" doc:"Let controller-gen make CRDs from the generated packages, as it does from your own."`
	ShareTypes  bool `flag:"share-types" yaml:"shareTypes" doc:"Declare each distinct shape once, with aliases for its other names."`

	given given
}

// WritesMarkers returns Markers, or its default.
func (t Types) WritesMarkers() bool { return t.Markers == nil || *t.Markers }

// Converts returns Conversion, or its default.
func (t Types) Converts() bool { return *cmp.Or(t.Conversion, new(t.HasRuntime())) }

// HasShortNames reports whether the naming is short.
func (t Types) HasShortNames() bool { return t.Naming == "short" }

// SharesTypes reports whether ShareTypes has an effect. Short names share every shape already.
func (t Types) SharesTypes() bool { return t.ShareTypes && !t.HasShortNames() }

// HasRuntime reports whether the types build on a Crossplane runtime.
func (t Types) HasRuntime() bool { return t.Crossplane != "" && t.Crossplane != "none" }

// TypesFor returns the options of the Go that a command describes or compares.
// Options from the caller replace those of the config's types target, unless
// they are only flags such as --reuse-k8s=false, which turn its settings off.
func TypesFor(fromCaller *Types, fromConfig Types) Types {
	if fromCaller == nil {
		return fromConfig
	}
	if fromCaller.given == 0 || *fromCaller != (Types{given: fromCaller.given}) {
		return *fromCaller
	}
	for _, setting := range Settings(&fromConfig) {
		if fromCaller.given&setting.bit() != 0 {
			setting.value.SetZero()
		}
	}
	return fromConfig
}
