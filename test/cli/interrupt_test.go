//go:build linux

package cli

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/crdloom/crdloom/test/testenv"
)

// bump is a module whose api folder was made of old.yaml, and is due to be made
// of new.yaml, which adds, changes and removes hundreds of files.
type bump struct {
	*testenv.Module
	before, after map[string]string
}

func newBump(t *testing.T) bump {
	b := bump{Module: testenv.NewModuleFrom(t, testenv.Repo("test"))}
	var older, newer []string
	for i := range 150 {
		older = append(older, crd(fmt.Sprintf("g%d.example.com", 100+i), "Widget", "size"))
		newer = append(newer, crd(fmt.Sprintf("g%d.example.com", 105+i), "Widget", "size", "colour"))
	}
	b.Write("old.yaml", strings.Join(older, "---\n"))
	b.Write("new.yaml", strings.Join(newer, "---\n"))
	// The names file keeps what both have, so it must have seen both.
	b.Gen(typesOf("old.yaml")...)
	b.Gen(typesOf("new.yaml")...)
	b.after = snapshot(t, b.Path("api"))
	b.Gen(typesOf("old.yaml")...)
	b.before = snapshot(t, b.Path("api"))
	return b
}

func typesOf(input string) []string { return []string{"types", input, "-o", "api", "--no-cache"} }

