package printer

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// Comment is what stands above a declaration or a field. Lines have no leading
// slashes; those from a schema must have been through Text.
type Comment struct {
	Doc     []string
	Markers []string
}

// Field is one field of a struct. An embedded field has no Name.
type Field struct {
	Comment
	Name string
	// Type is Go source, with package names from File.Qualifier.
	Type string
	Tag  string
}

// Constant is one constant.
type Constant struct {
	Name  string
	Value string
	// IsLiteral says that Value is Go source, and no string to be quoted.
	IsLiteral bool
}

// Type appends `type name definition`. An alias's definition starts with "= ".
func (f *File) Type(comment Comment, name, definition string) {
	f.body = appendTopComment(append(f.body, '\n'), comment.Doc, comment.Markers)
	f.write("type ", name, " ", definition, "\n")
}

// Struct appends a struct type.
func (f *File) Struct(comment Comment, name string, fields []Field) {
	if len(fields) == 0 {
		f.Type(comment, name, "struct{}")
		return
	}
	f.Type(comment, name, "struct {")
	for start := 0; start < len(fields); {
		end := start + 1
		for end < len(fields) && alignTogether(fields[start], fields[end]) {
			end++
		}
		if start > 0 {
			f.write("\n")
		}
		f.fieldBlock(fields[start:end])
		start = end
	}
	f.write("}\n")
}

func alignTogether(a, b Field) bool {
	isBare := func(field Field) bool { return len(field.Doc)+len(field.Markers) == 0 && field.Tag != "" }
	return isBare(a) && isBare(b) && (a.Name == "") == (b.Name == "")
}

func (f *File) fieldBlock(fields []Field) {
	nameWidth, typeWidth := 0, 0
	for _, field := range fields {
		nameWidth, typeWidth = max(nameWidth, width(field.Name)), max(typeWidth, width(field.Type))
	}
	for _, field := range fields {
		f.body = appendComment(appendComment(f.body, "\t", field.Doc), "\t", field.Markers)
		f.write("\t")
		if field.Name != "" {
			f.cell(field.Name, nameWidth)
		}
		if field.Tag == "" {
			f.write(field.Type, "\n")
			continue
		}
		f.cell(field.Type, typeWidth)
		if strconv.CanBackquote(field.Tag) {
			f.write("`", field.Tag, "`\n")
		} else {
			f.write(strconv.Quote(field.Tag), "\n")
		}
	}
}

// Constants appends a block of constants of one type, or of none.
func (f *File) Constants(doc []string, typeName string, constants []Constant) {
	nameWidth := 0
	for _, constant := range constants {
		nameWidth = max(nameWidth, width(constant.Name))
	}
	f.body = appendTopComment(append(f.body, '\n'), doc, nil)
	f.write("const (\n")
	for _, constant := range constants {
		f.write("\t")
		f.cell(constant.Name, nameWidth)
		value := constant.Value
		if !constant.IsLiteral {
			value = strconv.Quote(value)
		}
		f.write(strings.TrimSpace(typeName+" = "), " ", value, "\n")
	}
	f.write(")\n")
}

func width(text string) int { return utf8.RuneCountInString(text) }

func (f *File) cell(text string, columnWidth int) {
	f.write(text, strings.Repeat(" ", columnWidth-width(text)+1))
}

func (f *File) write(parts ...string) {
	for _, part := range parts {
		f.body = append(f.body, part...)
	}
}
