package types

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

func typeDoc(decl *goapi.Decl) []string {
	var notes []string
	if decl.Form != goapi.Alias && decl.Node != nil {
		notes = unionNotes(decl.Node, "")
	}
	if decl.Note != "" {
		notes = append(notes, decl.Note)
	}
	return withNotes(decl.Doc, notes)
}

func fieldDoc(field *goapi.Field) []string {
	if field.Node == nil {
		return printer.Text(field.Note)
	}
	var notes []string
	if field.Note != "" {
		notes = append(notes, field.Note)
	}
	if !field.FitsTag() {
		notes = append(notes, "Written under the key "+strconv.Quote(field.Key)+".")
	}
	// A node with a type of its own has its notes there.
	declared := field.Type.Innermost().Decl != nil
	for node, subject := field.Node, ""; node != nil; node, subject = node.Elem, "Each value: " {
		if node.Elem != nil || !declared {
			notes = append(notes, unionNotes(node, subject)...)
		}
	}
	return withNotes(field.Node.Description, notes)
}

// withNotes puts our own words below ---, where controller-gen stops reading,
// so that the description stays the schema's.
func withNotes(description string, notes []string) []string {
	lines := printer.Text(description)
	if len(notes) == 0 {
		return lines
	}
	return slices.Concat(withoutOpenFence(lines), []string{"---"}, printer.Text(strings.Join(notes, "\n")))
}

// withoutOpenFence escapes code fences if they may leave a block open, inside
// which controller-gen reads on past ---. It does not count indented ones, but
// gofmt may take an indent away.
func withoutOpenFence(lines []string) []string {
	escaped := slices.Clone(lines)
	var fences, indented int
	for i, line := range lines {
		if words := strings.TrimSpace(line); strings.HasPrefix(words, "```") || strings.HasPrefix(words, "~~~") {
			escaped[i] = strings.Replace(line, words, `\`+words, 1)
			fences++
			if words != line {
				indented++
			}
		}
	}
	if fences%2 == 0 && indented%2 == 0 {
		return lines
	}
	return escaped
}

func flagDoc(field *goapi.Field) string {
	if field.Flag == goapi.NullFlag {
		return field.FlagName() + " makes a nil " + field.Name + " an explicit null, which differs from leaving it out."
	}
	return field.FlagName() + " leaves a zero " + field.Name + " out, as the decoded object did."
}

// unionNotes say in words what oneOf, anyOf, allOf and not demand.
func unionNotes(node *schema.Node, subject string) []string {
	if !node.IsConstrained() {
		return nil
	}
	var notes []string
	note := func(lead string, branches []*schema.Node) {
		if len(branches) == 0 || node.Type == schema.IntOrString && len(branches) == 2 && branches[0].Type == schema.Integer {
			return
		}
		rules := make([]string, len(branches))
		for i, branch := range branches {
			rules[i] = describeBranch(branch)
		}
		notes = append(notes, subject+lead+strings.Join(rules, "; ")+".")
	}
	note("Exactly one of these must hold (oneOf): ", node.OneOf)
	note("At least one of these must hold (anyOf): ", node.AnyOf)
	note("All of these must hold (allOf): ", node.AllOf)
	if node.Not != nil {
		note("This must not hold (not): ", []*schema.Node{node.Not})
	}
	return notes
}

func describeBranch(branch *schema.Node) string {
	props := branch.ValidationProps()
	props.Required = nil
	var rest strings.Builder
	encoder := json.NewEncoder(&rest)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(props); err != nil {
		return err.Error()
	}
	others := strings.TrimSpace(rest.String())
	if len(branch.RequiredKeys) == 0 {
		return others
	}
	set := strings.Join(branch.RequiredKeys, " and ") + " is set"
	if len(branch.RequiredKeys) > 1 {
		set = strings.Join(branch.RequiredKeys, " and ") + " are set"
	}
	if others == "{}" {
		return set
	}
	return set + ", and " + others
}
