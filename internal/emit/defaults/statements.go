package defaults

import (
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/crdloom/crdloom/internal/emit/literal"
	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// writer emits the statements of one package.
type writer struct {
	pkg  *goapi.Package
	file *printer.File
	// functions are those that some statement calls. known also has those with nothing to do.
	functions   []*function
	known       map[purpose]*function
	isNameTaken map[string]bool
	// lastNumbers has the number in the name of each type's last function.
	lastNumbers map[string]int
	// viaJSON are the kinds whose method calls the codec.
	viaJSON []*goapi.Kind
	// isIncomplete says that the statements so far miss a default, or would respell one.
	isIncomplete bool
}

// function sets the defaults of one struct. Places that share a type may differ in their defaults, so a type can have several.
type function struct {
	name, typeName string
	body           printer.Lines
	isIncomplete   bool
}

type purpose struct {
	typeName, defaults string
}

func newWriter(pkg *goapi.Package) *writer {
	return &writer{
		pkg: pkg, file: printer.NewFile(pkg.Name),
		known: map[purpose]*function{}, isNameTaken: map[string]bool{}, lastNumbers: map[string]int{},
	}
}

func (w *writer) giveUp() printer.Lines {
	w.isIncomplete = true
	return nil
}

// fields emits the statements for the struct that the variable in points to.
func (w *writer) fields(decl *goapi.Decl, o *outline) (lines printer.Lines) {
	if o.elem != nil {
		return w.giveUp()
	}
	for _, property := range o.properties {
		field, found := fieldFor(decl, property.Key, "in")
		if !found {
			return w.giveUp()
		}
		lines = append(lines, w.value(field, property)...)
	}
	return lines
}

// value emits the statements for a variable's own default, and then those for what it holds.
func (w *writer) value(v variable, o *outline) (lines printer.Lines) {
	if o.hasDefault() {
		lines = w.ownDefault(v, o)
	}
	if o.inside == "" {
		return lines
	}
	inner := w.inside(v, o)
	if isWritten := v.isWrittenStruct(); isWritten != "" && !o.hasDefault() {
		inner = printer.Block("if "+w.withImports(isWritten, inner), inner)
	}
	return append(lines, inner...)
}

func (w *writer) ownDefault(v variable, o *outline) printer.Lines {
	isUnset, isKnown := v.isUnset(o.Nullable)
	if !isKnown {
		return w.giveUp()
	}
	if isUnset == "" {
		return nil
	}
	// Go leaves an empty default out again, and the server then sets it.
	if v.omitsEmpty() && schema.IsZero(o.Default) {
		w.isIncomplete = w.isIncomplete || v.isStruct() && !literal.IsExact(v.Type, o.Default)
		return nil
	}
	value, isExact := literal.Inside(w.file, w.pkg, v.Type, o.Default)
	if !isExact {
		return w.giveUp()
	}
	lines := w.file.Assignment(v.name, value)
	if v.Flag == goapi.AbsentFlag {
		lines = append(lines, v.flag+" = false")
	}
	return printer.Block("if "+w.withImports(isUnset, lines), lines)
}

// withImports imports what a condition needs, if it has statements to guard.
func (w *writer) withImports(condition string, guarded printer.Lines) string {
	if len(guarded) > 0 && strings.Contains(condition, "reflect.ValueOf(") {
		w.file.Qualifier("reflect")
	}
	return condition
}

// inside emits the statements for the fields, items or entries of a variable.
func (w *writer) inside(v variable, o *outline) printer.Lines {
	switch shape := literal.Underlying(v.Type); {
	case shape == nil:
		return w.giveUp()
	case v.isStruct():
		return w.call(v.Type, "&"+v.name, o)
	case shape.Form == goapi.Pointer:
		return w.behindPointer(v, shape.Elem, o)
	case o.elem == nil || o.properties != nil:
		return w.giveUp()
	case shape.Form == goapi.Slice:
		index := v.loopVariable("i")
		return printer.Block("for "+index+" := range "+v.name, w.value(v.element(v.name+"["+index+"]", shape.Elem), o.elem))
	case shape.Form == goapi.Map:
		key, entry := v.loopVariable("key"), v.loopVariable("entry")
		body := w.value(v.element(entry, shape.Elem), o.elem)
		if len(body) > 0 {
			body = append(body, v.name+"["+key+"] = "+entry)
		}
		return printer.Block("for "+key+", "+entry+" := range "+v.name, body)
	default:
		return w.giveUp()
	}
}

func (w *writer) behindPointer(v variable, t *goapi.Type, o *outline) (lines printer.Lines) {
	if target := v.element("(*"+v.name+")", t); target.isStruct() {
		lines = w.call(t, v.name, o)
	} else {
		lines = w.inside(target, o)
	}
	if o.hasDefault() && !o.Nullable && v.Flag == goapi.NoFlag {
		return lines
	}
	return printer.Block("if "+v.name+" != nil", lines)
}

// call emits a call of the function that sets a struct's defaults, or nothing if Go has none to set.
func (w *writer) call(t *goapi.Type, pointer string, o *outline) printer.Lines {
	t = literal.SeenFrom(w.pkg, t)
	wanted := purpose{t.Source(func(importPath string) string { return importPath }), o.inside}
	called := w.known[wanted]
	if called == nil {
		called = w.newFunction(t, o)
		w.known[wanted] = called
	}
	w.isIncomplete = w.isIncomplete || called.isIncomplete
	if len(called.body) == 0 {
		return nil
	}
	return printer.Lines{called.name + "(" + pointer + ")"}
}

func (w *writer) newFunction(t *goapi.Type, o *outline) *function {
	// The function goes before those that it calls.
	position, wasIncomplete := len(w.functions), w.isIncomplete
	w.isIncomplete = false
	made := &function{body: w.fields(literal.Underlying(t).Decl, o)}
	made.isIncomplete, w.isIncomplete = w.isIncomplete, wasIncomplete
	if len(made.body) == 0 {
		return made
	}
	made.typeName = t.Source(w.file.Qualifier)
	_, name, isImported := strings.Cut(made.typeName, ".")
	if !isImported {
		name = made.typeName
	}
	made.isIncomplete = made.isIncomplete || isImported && !token.IsExported(name)
	made.name = "setDefaults_" + name
	for number := max(w.lastNumbers[name], 2); w.isNameTaken[made.name]; number++ {
		made.name, w.lastNumbers[name] = "setDefaults_"+name+"_"+strconv.Itoa(number), number
	}
	w.functions, w.isNameTaken[made.name] = slices.Insert(w.functions, position, made), true
	return made
}
