package testenv

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
)

// Result is how a program ended.
type Result struct {
	Stdout, Stderr string
	ExitCode       int
}

// Run runs a program in a folder, with env added to the environment.
func Run(tb testing.TB, dir string, env []string, program string, args ...string) Result {
	tb.Helper()
	var stdout, stderr bytes.Buffer
	command := exec.CommandContext(tb.Context(), program, args...)
	command.Dir, command.Stdout, command.Stderr = dir, &stdout, &stderr
	command.Env = append(command.Environ(), env...)
	var exit *exec.ExitError
	if err := command.Run(); err != nil && !errors.As(err, &exit) {
		tb.Fatalf("starting %s: %v", program, err)
	}
	return Result{Stdout: stdout.String(), Stderr: stderr.String(), ExitCode: command.ProcessState.ExitCode()}
}

// MustRun is Run for a program that must succeed.
func MustRun(tb testing.TB, dir string, env []string, program string, args ...string) Result {
	tb.Helper()
	result := Run(tb, dir, env, program, args...)
	if result.ExitCode != 0 {
		tb.Fatalf("%s %s: exit %d\n%s%s", program, strings.Join(args, " "), result.ExitCode, clip(result.Stdout), clip(result.Stderr))
	}
	return result
}

func clip(output string) string {
	const limit = 12 << 10
	if len(output) > limit {
		return output[:limit] + "\n[cut]\n"
	}
	return output
}

var buildGen sync.Once

// Gen returns the path of the gen command, built from the checkout into bin/.
func Gen(tb testing.TB) string {
	tb.Helper()
	gen := Repo("bin", "gen")
	buildGen.Do(func() { MustRun(tb, Repo(), nil, "go", "build", "-ldflags=-w", "-o", gen, "./cmd/gen") })
	// go test reruns a cached test only if a file that it looked at has changed.
	if _, err := os.Stat(gen); err != nil {
		tb.Fatal(err)
	}
	return gen
}
