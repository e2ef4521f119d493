package kustomize

import (
	"regexp"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
)

// explain finds the place and the cause of a failed build, since kustomize's own messages have no lines.
func (l *loader) explain(k *kustomization, failed Response) []diag.Diagnostic {
	var problems diag.List
	for _, part := range k.closure() {
		problems.Add(part.faults...)
	}
	if !problems.HasErrors() && failed.LastPath != "" {
		l.explainPath(k, failed.LastPath, &problems)
	}
	if problems.HasErrors() {
		return problems.Errors()
	}
	for _, used := range k.sources() {
		parse(used.File, &problems)
	}
	for _, problem := range problems.Sorted() {
		if key, _, ok := strings.Cut(problem.Message, "; the last one counts"); ok && strings.Contains(failed.Error, "already defined") {
			problems.Errorf(problem.Position, "%s, which kustomize refuses; remove one", key)
		}
	}
	if problems.HasErrors() {
		return problems.Errors()
	}
	return []diag.Diagnostic{l.explainMessage(k, failed.Error)}
}

// explainPath reports a path that cannot be read, whichever field has it.
func (l *loader) explainPath(k *kustomization, name string, problems *diag.List) {
	for _, part := range k.closure() {
		part.eachString(func(text string, at diag.Position) {
			if written := withoutKey(text); written == name || l.pathFrom(part.dir, written) == l.fromEngine(name) {
				if _, _, err := l.find(part.dir, written); err != nil {
					problems.Errorf(at, "%v", err)
				}
			}
		})
	}
	// kustomize's message would show the password of a URL.
	if _, _, err := l.find(k.dir, name); isRemote(name) && !problems.HasErrors() {
		problems.Errorf(diag.Position{File: k.file.Name}, "%v", err)
	}
}

var (
	// kustomize names each base on the way to a fault, and then the cause.
	lastBase = regexp.MustCompile(`^.*(?:recursed accumulation of|couldn't make target for) path '([^']*)': (.*)`)
	// It tries each resource as a file and as a folder, and reports both.
	noise = regexp.MustCompile(`^(accumulating (resources|components): )?(accumulation err=')?(accumulating resources from )?|': must build at directory: .*`)
)

// explainMessage puts a message of kustomize at the patch that it is about, or else at a string that it quotes.
func (l *loader) explainMessage(k *kustomization, message string) diag.Diagnostic {
	const maxLength = 500
	message = strings.Join(strings.Fields(strings.NewReplacer(`\n`, " ", `\"`, `"`).Replace(message)), " ")
	if match := lastBase.FindStringSubmatch(message); match != nil && l.loaded[l.fromEngine(match[1])] != nil {
		k, message = l.loaded[l.fromEngine(match[1])], match[2]
	}
	// The fault of a component is in quotes.
	if strings.Count(message, `"`)%2 == 1 {
		message = strings.TrimSuffix(message, `"`)
	}
	message = noise.ReplaceAllString(message, "")
	at, isPlaced := newTracer(k).patchNamedIn(message)
	if !isPlaced {
		at = k.stringNamedIn(message)
	}
	message = strings.NewReplacer(l.toEngine(k.dir), k.name, "'"+l.toEngine(l.top), "'"+l.Tree.File(l.top).Name).Replace(message)
	if strings.Contains(message, "plugin") {
		message = strings.TrimSuffix(message, ".") + "; no plugin is run, so pipe in the output of kustomize"
	} else if len(message) > maxLength {
		message = strings.ToValidUTF8(message[:maxLength], "") + "..."
	}
	return diag.Diagnostic{Position: at, Message: "kustomize cannot build this: " + message}
}

// stringNamedIn returns the position of the longest string that a message has as a word, in the nearest kustomization with one.
func (k *kustomization) stringNamedIn(message string) diag.Position {
	longest, at := "", diag.Position{File: k.file.Name, Line: 1}
	for _, part := range k.closure() {
		part.eachString(func(text string, textAt diag.Position) {
			if len(text) <= len(longest) || !strings.Contains(message, text) {
				return
			}
			if isWord, _ := regexp.MatchString(`(^|\W)`+regexp.QuoteMeta(text)+`(\W|$)`, message); isWord {
				longest, at = text, textAt
			}
		})
		if longest != "" {
			break
		}
	}
	return at
}
