package terraform

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/tfapi"
)

// Docs returns a data source's page and its example, which writes this object,
// where the Terraform Registry and its tools look for them.
func Docs(provider string, source *tfapi.DataSource, object map[string]any) []emit.File {
	example := fmt.Sprintf("%s\noutput %q {\n  value     = data.%s.example.yaml\n  sensitive = true\n}\n", source.HCL("example", object), source.ShortName, source.Name)
	file := emit.File{Path: "examples/data-sources/" + source.ExampleFolder + "/data-source.tf", Content: []byte(example)}
	if len(example) > textLimit {
		example = "# See " + file.Path + "\n"
	}
	passages := attributeLists([]passage{{text: introduction(provider, source, example)}}, source.Root, "", "\n### %s\n\n")
	passages = append(passages, passage{text: resultAttributes})
	return append(paginate(source, nestedSchemas(passages, source.Root, "")), file)
}

// warning is the callout of a provider that is not strict, in the Registry's Markdown.
func warning(docsFolder string) string {
	return "!> **A misspelled key is lost without a word.** Below the top level of a data source, Terraform drops every key that is not one of " +
		"its attributes, before the provider sees it. That includes keys in camel case, as `yamldecode` gives them. The function " +
		"[`object`](" + docsFolder + "functions/object.md) refuses such keys, and so does a provider generated without `--strict=false`."
}

// schemaAlone is the callout of a built-in or aggregated kind.
const schemaAlone = "~> **A built-in or aggregated kind is checked by its schema alone.** A server has more rules for it in its own code, " +
	"and may refuse what a plan accepts."

func introduction(provider string, source *tfapi.DataSource, example string) string {
	kind := source.Kind
	var out strings.Builder
	fmt.Fprintf(&out, "---\npage_title: %q\nsubcategory: %q\ndescription: %q\n---\n\n",
		source.Name+" Data Source - terraform-provider-"+provider, kind.GroupName(), "Writes the manifest of a "+kind.APIVersion()+" "+kind.Name+".")
	fmt.Fprintf(&out, "# %s (Data Source)\n\n", source.Name)
	if !source.Strict {
		out.WriteString(warning("../") + "\n\n")
	}
	out.WriteString(clip(paragraph(description(kind))) + "\n\n")
	if kind.Native {
		out.WriteString(schemaAlone + "\n\n")
	}
	if kind.Deprecated {
		fmt.Fprintf(&out, "~> **Deprecated.** %s\n\n", clip(prose(deprecation(kind))))
	}
	fmt.Fprintf(&out, "## Example Usage\n\n```terraform\n%s```\n\n", example)
	out.WriteString("## Schema")
	return out.String()
}

const resultAttributes = "\n### Read-Only\n\n" +
	"- `json` (string, sensitive) The manifest, as JSON.\n" +
	"- `yaml` (string, sensitive) The manifest, as YAML. Wrap it in `nonsensitive()` to see it in a plan."

func nestedSchemas(passages []passage, object *tfapi.Type, parent string) []passage {
	for _, attribute := range object.Attributes {
		if inner := attribute.Type.Innermost(); len(inner.Attributes) > 0 {
			path, start := joinPath(parent, attribute.Name), len(passages)
			passages = attributeLists(passages, inner, path, "\n%s:\n\n")
			// The heading stays on the page of the first attribute.
			first := &passages[start]
			first.anchor, first.text = anchor(path), fmt.Sprintf("\n<a id=%q></a>\n### Nested Schema for `%s`\n%s", anchor(path), path, first.text)
			passages = nestedSchemas(passages, inner, path)
		}
	}
	return passages
}

func anchor(path string) string { return "nestedatt--" + strings.ReplaceAll(path, ".", "--") }

// attributeLists adds a passage for each attribute of an object, the required ones first.
func attributeLists(passages []passage, object *tfapi.Type, parent, headingFormat string) []passage {
	for _, title := range []string{"Required", "Optional"} {
		heading := fmt.Sprintf(headingFormat, title)
		for _, attribute := range object.Attributes {
			if attribute.Required != (title == "Required") {
				continue
			}
			sort := attribute.Type.String()
			if attribute.Sensitive {
				sort += ", sensitive"
			}
			line := slices.Insert(sentences(attribute), 0, "- `"+attribute.Name+"` ("+sort+")")
			item := passage{text: heading + clip(strings.Join(line, " "))}
			if len(attribute.Type.Innermost().Attributes) > 0 {
				item.link = anchor(joinPath(parent, attribute.Name))
			}
			passages, heading = append(passages, item), ""
		}
	}
	return passages
}

