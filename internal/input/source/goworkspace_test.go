package source

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const usesBoth = "go 1.24\nuse ./app\nuse \"./other one\"\n"

func serveWorkspaceModules(t *testing.T) {
	serveModules(t, map[string]tree{
		"example.com/op@v1.0.0":   {"a.yaml": crd("v1.0")},
		"example.com/op@v1.1.0":   {"a.yaml": crd("v1.1")},
		"example.com/op@v1.2.0":   {"a.yaml": crd("v1.2")},
		"example.com/fork@v0.1.0": {"a.yaml": crd("fork"), "go.mod": "module example.com/op\n"},
		"example.com/lib@v1.0.0":  {"go.mod": "module example.com/lib\ngo 1.24\nrequire example.com/op v1.2.0\n"},
	})
}

// workspaceWith has a module app that requires v1.0.0, and another with some more lines.
func workspaceWith(other string, more tree) tree {
	files := tree{
		"go.work": usesBoth, "app/go.mod": "module app\ngo 1.24\nrequire example.com/op v1.0.0\n", "other one/go.mod": "module other\ngo 1.24\n" + other,
		"copy/go.mod": "module example.com/op\n", "copy/a.yaml": crd("local"),
	}
	maps.Copy(files, more)
	return files
}

func TestTheWorkspaceGivesTheVersion(t *testing.T) {
	serveWorkspaceModules(t)
	const newer = "require example.com/op v1.1.0\n"
	wrongSum := "example.com/op v1.1.0 h1:" + strings.Repeat("A", 43) + "="
	for name, test := range map[string]struct {
		other                 string
		more                  tree
		dir, objects, message string
	}{
		"another member":       {newer, nil, "app", "v1.1", ""},
		"beside go.work":       {newer, nil, ".", "v1.1", ""},
		"through a dependency": {"require example.com/lib v1.0.0\n", nil, "app", "v1.2", ""},
		"excluded":             {"require example.com/lib v1.0.0\nexclude example.com/op v1.2.0\n", nil, "app", "v1.0", ""},
		"used":                 {"", tree{"go.work": usesBoth + "use ./copy\n"}, "app", "local", ""},
		"replaced by a member": {"replace example.com/op => ../copy\n", nil, "app", "local", ""},
		"replaced by a folder": {"", tree{"go.work": usesBoth + "replace example.com/op => ./copy\n"}, "app", "local", ""},
		"replaced by a fork":   {"replace example.com/op => ../copy\n", tree{"go.work": usesBoth + "replace example.com/op => example.com/fork v0.1.0\n"}, "app", "fork", ""},
		"not a member":         {"", tree{"go.work": "use \"./other one\"\n"}, "app", "v1.0", ""},
		"not required":         {"", tree{"go.work": "use \"./other one\"\n"}, ".", "", "go.work requires this module"},
		"a member's sum":       {newer, tree{"other one/go.sum": wrongSum}, "app", "", "checksum mismatch"},
		"the workspace's sum":  {newer, tree{"go.work.sum": wrongSum}, "app", "", "checksum mismatch"},
		"a missing member":     {"", tree{"go.work": usesBoth + "use ./gone\n"}, "app", "", "cannot tell the version in the workspace of"},
		"a missing dependency": {"require example.com/lib v1.9.0\n", nil, "app", "", "example.com/lib@v1.9.0"},
	} {
		t.Run(name, func(t *testing.T) {
			files := workspaceWith(test.other, test.more)
			dir := files.writeTo(t, t.TempDir())
			load(t, Options{BaseDir: filepath.Join(dir, test.dir)}, "go:example.com/op").want(t, test.objects, test.message)
			for _, file := range []string{"go.work", "go.work.sum", "app/go.mod", "app/go.sum", "other one/go.mod", "other one/go.sum"} {
				if content, _ := os.ReadFile(filepath.Join(dir, file)); string(content) != files[file] {
					t.Errorf("%s is now %q", file, content)
				}
			}
		})
	}
}

func TestGOWORKAndTheLock(t *testing.T) {
	serveWorkspaceModules(t)
	dir := workspaceWith("require example.com/op v1.1.0\n", tree{"ci.work": usesBoth + "replace example.com/op => example.com/fork v0.1.0\n"}).writeTo(t, t.TempDir())
	t.Chdir(filepath.Join(dir, "app"))
	p := newProject(t)
	for _, step := range []struct{ goWork, objects, revision string }{
		{"off", "v1.0", "v1.0.0"}, {filepath.Join(dir, "ci.work"), "fork", "example.com/fork@v0.1.0"}, {"", "v1.1", "v1.1.0"},
	} {
		t.Setenv("GOWORK", step.goWork)
		if p.run(false, "go:example.com/op").want(t, step.objects, ""); !strings.Contains(p.lockText(), `revision: "`+step.revision) {
			t.Errorf("the lock is\n%s", p.lockText())
		}
	}
	t.Setenv("PATH", "")
	p.run(false, "go:example.com/op").want(t, "v1.1", "keeping the locked v1.1.0: cannot tell the version")
	p.run(true, "go:example.com/op").want(t, "", `"go": executable file not found`)
}

func TestTheWorkspacesNewerGoDecidesIfItIsInstalled(t *testing.T) {
	serveModules(t, map[string]tree{
		"example.com/op@v1.0.0":   {"a.yaml": crd("v1.0")},
		"example.com/op@v1.2.0":   {"a.yaml": crd("v1.2")},
		"example.com/late@v1.0.0": {"go.mod": "module example.com/late\ngo 1.99\nrequire example.com/op v1.2.0\n"},
	})
	t.Setenv("GOTOOLCHAIN", "auto")
	dir := workspaceWith("require example.com/late v1.0.0\n", tree{"go.work": strings.Replace(usesBoth, "1.24", "1.99.0", 1)}).writeTo(t, t.TempDir())
	load(t, Options{BaseDir: dir}, "go:example.com/op").want(t, "v1.0", "taking example.com/op@v1.0.0, but modules that need a newer Go may require a later version")

	root, onPath := t.TempDir(), t.TempDir()
	must(t, os.Mkdir(filepath.Join(root, "bin"), 0o755))
	for program, answer := range map[string]string{
		filepath.Join(onPath, "go1.99.0"): `{"GOROOT": "` + root + `"}`,
		filepath.Join(root, "bin", "go"):  `{"Version": "v1.2.0"}`,
	} {
		must(t, os.WriteFile(program, []byte("#!/bin/sh\necho '"+answer+"'\n"), 0o755))
	}
	t.Setenv("PATH", onPath+string(filepath.ListSeparator)+os.Getenv("PATH"))
	load(t, Options{BaseDir: dir}, "go:example.com/op").want(t, "v1.2", "")
}
