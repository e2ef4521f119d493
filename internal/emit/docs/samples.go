package docs

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	validation "k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/yaml"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit/literal"
	"github.com/crdloom/crdloom/internal/schema/checker"
	"github.com/crdloom/crdloom/internal/schema/example"
	"github.com/crdloom/crdloom/internal/view/tfapi"
)

// Manifest is an object that the user wrote.
type Manifest struct {
	Pos    diag.Position
	Object map[string]any
}

// sample is one example on a page.
type sample struct {
	Name string
	// HCL is empty for a kind without a data source.
	YAML, Go, HCL string
	IsMadeUp      bool
	// Problems are why an API server would refuse it.
	Problems []string

	object   map[string]any
	isNative bool
}

// refusal opens the notice on an example that has Problems.
const refusal = "This example is not valid. An API server would refuse it:"

// Refusal is the notice's opening, for templates.
func (*sample) Refusal() string { return refusal }

// Origin says where the example is from, and how far it can be trusted.
func (s *sample) Origin() string {
	var sentences []string
	if s.IsMadeUp {
		sentences = append(sentences, "Made up from the schema, with placeholder values: the required fields, and a few main ones where none is required.")
	}
	if len(s.Problems) == 0 && s.isNative {
		sentences = append(sentences, "It is checked by the schema alone, so an API server may still refuse it.")
	} else if len(s.Problems) == 0 {
		sentences = append(sentences, "It passes the API server's validation, CEL rules included.")
	}
	return strings.Join(sentences, " ")
}

// file is the manifest beside the page.
func (s *sample) file() string {
	if len(s.Problems) == 0 {
		return s.YAML
	}
	return "# " + refusal + "\n# - " + strings.Join(s.Problems, "\n# - ") + "\n" + s.YAML
}

// samples returns the user's valid manifests or else a made-up one, then the
// user's invalid ones.
func (s Site) samples(p *page, source *tfapi.DataSource) []*sample {
	var valid, invalid []*sample
	if manifests := s.Manifests[p.Kind]; len(manifests) > 0 {
		check := checker.New(p.Kind, checker.Options{}).CheckOne
		for _, manifest := range manifests {
			own := newSample(manifest.Object, check(manifest.Object).Errors())
			if len(own.Problems) == 0 {
				valid = append(valid, own)
				continue
			}
			invalid = append(invalid, own)
			s.Diags.Warnf(manifest.Pos, "the example %s %q is not valid: %s", p.Name, own.Name, strings.Join(own.Problems, "; "))
		}
	}
	if len(valid) == 0 {
		madeUp := newSample(example.ForReaders(p.Kind))
		madeUp.IsMadeUp = true
		valid = append(valid, madeUp)
		if len(madeUp.Problems) > 0 {
			s.Diags.Notef(p.Pos, "no valid example of %s could be made up (%s); its page says so, and --examples can give it one", p.Names, madeUp.Problems[0])
		}
	}
	all := append(distinct(valid), distinct(invalid)...)
	for _, each := range all {
		each.isNative = p.Native
		each.Go = p.goExample(each.object)
		if source != nil {
			each.HCL = source.HCL("example", each.object)
		}
	}
	return all
}

// goExample is "" where our release of Kubernetes lacks a built-in kind, or one of the object's fields.
func (p *page) goExample(value map[string]any) string {
	object := literal.Object{Package: p.pkg, Kind: p.goKind, Value: value}
	if p.goKind == nil || p.GoPackage != "" && slices.ContainsFunc(object.Misfits(), func(m literal.Misfit) bool { return m.IsLacking }) {
		return ""
	}
	file := literal.NewFile("example")
	file.Add("New"+p.goKind.Root.Name, "", object)
	return file.Source()
}

func distinct(samples []*sample) []*sample {
	slices.SortFunc(samples, func(a, b *sample) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.YAML, b.YAML)) })
	return slices.CompactFunc(samples, func(a, b *sample) bool { return a.YAML == b.YAML })
}

func newSample(object map[string]any, errs validation.ErrorList) *sample {
	metadata := unstructured.Unstructured{Object: object}
	s := &sample{Name: cmp.Or(metadata.GetName(), metadata.GetGenerateName(), "unnamed"), YAML: manifestText(object), object: object}
	for _, err := range errs {
		s.Problems = append(s.Problems, strings.Join(strings.Fields(printable(strings.TrimPrefix(err.Error(), "<nil>: "))), " "))
	}
	return s
}

// manifestText writes an object with its header first. The few strings that the
// YAML library would change are written as JSON, which is YAML too.
func manifestText(object map[string]any) string {
	header, rest := map[string]any{}, maps.Clone(object)
	for _, key := range []string{"apiVersion", "kind", "metadata"} {
		if value, present := rest[key]; present {
			header[key] = value
			delete(rest, key)
		}
	}
	var text []byte
	for _, part := range []map[string]any{header, rest} {
		if encoded, err := yaml.Marshal(part); err == nil && len(part) > 0 {
			text = append(text, encoded...)
		}
	}
	// What was read as JSON or YAML can be written as JSON.
	want, _ := json.Marshal(object)
	if got, err := yaml.YAMLToJSON(text); err != nil || string(got) != string(want) {
		text, _ = json.MarshalIndent(object, "", "  ")
		text = append(text, '\n')
	}
	return string(text)
}
