package convert

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/tfapi"
)

// HCL returns a data source for each manifest. It warns of each value that the
// data source would not give back as it was.
func (b *Batch) HCL(provider *tfapi.Provider) []byte {
	sources, labels := map[*schema.Kind]*tfapi.DataSource{}, map[*schema.Kind]identifiers{}
	var blocks []string
	for _, m := range b.manifests {
		if sources[m.kind] == nil {
			sources[m.kind], labels[m.kind] = provider.DataSource(m.kind), identifiers{}
		}
		source := sources[m.kind]
		if source == nil {
			b.leave(m.placeOf("apiVersion"), "%s of %s is not served, so the provider has no data source for it", m.kind.Name, m.kind.APIVersion())
			continue
		}
		lossFinder{m, b.diags}.object("", source.Root, m.object)
		blocks = append(blocks, source.CommentedHCL(labels[m.kind].take(m, "_", labelOf), m.object, m.comments))
	}
	return []byte(strings.Join(blocks, "\n"))
}

var notInLabel = regexp.MustCompile(`[^a-z0-9]+`)

func labelOf(name string) string {
	label := cmp.Or(strings.Trim(notInLabel.ReplaceAllString(strings.ToLower(name), "_"), "_"), "this")
	if label[0] <= '9' {
		return "_" + label
	}
	return label
}

// lossFinder walks an object beside the types of its data source.
type lossFinder struct {
	*checked
	diags *diag.List
}

func (f lossFinder) warn(path, what string) { f.diags.Warnf(f.placeOf(path), "%s %s", path, what) }

var freeForm = &tfapi.Type{Sort: tfapi.Dynamic}

var accentedEscape = regexp.MustCompile(`\\([bfnrt]|u[0-9a-f]{4})\p{Mn}`)

func (f lossFinder) value(path string, of *tfapi.Type, value any) {
	if of.Sort == tfapi.Encoded {
		// What was read as JSON or YAML can be written as JSON.
		encoded, _ := json.Marshal(value)
		if !norm.NFC.IsNormal(encoded) && accentedEscape.Match(encoded) {
			f.warn(path, `has an accent after an escape such as \n, which Terraform's jsonencode joins into invalid JSON`)
		}
	}
	switch value := value.(type) {
	case string:
		number, err := strconv.ParseInt(value, 10, 64)
		// A server's own code reads the quantities "1" and 1 alike.
		isSameAsNumber := of.Node != nil && of.Node.Native && of.Node.IsQuantity()
		if of.Sort == tfapi.IntOrString && err == nil && strconv.FormatInt(number, 10) == value && !isSameAsNumber {
			f.warn(path, "is a string of digits, which the data source writes as a number")
		}
		f.text(path, value)
	case []any:
		for i, item := range value {
			f.value(itemPath(path, i), cmp.Or(of.Elem, freeForm), item)
		}
	case map[string]any:
		if of.Sort == tfapi.Object {
			f.object(path, of, value)
			return
		}
		for key, entry := range value {
			f.text(schema.JoinPath(path, key), key)
			f.value(schema.JoinPath(path, key), cmp.Or(of.Elem, freeForm), entry)
		}
	}
}

func (f lossFinder) text(path, text string) {
	if !norm.NFC.IsNormalString(text) {
		f.warn(path, "has characters that Terraform replaces by their composed form (Unicode NFC)")
	}
}

func (f lossFinder) object(path string, of *tfapi.Type, object map[string]any) {
	attributes := map[string]*tfapi.Attribute{}
	for _, attribute := range of.Attributes {
		if !attribute.Rest {
			attributes[attribute.Key] = attribute
		}
	}
	keepsUnknown := slices.ContainsFunc(of.Attributes, func(attribute *tfapi.Attribute) bool { return attribute.Rest })
	for key, value := range object {
		inner, attribute := schema.JoinPath(path, key), attributes[key]
		switch {
		case path == "" && (key == "apiVersion" || key == "kind"):
		case attribute == nil && keepsUnknown:
			f.value(inner, freeForm, value)
		case attribute == nil:
			f.warn(inner, "is left out: the data source has no attribute for it")
		case value == nil && !attribute.WritesNull && attribute.Type.Sort != tfapi.Encoded:
			f.warn(inner, "is null, which Terraform takes for unset")
		default:
			f.value(inner, attribute.Type, value)
		}
	}
}
