package place

import (
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/crdloom/crdloom/internal/input/yamltree"
	"github.com/crdloom/crdloom/internal/schema"
)

// maxShownValue is the length from which a message leaves out the string that it is about.
const maxShownValue = 200

var wrongType = regexp.MustCompile(`^(must be of type (?:string|integer|number|boolean|array|object)[a-z,]*): "\w+"$`)

// ownPatterns stand in for a server's decoding of a native kind, and are in no schema that the user could look up.
var ownPatterns = strings.NewReplacer(
	"should match '"+schema.Base64Pattern+"'", "must be base64",
	"should match '"+schema.QuantityPattern+"'", "must be a quantity, such as 500m or 1Gi")

// Fault returns where a server's error is, and its message without the path.
func (p Place) Fault(fault *field.Error) (at Place, message string) {
	plain := *fault
	if text, isText := fault.BadValue.(string); isText && len(text) > maxShownValue {
		plain.BadValue = field.OmitValueType{}
	}
	if fault.Field == (*field.Path)(nil).String() {
		plain.Field, plain.Detail = cutPath(fault.Detail)
		plain.BadValue = field.OmitValueType{}
	}
	plain.Detail = strings.TrimPrefix(strings.TrimPrefix(plain.Detail, plain.Field+" in body "), " in body ")
	at = p.Find(plain.Field)
	if at.Schema != nil && at.Schema.Native {
		plain.Detail = ownPatterns.Replace(plain.Detail)
	}
	// The server gives the name of the wrong type as if it were the value.
	if match := wrongType.FindStringSubmatch(plain.Detail); match != nil && at.Written != nil {
		return at, match[1] + ", and is " + yamltree.Describe(at.Written)
	}
	if text, isText := fault.BadValue.(string); isText && strings.Contains(at.Path, "metadata.") && at.Schema == nil {
		at = at.holderOf(text)
	}
	return at, plain.ErrorBody()
}

// cutPath is for the errors that have no field, and name it in their text: those of
// oneOf, anyOf, allOf and not at its start, and those of a number's range at its end.
func cutPath(detail string) (path, rest string) {
	if quoted, err := strconv.QuotedPrefix(detail); err == nil && strings.Contains(detail, " validate ") {
		path, _ = strconv.Unquote(quoted)
		return path, strings.TrimSpace(detail[len(quoted):])
	}
	if before, after, found := strings.Cut(detail, " in "); found && strings.Contains(before, " value must be of type ") {
		return after, before
	}
	return "", detail
}

// holderOf finds the label, annotation or finalizer that has a text, since a server names only the whole set.
func (p Place) holderOf(text string) Place {
	for key, value := range yamltree.Pairs(p.Written) {
		if key.Value == text || value.Kind == yaml.ScalarNode && value.Value == text {
			return p.Key(key.Value)
		}
	}
	if p.Written != nil && p.Written.Kind == yaml.SequenceNode {
		for i, item := range p.Written.Content {
			if item.Kind == yaml.ScalarNode && item.Value == text {
				return p.Item(i)
			}
		}
	}
	return p
}