// sentences describes an attribute, and the limits that terraform plan checks.
func sentences(attribute *tfapi.Attribute) []string {
	all := []string{prose(attribute.Description)}
	if !attribute.Rest && !spellsKey(attribute) {
		all = append(all, "Written as "+code(strconv.Quote(attribute.Key))+".")
	}
	if attribute.WritesNull {
		all = append(all, "Written as `null` if unset.")
	}
	if node := attribute.Type.Node; node != nil {
		if node.Default != nil {
			all = append(all, "The server's default is "+code(string(node.Default))+".")
		}
		all = append(all, limits(node)...)
		if node.Elem != nil {
			if each := limits(node.Innermost()); len(each) > 0 {
				all = append(append(all, "For each element:"), each...)
			}
		}
	}
	return slices.DeleteFunc(all, func(sentence string) bool { return sentence == "" })
}

// spellsKey reports whether a name is plainly its key in snake case.
func spellsKey(attribute *tfapi.Attribute) bool {
	return !strings.HasSuffix(attribute.Name, "_") && strings.EqualFold(strings.ReplaceAll(attribute.Name, "_", ""), attribute.Key)
}

func limits(node *schema.Node) []string {
	var all []string
	if len(node.Enum) > 0 {
		values := make([]string, len(node.Enum))
		for i, value := range node.Enum {
			values[i] = code(string(value))
		}
		all = append(all, "One of "+strings.Join(values, ", ")+".")
	}
	if node.Format != "" && node.Type == schema.String {
		all = append(all, "Format: "+code(node.Format)+".")
	}
	if node.Pattern != "" {
		all = append(all, "Pattern: "+code(node.Pattern)+".")
	}
	all = appendBounds(all, "Value", node.Minimum, node.Maximum, node.ExclusiveMinimum, node.ExclusiveMaximum)
	all = appendBounds(all, "Length", node.MinLength, node.MaxLength, false, false)
	all = appendBounds(all, "Items", node.MinItems, node.MaxItems, false, false)
	all = appendBounds(all, "Keys", node.MinProperties, node.MaxProperties, false, false)
	for _, rule := range node.Rules {
		switch {
		case strings.Contains(rule.Rule, "oldSelf"):
		case rule.Message != "":
			all = append(all, "Rule: "+strings.TrimSuffix(prose(rule.Message), ".")+".")
		default:
			all = append(all, "Rule: "+code(rule.Rule)+".")
		}
	}
	return all
}

func appendBounds[Bound int64 | float64](all []string, what string, lower, upper *Bound, above, below bool) []string {
	var parts []string
	add := func(bound *Bound, isExclusive bool, inclusive, exclusive string) {
		if bound == nil {
			return
		}
		if isExclusive {
			inclusive = exclusive
		}
		parts = append(parts, inclusive+strconv.FormatFloat(float64(*bound), 'f', -1, 64))
	}
	add(lower, above, "at least ", "above ")
	add(upper, below, "at most ", "below ")
	if len(parts) == 0 {
		return all
	}
	return append(all, what+": "+strings.Join(parts, ", ")+".")
}

var markdownEscapes = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "~", `\~`, "<", "&lt;", ">", "&gt;", "&", "&amp;")

// prose returns text from a schema as one line in which nothing is markup.
func prose(text string) string { return markdownEscapes.Replace(oneLine(text)) }

// paragraph is prose for the start of a line, where more characters are markup.
func paragraph(text string) string {
	text = prose(text)
	digits := len(text) - len(strings.TrimLeft(text, "0123456789"))
	if digits < len(text) && strings.ContainsRune("#+-=.)|!", rune(text[digits])) {
		return text[:digits] + `\` + text[digits:]
	}
	return text
}

// code returns a code span, with more backticks around it than it has in a row.
func code(text string) string {
	fence, padding := "`", ""
	for strings.Contains(text, fence) {
		fence, padding = fence+"`", " "
	}
	return fence + padding + oneLine(text) + padding + fence
}

func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' && !unicode.IsPrint(r) }), " ")
}
