package yamltree

import (
	"encoding/base64"
	"math"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// scalar gives a node the tag that kubectl's YAML 1.1 parser would.
func (n *normalizer) scalar(node *yaml.Node) {
	switch {
	case node.Style&yaml.TaggedStyle != 0:
		n.taggedScalar(node)
	case node.Style == 0:
		resolvePlain(node)
	}
}

func resolvePlain(node *yaml.Node) {
	switch node.Value {
	case "y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "true", "True", "TRUE":
		node.Tag, node.Value = Bool, "true"
	case "n", "N", "no", "No", "NO", "off", "Off", "OFF", "false", "False", "FALSE":
		node.Tag, node.Value = Bool, "false"
	}
	if node.Tag == "!!timestamp" || node.Tag == "!!merge" || strings.HasPrefix(node.Value, "0o-") || strings.HasPrefix(node.Value, "0o+") {
		node.Tag = String
	}
}

func (n *normalizer) taggedScalar(node *yaml.Node) {
	switch node.Tag {
	case Null, Bool, Int, Float:
		plain := yaml.Node{Kind: yaml.ScalarNode, Value: node.Value}
		plain.Tag = plain.ShortTag()
		resolvePlain(&plain)
		if plain.Tag != node.Tag && (plain.Tag != Int || node.Tag != Float) {
			n.refuse(node, "the value is not a valid %s; remove the tag", node.Tag)
		}
		node.Value = plain.Value
	case "!!binary":
		decoded, err := base64.StdEncoding.DecodeString(node.Value)
		if err != nil {
			n.refuse(node, "the !!binary value is not base64")
		}
		// Going through runes replaces invalid UTF-8 byte by byte, as JSON does.
		node.Tag, node.Value = String, string([]rune(string(decoded)))
	default:
		node.Tag = String
	}
}

// key returns the string that kubectl makes of a normalised key.
func (n *normalizer) key(written, key *yaml.Node) *yaml.Node {
	if key.Style == 0 && strings.HasPrefix(key.Value, noBreakSpace) {
		n.warn(written, "the key starts with a no-break space (U+00A0), which does not indent it; replace it with a space")
	}
	if n.refused || key.Kind == yaml.ScalarNode && key.Tag == String {
		return key
	}
	text := key.Value
	switch {
	case key.Kind != yaml.ScalarNode || key.Tag == Null:
		n.refuse(written, "a key is %s, which kubectl refuses; if it is meant as text, put it in quotes", Describe(key))
		return key
	case key.Tag == Bool:
		// The spelling is gone by now, so even a plain true is warned of.
		n.warn(written, "kubectl reads this key as the boolean %s, so its name is %q; put it in quotes to keep it as written", text, text)
	default:
		text = numberAsKey(key)
		if text != key.Value {
			n.warn(written, "kubectl reads the key %s as a number, so its name is %q; put it in quotes to keep it as written", key.Value, text)
		}
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: String, Value: text, Line: written.Line, Column: written.Column}
}

func numberAsKey(key *yaml.Node) string {
	var integer int64
	if key.Tag == Int && key.Decode(&integer) == nil {
		return strconv.FormatInt(integer, 10)
	}
	var float float64
	if key.Decode(&float) != nil {
		return key.Value
	}
	return strings.NewReplacer("+Inf", ".inf", "-Inf", "-.inf", "NaN", ".nan").Replace(strconv.FormatFloat(float, 'g', -1, 32))
}

// number returns what a server makes of the JSON that kubectl sends, in which
// 1.0 and 1e3 have become integers.
func number(node *yaml.Node) any {
	var integer int64
	if node.Tag == Int && node.Decode(&integer) == nil {
		return integer
	}
	var float float64
	if node.Decode(&float) != nil {
		return node.Value
	}
	if float == math.Trunc(float) {
		if integer, err := strconv.ParseInt(strconv.FormatFloat(float, 'f', -1, 64), 10, 64); err == nil {
			return integer
		}
	}
	return float
}
