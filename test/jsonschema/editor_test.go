package jsonschema_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/crdloom/crdloom"
	"github.com/crdloom/crdloom/test/testenv"
)

// editor talks to yaml-language-server over its standard input and output.
type editor struct {
	t      *testing.T
	dir    string
	input  io.Writer
	output *bufio.Reader
	lastID int
}

type object = map[string]any

type message struct {
	ID             *int
	Method         string
	Params, Result json.RawMessage
}

// startEditor runs the server in a folder that has the schemas of widget.yaml in schemas.
func startEditor(t *testing.T) *editor {
	command := exec.CommandContext(t.Context(), testenv.Tool(t, "yaml-language-server"), "--stdio")
	e := &editor{t: t, dir: t.TempDir()}
	result, err := crdloom.JSONSchema(t.Context(), crdloom.Options{Inputs: []string{"testdata/widget.yaml"}, NoCache: true}, crdloom.JSONSchemaOptions{Dir: filepath.Join(e.dir, "schemas")})
	e.must(err)
	_, err = result.Write(t.Context())
	e.must(err)
	e.input, err = command.StdinPipe()
	e.must(err)
	output, err := command.StdoutPipe()
	e.must(err)
	e.output = bufio.NewReader(output)
	e.must(command.Start())
	t.Cleanup(func() { _ = command.Wait() })
	e.ask("initialize", object{"rootUri": "file://" + e.dir, "capabilities": object{"workspace": object{"configuration": true}}})
	e.send(object{"method": "initialized", "params": object{}})
	e.await(func(m message) bool { return m.Method == "workspace/configuration" })
	return e
}

func (e *editor) must(err error) {
	e.t.Helper()
	if err != nil {
		e.t.Fatal(err)
	}
}

func (e *editor) send(content object) {
	content["jsonrpc"] = "2.0"
	text, err := json.Marshal(content)
	e.must(err)
	_, err = fmt.Fprintf(e.input, "Content-Length: %d\r\n\r\n%s", len(text), text)
	e.must(err)
}

// await answers the server's requests until a message is the wanted one.
func (e *editor) await(isWanted func(message) bool) message {
	// Either store would be downloaded.
	settings := object{"validate": true, "completion": true, "hover": true, "schemaStore": object{"enable": false}, "kubernetesCRDStore": object{"enable": false}}
	for {
		header, err := textproto.NewReader(e.output).ReadMIMEHeader()
		e.must(err)
		length, err := strconv.Atoi(header.Get("Content-Length"))
		e.must(err)
		text := make([]byte, length)
		_, err = io.ReadFull(e.output, text)
		e.must(err)
		var m message
		e.must(json.Unmarshal(text, &m))
		if m.Method == "workspace/configuration" {
			e.send(object{"id": m.ID, "result": []object{settings, {}, {}, {}}})
		} else if m.Method != "" && m.ID != nil {
			e.send(object{"id": m.ID, "result": nil})
		}
		if isWanted(m) {
			return m
		}
	}
}

func (e *editor) ask(method string, params object) json.RawMessage {
	e.lastID++
	e.send(object{"id": e.lastID, "method": method, "params": params})
	return e.await(func(m message) bool { return m.Method == "" && m.ID != nil && *m.ID == e.lastID }).Result
}

// open returns the address of a new manifest, whose first line names its schema.
func (e *editor) open(text string) string {
	e.lastID++
	uri := fmt.Sprintf("file://%s/%d.yaml", e.dir, e.lastID)
	text = "# yaml-language-server: $schema=schemas/example.com/widget_v1.json\n" + text
	e.send(object{"method": "textDocument/didOpen", "params": object{"textDocument": object{"uri": uri, "languageId": "yaml", "version": 1, "text": text}}})
	return uri
}

type problem struct {
	Message string
	Range   struct{ Start struct{ Line int } }
}

// problems opens all texts at once, since the server waits a moment before it validates one.
func (e *editor) problems(texts ...string) [][]problem {
	var uris []string
	for _, text := range texts {
		uris = append(uris, e.open(text))
	}
	all, isDone := make([][]problem, len(texts)), map[int]bool{}
	for len(isDone) < len(texts) {
		var published struct {
			URI         string
			Diagnostics []problem
		}
		e.must(json.Unmarshal(e.await(func(m message) bool { return m.Method == "textDocument/publishDiagnostics" }).Params, &published))
		if i := slices.Index(uris, published.URI); i >= 0 {
			all[i], isDone[i] = published.Diagnostics, true
		}
	}
	return all
}

// completions returns what is offered at the end of a text, with its documentation.
func (e *editor) completions(text string) map[string]string {
	lines := strings.Split(text, "\n")
	position := object{"line": len(lines), "character": len(lines[len(lines)-1])}
	var list struct {
		Items []struct {
			Label         string
			Documentation json.RawMessage
		}
	}
	e.must(json.Unmarshal(e.ask("textDocument/completion", object{"textDocument": object{"uri": e.open(text)}, "position": position}), &list))
	offered := map[string]string{}
	for _, item := range list.Items {
		offered[item.Label] = string(item.Documentation)
	}
	return offered
}

func TestLanguageServer(t *testing.T) {
	t.Parallel()
	e := startEditor(t)
	const head = "apiVersion: example.com/v1\nkind: Widget\nmetadata:\n  name: w\n"
	found := e.problems(head + "spec:\n  color: red\n  replicsa: 1\n")[0]
	if len(found) != 1 || found[0].Range.Start.Line != 7 || !strings.Contains(found[0].Message, "replicsa is not allowed") {
		t.Errorf("a misspelled key gives %+v", found)
	}
	for _, c := range []struct{ text, label, documentation string }{
		{head + "spec:\n  ", "replicas", "How many copies run."},
		{head + "spec:\n  color: ", "green", ""},
		{head + "spec:\n  source:\n    ", "depth", ""},
		{head + "spec:\n  template:\n    metadata:\n      ", "labels", "organize and categorize"},
		{head + "  ", "annotations", "unstructured key value map"},
		{"kind: ", "Widget", ""},
	} {
		offered := e.completions(c.text)
		if documentation, isOffered := offered[c.label]; !isOffered || !strings.Contains(documentation, c.documentation) {
			t.Errorf("after %q, want %s with %q, got %v", c.text, c.label, c.documentation, offered)
		}
	}
	// This server has a validator of its own, and JavaScript's regular expressions.
	for _, verdict := range []string{"accepted", "refused"} {
		var texts []string
		for _, widget := range widgets(t, verdict) {
			text, err := yaml.Marshal(widget)
			e.must(err)
			texts = append(texts, string(text))
		}
		for i, found := range e.problems(texts...) {
			if (len(found) == 0) != (verdict == "accepted") {
				t.Errorf("this is to be %s, and has the problems %+v:\n%s", verdict, found, texts[i])
			}
		}
	}
}
