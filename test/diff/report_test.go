package diff_test

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/yuin/goldmark"

	"github.com/crdloom/crdloom"
	"github.com/crdloom/crdloom/test/testenv"
)

func between(older, newer string) bump {
	return bump{old: inMemory(older), new: inMemory(newer), options: plain}
}

func (b bump) withoutNamesFile() bump {
	b.options, b.predatesNames = pathNames, true
	return b
}

func (b bump) text(t *testing.T) string {
	result, err := b.run(t, "text")
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(string(result.Content), result.Diagnostics)
}

func TestChangesToAKind(t *testing.T) {
	base := crd("Widget", "", "v1beta1", "v1")
	edited := func(from, to string) string { return strings.Replace(base, from, to, 1) }
	with := func(settings string) string { return edited("served: true", "served: true, "+settings) }
	status, replicas := edited("properties: {spec", "properties: {status: {type: object}, spec"), widget("replicas: {type: integer}")
	metadata := func(name string) string {
		return edited("properties: {spec", "properties: {kind: {type: string}, metadata: {type: object, properties: {name: {"+name+"}}}, spec")
	}
	for _, test := range []struct {
		old, new, want string
		breaks         bool
	}{
		{base, base, "No changes.", false},
		{base, crd("Widget", "", "v1"), "example.com/v1beta1 Widget\n    version removed", true},
		{base, crd("Widget", "", "v1"), "example.com/v1beta1\n    package removed", true},
		{base + crd("Gadget", "", "v1"), base, "Gadget\n    kind removed", true},
		{base, edited("Namespaced", "Cluster"), "scope changed from Namespaced to Cluster", true},
		{base, edited("things", "widgets"), "plural changed from things to widgets", true},
		{base, edited("served: true", "served: false"), "no longer served", true},
		{with("subresources: {status: {}}"), base, "status subresource removed", true},
		{status, strings.Replace(status, "served: true", "served: true, subresources: {status: {}}", 1), "any other write now drops the status", true},
		{base, with("subresources: {status: {}}"), "status subresource added", false},
		{replicas, strings.Replace(replicas, "served: true", "served: true, subresources: {scale: {specReplicasPath: .spec.replicas}}", 1), "-1 is refused", true},
		{with("selectableFields: [{jsonPath: .spec.a}]"), base, "selectableFields changed from .spec.a to none", true},
		{base, metadata("type: string, maxLength: 9"), "metadata.name: maxLength tightened from none to 9", true},
		{metadata("type: string"), base, "No changes.", false},
		{base, with("deprecated: true, storage: true"), "now the storage version\n    now deprecated", false},
		{base, base + crd("Gadget", "", "v1beta1", "v1"), "Nothing breaks. 1 new kind.", false},
		{base, crd("Widget", "", "v1alpha1", "v1beta1", "v1"), "Nothing breaks. 1 new version.", false},
	} {
		b := between(test.old, test.new)
		if got := b.text(t); !strings.Contains(got, test.want) || b.report(t).Breaking != test.breaks {
			t.Errorf("want %q, breaking %t; got:\n%s", test.want, test.breaks, got)
		}
	}
}

const selector = `s: {type: object, properties: {matchLabels: {type: object, additionalProperties: {type: string}},
	matchExpressions: {type: array, items: {type: object, required: [key, operator],
	properties: {key: {type: string}, operator: {type: string}, values: {type: array, items: {type: string}}}}}`

