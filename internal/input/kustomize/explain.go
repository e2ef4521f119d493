package kustomize

import (
	"regexp"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/yamltree"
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
	lastBase = regexp.MustCompile(`^.*(?:recursed accumulation of|couldn't make target for) path '([^']*)': (.*?)"*$`)
	// It tries each resource as a file and as a folder, and reports both.
	noise = regexp.MustCompile(`^(accumulating (resources|components): )?(accumulation err=')?(accumulating resources from )?|': must build at directory: .*`)
)

// explainMessage puts a message of kustomize at the patch that it is about, or else at the longest string that it quotes.
func (l *loader) explainMessage(k *kustomization, message string) diag.Diagnostic {
	const maxLength = 500
	message = strings.Join(strings.Fields(strings.NewReplacer(`\n`, " ", `\"`, `"`).Replace(message)), " ")
	if match := lastBase.FindStringSubmatch(message); match != nil && l.loaded[l.fromEngine(match[1])] != nil {
		k, message = l.loaded[l.fromEngine(match[1])], match[2]
	}
	message = noise.ReplaceAllString(message, "")
	at, isPlaced := newTracer(k).patchNamedIn(message)
	if !isPlaced {
		at = diag.Position{File: k.file.Name, Line: 1}
		if k.root != nil {
			at = yamltree.Position(k.file.Name, k.root)
		}
		longest := ""
		k.eachString(func(text string, textAt diag.Position) {
			if len(text) > len(longest) && strings.Contains(message, text) && hasWord(message, text) {
				longest, at = text, textAt
			}
		})
	}
	message = strings.ReplaceAll(message, "'"+l.toEngine(l.top), "'"+l.Tree.File(l.top).Name)
	if strings.Contains(message, "plugin") {
		message = strings.TrimSuffix(message, ".") + "; no plugin is run, so pipe in the output of kustomize"
	} else if len(message) > maxLength {
		message = strings.ToValidUTF8(message[:maxLength], "") + "..."
	}
	return diag.Diagnostic{Position: at, Message: "kustomize cannot build this: " + message}
}

func hasWord(text, word string) bool {
	matches, _ := regexp.MatchString(`(^|\W)`+regexp.QuoteMeta(word)+`(\W|$)`, text)
	return matches
}
