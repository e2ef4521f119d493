package rewrite

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"
)

// masks lists each lost method that may hide a secret, in any type that the program can hold. It does
// so even where the user's code prints no such value, since a library may log a whole object.
func (p *program) masks() {
	seen := typeWalk{}
	visit := func(t types.Type) bool {
		theirs := p.authorsType(t)
		if theirs == nil {
			return true
		}
		for _, name := range slices.Concat(loggerMethods, []string{"GoString"}) {
			method, isLost := p.methodBefore(types.NewPointer(t), name)
			if isLost && Receiver(method) == theirs && hasPrintingSignature(method) && p.mayMask(method) {
				p.add(method.Pos(), "%s.%s may keep a secret out of logs, and is not generated; write %[2]s in a file of your own in %s",
					theirs.Obj().Name(), name, p.Moves[method.Pkg().Path()])
			}
		}
		return true
	}
	for _, kind := range p.kinds {
		seen.from(kind, visit)
	}
	for _, value := range p.info.Types {
		seen.from(value.Type, visit)
	}
}

var (
	maskingWord = regexp.MustCompile(`(?i)\*\*|^["']\*["']$|•|xxx|redact|mask|hidden|sensitive|censor|obfuscat|sanitiz`)
	secretName  = regexp.MustCompile(`(?i)(password|passphrase|secret|token|credentials?|(api|access|private|secret)key)$`)
)

// mayMask is true of a printing method of free text, of one that ignores its receiver or speaks
// of masking, and of one on a type that holds text by a name such as Password.
func (p *program) mayMask(method *types.Func) bool {
	declaration, owner := p.Module.Declaration(method), Receiver(method)
	if declaration == nil || declaration.Body == nil {
		return true
	}
	usesReceiver, speaksOfMasking := false, false
	for node := range ast.Preorder(declaration.Body) {
		switch node := node.(type) {
		case *ast.Ident:
			usesReceiver = usesReceiver || node.Name == method.Signature().Recv().Name()
			speaksOfMasking = speaksOfMasking || maskingWord.MatchString(node.Name)
		case *ast.BasicLit:
			speaksOfMasking = speaksOfMasking || maskingWord.MatchString(node.Value)
		}
	}
	return !p.returnsItself(method) && (!usesReceiver || speaksOfMasking || isText(owner) && !hasConstants(owner) || holdsSecret(owner))
}

func isText(t types.Type) bool {
	if pointer, isPointer := t.Underlying().(*types.Pointer); isPointer {
		t = pointer.Elem()
	}
	return t.Underlying() == types.Typ[types.String] || types.Identical(t.Underlying(), types.NewSlice(types.Typ[types.Byte]))
}

func hasConstants(named *types.Named) bool {
	scope := named.Obj().Pkg().Scope()
	return slices.ContainsFunc(scope.Names(), func(name string) bool {
		constant, isConstant := scope.Lookup(name).(*types.Const)
		return isConstant && constant.Type() == named
	})
}

func holdsSecret(named *types.Named) bool {
	holds := secretName.MatchString(named.Obj().Name())
	typeWalk{}.from(named, func(t types.Type) bool {
		if structure, isStruct := t.Underlying().(*types.Struct); isStruct {
			for field := range structure.Fields() {
				holds = holds || isText(field.Type()) && secretName.MatchString(field.Name())
			}
		}
		return !holds
	})
	return holds
}

var stringConversion = regexp.MustCompile(`^(?:fmt\.Sprint\(|fmt\.Sprintf\("%[sv]", )?\(?string\)?\(\*?(\w+)\)\)?$`)

// returnsItself reports whether a method is the String of a string type, and only converts it.
func (p *program) returnsItself(method *types.Func) bool {
	if method.Name() != "String" || Receiver(method).Underlying() != types.Typ[types.String] {
		return false
	}
	declaration := p.Module.Declaration(method)
	if declaration == nil || declaration.Body == nil || len(declaration.Body.List) != 1 {
		return false
	}
	statement, isReturn := declaration.Body.List[0].(*ast.ReturnStmt)
	if !isReturn || len(statement.Results) != 1 {
		return false
	}
	converted := stringConversion.FindStringSubmatch(types.ExprString(statement.Results[0]))
	return converted != nil && converted[1] == method.Signature().Recv().Name()
}