func TestTheAdditionsThatBreak(t *testing.T) {
	c := newChecker(t)
	outgrown := between(widget(selector+"}}"), widget(selector+", more: {type: string}}}"))
	if got := outgrown.text(t); !strings.Contains(got, "Nothing breaks") || !strings.Contains(got, "has no Go field for more") {
		t.Errorf("want no break, and a warning; got:\n%s", got)
	}
	outgrown.usePlainStructs(t)
	for want, b := range map[string]bump{
		"Widget.Hub: removed, as the hub moved to a newer version":          between(crd("Widget", "", "v1beta1", "v1"), crd("Widget", "", "v1beta1", "v1", "v2")),
		"WidgetSpec.S: type changed from *metav1.LabelSelector to *WidgetS": outgrown,
		"WidgetSpec.PodIP: renamed to WidgetSpec.PodIP_podIP":               between(widget("podIP: {type: string}"), widget("podIP: {type: string}, podIp: {type: string}")).withoutNamesFile(),
	} {
		if got := b.text(t); !strings.Contains(got, want) || len(b.report(t).Objects) > 0 {
			t.Errorf("want %q, and no break for objects; got:\n%s", want, got)
		}
		c.agree(b)
	}
	if b := (bump{old: inMemory(widget("")), new: inMemory(crd("Widget", "", "v1", "v2"))}); b.report(t).Breaking {
		t.Errorf("without conversion there is no hub to move, yet:\n%s", b.text(t))
	}
}

func TestAValidationMethodGoesWithItsSubresource(t *testing.T) {
	b := between(strings.Replace(widget(""), "served: true", "served: true, subresources: {status: {}}", 1), widget(""))
	b.options.Validation = true
	if got := b.text(t); !strings.Contains(got, "Widget.ValidateStatusUpdate: removed") {
		t.Errorf("got:\n%s", got)
	}
}

func TestBreaksInTheClientset(t *testing.T) {
	base := strings.Replace(widget(""), "served: true", "served: true, subresources: {status: {}}", 1)
	for want, newer := range map[string]string{
		"Clientset.ExampleV1: renamed to ExampleComV1":               base + strings.Replace(base, "example.com", "example.org", 1),
		"Clientset.ExampleV1: removed":                               crd("Widget", "", "v2"),
		"Clientset.ExampleV1().Things: renamed to Widgets":           strings.Replace(base, "things", "widgets", 1),
		"Things: type changed from func(namespace string) to func()": strings.Replace(base, "Namespaced", "Cluster", 1),
		"Things().UpdateStatus: removed":                             widget(""),
		"No changes.":                                                base,
	} {
		b := between(base, newer)
		if b.options.Clients = true; !strings.Contains(b.text(t), want) {
			t.Errorf("want %q; got:\n%s", want, b.text(t))
		}
	}
}

func TestAFolderKeepsAGroupsNameInTheClientset(t *testing.T) {
	b := between(widget(""), widget("")+strings.Replace(widget(""), "example.com", "example.org", 1))
	b.options.Clients, b.config = true, "groups: [{name: example.com, folder: example}]\n"
	if changes := b.report(t).Go; len(changes) > 0 {
		t.Errorf("a new group broke callers:\n%s", b.text(t))
	}
}

func TestBreaksInApplyConfigurations(t *testing.T) {
	base := strings.Replace(widget(""), "served: true", "served: true, subresources: {status: {}}", 1)
	for want, newer := range map[string]string{
		"Widget: type changed from func(name, namespace string) to func(name string)": strings.Replace(base, "Namespaced", "Cluster", 1),
		"ExtractWidgetStatus: removed": widget(""),
		"No changes.":                  base,
	} {
		b := between(base, newer)
		b.options.ApplyConfigurations = true
		if got := b.text(t); !strings.Contains(got, want) || strings.Contains(got, "Clientset") {
			t.Errorf("want %q and no clientset; got:\n%s", want, got)
		}
	}
}

