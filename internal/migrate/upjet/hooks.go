package upjet

import (
	"cmp"
	"go/ast"
	"go/printer"
	"go/token"
	"go/types"
	"path"
	"strings"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/naming"
)

// hookName names the hook for an extractor after its function and arguments.
func hookName(extract ast.Expr) string {
	text := types.ExprString(extract)
	if call, isCall := extract.(*ast.CallExpr); isCall {
		text = calledName(call) + strings.TrimPrefix(text, types.ExprString(call.Fun))
	}
	return naming.Exported(joinedWords(text))
}

func joinedWords(text string) (name string) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !token.IsIdentifier("x" + string(r)) }) {
		name += naming.Capitalize(word)
	}
	return name
}

// extractorSource tells apart the functions that have one name.
type extractorSource struct {
	// folder is that of the function's package. text is its code, or the folder again if the source lacks it.
	folder, text string
}

func (p *Provider) sourceOfExtractor(extract ast.Expr, file *sourceFile) extractorSource {
	if call, isCall := extract.(*ast.CallExpr); isCall {
		extract = call.Fun
	}
	dir, name := p.declaration(extract, file)
	qualifier, _, _ := strings.Cut(types.ExprString(extract), ".")
	found := extractorSource{folder: cmp.Or(file.imports[qualifier], strings.ReplaceAll(dir, `\`, "/"))}
	var text strings.Builder
	if dir != "" && p.source(dir).functions[name].FuncDecl != nil {
		// A builder takes every write.
		_ = printer.Fprint(&text, token.NewFileSet(), p.source(dir).functions[name].FuncDecl)
	}
	found.text = cmp.Or(text.String(), found.folder)
	return found
}

// separateNamesakes gives different functions with one name a shared hook each. The end of its folder goes before the name.
func separateNamesakes(kinds []*kindReader) {
	folders := map[string]map[string]string{}
	for _, k := range kinds {
		for field, source := range k.extractors {
			name := k.facts.Fields[field].Extractor
			if folders[name] == nil {
				folders[name] = map[string]string{}
			}
			// Copies of one function are one extractor.
			folders[name][source.text] = min(cmp.Or(folders[name][source.text], source.folder), source.folder)
		}
	}
	for _, k := range kinds {
		for field, source := range k.extractors {
			if namesakes := folders[k.facts.Fields[field].Extractor]; len(namesakes) > 1 {
				k.update(field, func(facts *config.FieldFacts) {
					facts.SharedExtractor = naming.Exported(joinedWords(distinctEnd(namesakes[source.text], namesakes)) + facts.Extractor)
				})
			}
		}
	}
}

// distinctEnd returns the shortest end of a folder that none of the others has.
func distinctEnd(folder string, all map[string]string) string {
	end, rest := path.Base(folder), path.Dir(folder)
	for isShared := true; isShared && rest != path.Dir(rest); {
		isShared = false
		for _, other := range all {
			isShared = isShared || other != folder && strings.HasSuffix(other, "/"+end)
		}
		if isShared {
			end, rest = path.Base(rest)+"/"+end, path.Dir(rest)
		}
	}
	return end
}