func snapshot(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if files[name] = ""; err == nil && !entry.IsDir() {
			files[name] = testenv.ReadFile(t, filepath.Join(dir, name))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// signalWhen starts the bump, and signals it once a path has come or gone.
func (b bump) signalWhen(path string, exists bool, signal syscall.Signal) (exitCode int, stderr string) {
	isDue := func() bool {
		_, err := os.Stat(b.Path(path))
		return (err == nil) == exists
	}
	result := b.SignalGen(signal, isDue, typesOf("new.yaml")...)
	return result.ExitCode, result.Stderr
}

// moments are when a run is staging its files, and when it is renaming them.
var moments = map[string]bool{"api/.crdloom-staging": true, "api/g100.example.com": false}

func TestStoppedRuns(t *testing.T) {
	b := newBump(t)
	// On a busy machine a run can finish before a signal reaches it.
	stop := func(path string, signal syscall.Signal) (exitCode int, stderr string) {
		for range 5 {
			if exitCode, stderr = b.signalWhen(path, moments[path], signal); exitCode != 0 {
				break
			}
			b.Gen(typesOf("old.yaml")...)
		}
		return exitCode, stderr
	}
	want := func(t *testing.T, files map[string]string, when string) {
		if !maps.Equal(snapshot(t, b.Path("api")), files) {
			t.Fatalf("the output is not whole %s", when)
		}
	}
	t.Run("Ctrl-C", func(t *testing.T) {
		for path := range moments {
			if exitCode, stderr := stop(path, syscall.SIGINT); exitCode != 130 || stderr != "interrupted; the output is as it was\n" {
				t.Fatalf("at %s: exit %d, %s", path, exitCode, stderr)
			}
			want(t, b.before, "after Ctrl-C at "+path)
		}
	})
	t.Run("hangup", func(t *testing.T) {
		if signal.Ignored(syscall.SIGHUP) {
			t.Skip("these tests run under nohup, which gen inherits")
		}
		for path := range moments {
			if exitCode, stderr := stop(path, syscall.SIGHUP); exitCode != 130 {
				t.Fatalf("at %s: exit %d, %s", path, exitCode, stderr)
			}
			want(t, b.before, "after SIGHUP at "+path)
		}
	})
	t.Run("kill", func(t *testing.T) {
		for path := range moments {
			if exitCode, stderr := stop(path, syscall.SIGKILL); exitCode != -1 {
				t.Fatalf("at %s: exit %d, %s", path, exitCode, stderr)
			}
			for name, content := range snapshot(t, b.Path("api")) {
				if !strings.HasPrefix(name, ".crdloom-") && content != b.before[name] && content != b.after[name] {
					t.Errorf("%s is half-written", name)
				}
			}
			b.Gen(typesOf("new.yaml")...)
			want(t, b.after, "after the run that follows a kill at "+path)
			b.Gen(typesOf("old.yaml")...)
		}
	})
	// The disk has room for the old output and a little more.
	const spare = 100
	pages := spare
	for _, content := range b.before {
		pages += (len(content) + os.Getpagesize() - 1) / os.Getpagesize()
	}
	for name, limits := range map[string]string{"no bytes left": fmt.Sprint("nr_blocks=", pages), "no inodes left": fmt.Sprint("nr_inodes=", len(b.before)+spare)} {
		t.Run(name, func(t *testing.T) {
			disk := t.TempDir()
			if err := exec.Command("unshare", "-Urm", "mount", "-t", "tmpfs", "none", disk).Run(); err != nil {
				t.Skipf("this test mounts a small file system in a user namespace: %v", err)
			}
			const script = `mount -t tmpfs -o "$1" none "$2" && cp -R api go.mod "$2" || exit 9
				"$3" types new.yaml -o "$2/api" --no-cache; echo "exit $?"; diff -r api "$2/api"`
			result := testenv.MustRun(t, b.Dir, nil, "unshare", "-Urm", "sh", "-c", script, "sh", limits, disk, testenv.Gen(t))
			if result.Stdout != "exit 2\n" || !strings.Contains(result.Stderr, ".go: no space left on device") {
				t.Errorf("%+v", result)
			}
		})
	}
}

// startReading starts gen types in an empty folder, and returns once it is reading its input.
func startReading(t *testing.T, launcher ...string) (*exec.Cmd, io.WriteCloser) {
	t.Helper()
	args := slices.Concat(launcher, []string{testenv.Gen(t), "types", "-", "-o", "new/api", "--module", "example.com/api", "--no-cache"})
	command := exec.CommandContext(t.Context(), args[0], args[1:]...)
	command.Dir = t.TempDir()
	stdin, err := command.StdinPipe()
	if err == nil {
		err = command.Start()
	}
	if err == nil {
		// This is more than a pipe holds, so gen is reading when it returns.
		_, err = stdin.Write(bytes.Repeat([]byte("#\n"), 1<<20))
	}
	if err != nil {
		t.Fatal(err)
	}
	return command, stdin
}

func TestCtrlCWhileWaitingForInput(t *testing.T) {
	command, _ := startReading(t)
	_ = command.Process.Signal(syscall.SIGINT)
	if err := command.Wait(); command.ProcessState.ExitCode() != 130 {
		t.Error(err)
	}
	if left, _ := os.ReadDir(command.Dir); len(left) > 0 {
		t.Errorf("the run left %v", left)
	}
}

func TestNohupKeepsARunGoing(t *testing.T) {
	command, stdin := startReading(t, "nohup")
	_ = command.Process.Signal(syscall.SIGHUP)
	_, _ = io.WriteString(stdin, crd("example.com", "Widget", "size"))
	_ = stdin.Close()
	if err := command.Wait(); err != nil || len(testenv.ReadTree(t, command.Dir)) == 0 {
		t.Errorf("the run wrote nothing: %v", err)
	}
}

func TestProgressShowsOnATerminal(t *testing.T) {
	script, err := exec.LookPath("script")
	if err != nil {
		t.Skipf("this test gets its terminal from util-linux: %v", err)
	}
	m := testenv.NewModuleFrom(t, testenv.Repo("test"))
	m.Write("widget.yaml", crd("example.com", "Widget", "size"))
	// A quick run shows no bar, so the input comes late.
	line := fmt.Sprintf("(sleep 2; cat widget.yaml) | %q types - -o api --no-cache", testenv.Gen(t))
	shown := testenv.MustRun(t, m.Dir, []string{"TERM=xterm", "SHELL=/bin/sh"}, script, "-qec", line, os.DevNull).Stdout
	if !strings.Contains(shown, "\rreading    [=") || !strings.Contains(shown, " \rapi/crdloom-names.yaml: note: ") {
		t.Errorf("the terminal showed %q", shown)
	}
}