func TestTheSuggestedOverrideAvoidsARename(t *testing.T) {
	const nested = "a: {type: array, items: {type: object, properties: {b: {type: string, enum: [x]}}}}"
	for _, b := range []bump{
		between(widget("podIP: {type: string}"), widget("podIP: {type: string}, podIp: {type: string}")),
		between(widget(`"on": {type: string}`), widget(`"on": {type: string}, "On": {type: string}`)),
		between(widget(`"a.b": {type: string, enum: [http]}`), widget(`"a.b": {type: string, enum: [http, HTTP]}`)),
		between(widget(nested), widget(nested+", aB: {"+withA+"}")),
		between(widget(nested), widget(nested)+crd("WidgetA", "", "v1")),
		between(crd("Widget", "", "v1")+crd("Other", "", "v1"), strings.Replace(widget(""), "things", "things, listKind: Widgets", 1)+crd("Other", "", "v1")+crd("WidgetList", "", "v1")),
	} {
		for _, b.options = range []crdloom.TypesOptions{plain, pathNames} {
			if len(b.report(t).Go) > 0 {
				t.Errorf("a names file should prevent any rename, yet:\n%s", b.text(t))
			}
		}
		b = b.withoutNamesFile()
		renames := b.report(t).Go
		b.config = "overrides:\n"
		for _, change := range renames {
			if change.Override != "" && !strings.Contains(b.config, change.Override) {
				b.config += "- " + change.Override + "\n"
			}
		}
		if !strings.Contains(b.config, "kind:") || len(b.report(t).Go) > 0 {
			t.Errorf("with\n%s%s", b.config, b.text(t))
		}
	}
}

func TestARenameInEachFormat(t *testing.T) {
	b := between(widget("podIP: {type: string}"), widget("podIP: {type: string}, podIp: {type: string}")).withoutNamesFile()
	const override = `{kind: example.com/v1/Widget, path: "spec.podIP", name: "PodIP"}`
	for format, want := range map[string]string{
		"text":     "\n      to keep the name, add to overrides: " + override + "\n",
		"markdown": "\n  - to keep the name, add to overrides: `" + override + "`\n",
		"json":     `"override": ` + strconv.Quote(override),
	} {
		if got := string(b.mustRun(t, format).Content); !strings.Contains(got, want) {
			t.Errorf("want %q; got:\n%s", want, got)
		}
	}
}

func TestAWarningHasNoLineWithoutAFile(t *testing.T) {
	warnings := between(widget("a: {type: integer}"), widget("a: {type: number}")).mustRun(t, "text").Diagnostics
	if got := fmt.Sprint(warnings); !strings.HasPrefix(got, "[warning: WidgetSpec.A changes from *int64 to *float64") {
		t.Errorf("got %s", got)
	}
}

func TestSettingsNeedFitOnlyOneSide(t *testing.T) {
	older, newer := widget("gone: {type: string}, e: {type: string, enum: [a, b]}"), widget("fresh: {type: string}, e: {type: string, enum: [a]}")+crd("Gadget", "", "v1")
	for _, test := range []struct {
		config, include, want string
	}{
		{config: "overrides: [{kind: Widget, path: spec.gone, name: Old}]", want: "WidgetSpec.Old: removed"},
		{config: "overrides: [{kind: Widget, path: spec.gone, name: Old}]", want: "warning: after this bump, the override matches nothing"},
		{config: "overrides: [{kind: Widget, path: spec.fresh, name: New}, {kind: Gadget, name: Tool}]", want: "WidgetSpec.Gone: removed"},
		{config: "overrides: [{kind: Widget, path: spec.e, constants: {a: First, b: Second}}]", want: "example.com/v1\n    Second: removed\n    WidgetSpec"},
		{config: "overrides: [{kind: Widget, path: spec.never, name: X}]", want: "crdloom.yaml:2:13: the override matches nothing"},
		{include: "Gadget", want: "Nothing breaks. 1 new kind."},
		{include: "Gizmo", want: `error: include "Gizmo" matches no group, version or kind`},
	} {
		b := between(older, newer)
		b.config, b.include = test.config, strings.Fields(test.include)
		if got := b.text(t); !strings.Contains(got, test.want) {
			t.Errorf("%+v: got\n%s", test, got)
		}
	}
}

func TestBadInputIsAnErrorOnEitherSide(t *testing.T) {
	for _, b := range []bump{between(widget("a: {type: array}"), widget("")), between(widget(""), widget("a: {type: array}"))} {
		if _, err := b.run(t, "text"); !strings.Contains(fmt.Sprint(err), "spec.a: array has no items") {
			t.Errorf("got %v", err)
		}
	}
	if _, err := between(widget(""), widget("")).run(t, "xml"); !strings.Contains(fmt.Sprint(err), "it must be one of text, markdown, json") {
		t.Errorf("got %v", err)
	}
}

