package rewrite

import (
	"bytes"
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/gosource"
)

var (
	pathPattern = regexp.MustCompile(`[\w.~@/-]*/[\w.~@/-]*`)
	// directivePattern matches the comments that a tool reads: //go:generate, //counterfeiter:generate, // +k8s:conversion-gen.
	directivePattern = regexp.MustCompile(`^//([a-z0-9]+:[a-z]|\s*\+\w)`)
	// importingDirective matches those in which a path only says where types are.
	importingDirective = regexp.MustCompile(`^//(\s*\+\w|counterfeiter:|go:generate\s.*\b(mockgen|counterfeiter|mockery|moq)\b)`)
	// namesAfterPath matches the .Name or the Name,Other that may follow a path.
	namesAfterPath = regexp.MustCompile(`^(?:\.|["']?[ \t]+)([A-Z][\w,]*)`)
	importComment  = regexp.MustCompile(`^(//|/\*)\s*import\s+"`)
)

// mention is an import path in some text.
type mention struct {
	offset int
	path   string
	// isExact says that it is a moved package's own path, and no pattern, folder or module that has one.
	isExact bool
}

// mentions finds the paths that lead to a moved package. It passes over a URL and a path with a version, which still work.
func (p *Plan) mentions(text string) (found []mention) {
	for _, at := range pathPattern.FindAllStringIndex(text, -1) {
		word := text[at[0]:at[1]]
		_, vendored, isVendored := strings.Cut(word, "vendor/")
		importPath := word
		if isVendored {
			importPath = vendored
		}
		if dot := strings.LastIndex(importPath, "."); dot > strings.LastIndex(importPath, "/") && p.Moves[importPath[:dot]] != "" {
			importPath = importPath[:dot]
		}
		if p.Moves[importPath] != "" && !isVendored {
			found = append(found, mention{at[0], importPath, true})
		} else if p.Moves[importPath] != "" || p.authorsModuleOf(strings.TrimRight(importPath, "./")) != "" && !strings.Contains(word, "@") {
			found = append(found, mention{at[0], word, false})
		}
	}
	return found
}

// directiveEdits changes a path where a tool imports it, and the generated package has the names that the directive asks for.
func (p *Plan) directiveEdits(file *gosource.File, checker *gosource.Checker) (edits []edit) {
	for _, comment := range commentsOf(file) {
		if !importingDirective.MatchString(comment.Text) {
			continue
		}
		for _, found := range p.mentions(comment.Text) {
			if found.isExact && declaresAll(checker, p.Moves[found.path], p.Renames[found.path], comment.Text[found.offset+len(found.path):]) {
				edits = append(edits, edit{p.Module.Offset(comment.Pos()) + found.offset, len(found.path), p.Moves[found.path]})
			}
		}
	}
	return edits
}

// declaresAll reports whether a generated package has the names that some text starts with, in their old meaning.
func declaresAll(checker *gosource.Checker, importPath string, renames map[string]string, text string) bool {
	names := namesAfterPath.FindStringSubmatch(text)
	if names == nil {
		return !strings.HasPrefix(text, ".")
	}
	pkg, err := checker.Import(importPath)
	return err == nil && !slices.ContainsFunc(strings.Split(names[1], ","), func(name string) bool {
		return token.IsExported(name) && (pkg.Scope().Lookup(name) == nil || renames[name] != "")
	})
}

func commentsOf(file *gosource.File) (comments []*ast.Comment) {
	for _, group := range file.Syntax.Comments {
		comments = append(comments, group.List...)
	}
	return comments
}

// mentionsIn lists the directives of a rewritten file that still name the authors' packages, and warns of strings that do.
func (r *review) mentionsIn(file *gosource.File) {
	for _, comment := range commentsOf(file) {
		if importComment.MatchString(comment.Text) {
			r.warnOfMentions(r.Module.Position(comment.Pos()), comment.Text, r.diags)
		}
		if !directivePattern.MatchString(comment.Text) {
			continue
		}
		for _, found := range r.mentions(comment.Text) {
			r.add(comment.Pos()+token.Pos(found.offset), "this directive %s", r.explain(found))
		}
	}
	ast.Inspect(file.Syntax, func(node ast.Node) bool {
		if literal, isLiteral := node.(*ast.BasicLit); isLiteral && literal.Kind == token.STRING {
			r.warnOfMentions(r.Module.Position(literal.Pos()), literal.Value, r.diags)
		}
		_, isImport := node.(*ast.ImportSpec)
		return !isImport
	})
}

// WarnOfTexts warns of each line of a script or a tool's config that names the authors' packages.
func (p *Plan) WarnOfTexts(diags *diag.List) {
	for name, content := range p.Texts {
		// A CRD's descriptions may name a Go type, to no effect.
		if !bytes.Contains(content, []byte("openAPIV3Schema")) {
			p.warnOfMentions(diag.Position{File: p.Module.Shown(name), Line: 1}, string(content), diags)
		}
	}
}

func (p *Plan) warnOfMentions(start diag.Position, text string, diags *diag.List) {
	for _, found := range p.mentions(text) {
		diags.Warnf(diag.Position{File: start.File, Line: start.Line + strings.Count(text[:found.offset], "\n")}, "this line %s", p.explain(found))
	}
}

func (p *Plan) explain(found mention) string {
	if found.isExact {
		return "names " + found.path + ", which " + p.Moves[found.path] + " replaces; check it, and change it by hand"
	}
	return "names " + found.path + ", which is the authors'; check that it works without their module"
}