func TestSchemaTextStaysText(t *testing.T) {
	b := between(widget(`a: {type: string}`), widget(`a: {type: string, pattern: "`+"`x`` "+`<img src=x> [a](b) *c*\n# title \e[2J"}`))
	markdown := b.mustRun(t, "markdown").Content
	var html bytes.Buffer
	if err := goldmark.Convert(markdown, &html); err != nil {
		t.Fatal(err)
	}
	if want := "<code>`x`` &lt;img src=x&gt; [a](b) *c* # title \\x1b[2J</code>"; !strings.Contains(html.String(), want) {
		t.Errorf("want %s in\n%s", want, &html)
	}
	if got := b.text(t); !strings.Contains(got, `*c* # title \x1b[2J`) {
		t.Errorf("got %q", got)
	}
}

func TestMarkdownFitsAComment(t *testing.T) {
	var fields strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&fields, "field%d: {type: string},", i)
	}
	markdown := between(widget(fields.String()), widget("")).mustRun(t, "markdown").Content
	if len(markdown) > 65536 || !bytes.Contains(markdown, []byte("more are left out")) || !bytes.Contains(markdown, []byte("3000 breaking changes")) {
		t.Errorf("got %d bytes: %.300s", len(markdown), markdown)
	}
}

// The manual's example is what the command prints.
func TestTheCommandInEachFormat(t *testing.T) {
	for format, golden := range map[string]string{"text": "report.txt", "markdown": "report.md", "json": "report.json"} {
		result := testenv.Run(t, "testdata", nil, testenv.Gen(t), "diff", "old.yaml", "new.yaml", "--format", format)
		if result.ExitCode != 1 || result.Stdout != testenv.ReadFile(t, "testdata/"+golden) {
			t.Errorf("%s: got %+v", format, result)
		}
	}
	if !strings.Contains(testenv.ReadFile(t, testenv.Repo("docs", "diff.md")), testenv.ReadFile(t, "testdata/report.txt")) {
		t.Error("docs/diff.md does not show testdata/report.txt")
	}
	if result := testenv.Run(t, "testdata", nil, testenv.Gen(t), "diff", "old.yaml", "old.yaml"); result.ExitCode != 0 {
		t.Errorf("with no change: got %+v", result)
	}
}

func TestATypeThatVersionsStopSharingIsListed(t *testing.T) {
	backend := func(tls string) string { return "backend: {type: object, properties: {tls: " + tls + "}}" }
	same := crd("Widget", backend("{type: string}"), "v1beta1", "v1")
	b := between(same, strings.Replace(same, "tls: {type: string}", "tls: {type: boolean}", 1))
	if changes := b.report(t).Go; len(changes) > 0 {
		t.Errorf("the types stay, and the report has %+v", changes)
	}
	b.usePlainStructs(t)
	if got, want := string(b.mustRun(t, "text").Content), "WidgetSpec: is no longer the same type as in v1"; !strings.Contains(got, want) {
		t.Errorf("want %q; got:\n%s", want, got)
	}
}

func TestASplitIsNoRename(t *testing.T) {
	refs := func(port string) string {
		return widget("a: {type: object, properties: {port: " + port + "}}, b: {type: object, properties: {port: {type: string}}}")
	}
	b := between(refs("{type: string}"), refs("{type: boolean}"))
	b.usePlainStructs(t)
	if changes := b.report(t).Go; len(changes) != 1 || changes[0].Identifier != "WidgetSpec.A" || changes[0].Override != "" {
		t.Errorf("got %+v", changes)
	}
}

func TestAStructThatMovesToANewerVersionKeepsItsMembers(t *testing.T) {
	const open = "extra: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {note: {type: string}}}"
	b := bump{old: inMemory(crd("Widget", open, "v1")), new: inMemory(crd("Widget", open, "v1", "v2"))}
	if changes := b.report(t).Go; len(changes) > 0 {
		t.Errorf("got %+v", changes)
	}
}
