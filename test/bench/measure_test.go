//go:build unix

// Package bench measures whole runs of gen, each beside its baseline. Run it
// with make bench, on a machine that is otherwise idle.
package bench

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/crdloom/crdloom/test/testenv"
)

const repeats = 5

type cost struct {
	wall time.Duration
	// mebibytes is the peak resident memory.
	mebibytes float64
}

func (c cost) String() string { return fmt.Sprintf("%.2f s, %.0f MiB", c.wall.Seconds(), c.mebibytes) }

func (c cost) per(baseline cost) float64 { return c.wall.Seconds() / baseline.wall.Seconds() }

// job is a program to measure in a module.
type job struct {
	module *testenv.Module
	args   []string
	env    []string
	// prepare runs before each repeat, and is not measured.
	prepare func()
}

// measure returns the repeat with the median wall time.
func (j job) measure(b *testing.B) cost {
	b.Helper()
	costs := make([]cost, repeats)
	for i := range costs {
		costs[i] = j.once(b)
	}
	return median(costs)
}

// inTurns measures two jobs whose ratio is close to its target. They take turns,
// so that a slow spell of the machine falls on both.
func inTurns(b *testing.B, first, second job) (cost, cost) {
	b.Helper()
	var firsts, seconds []cost
	for range 2*repeats + 1 {
		firsts, seconds = append(firsts, first.once(b)), append(seconds, second.once(b))
	}
	return median(firsts), median(seconds)
}

func median(costs []cost) cost {
	slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.wall, b.wall) })
	return costs[len(costs)/2]
}

func (j job) once(b *testing.B) cost {
	b.Helper()
	if j.prepare != nil {
		j.prepare()
	}
	// Writing back an earlier run's files would take a core from this one.
	syscall.Sync()
	result := testenv.Run(b, j.module.Dir, slices.Concat(j.module.Env, j.env), tool(j.module, "github.com/crdloom/crdloom/test/bench/stopwatch"), j.args...)
	var measured cost
	if _, err := fmt.Sscan(result.Stdout, &measured.wall, &measured.mebibytes); err != nil || result.ExitCode != 0 {
		b.Fatalf("%v: exit %d, %v\n%.2000s", j.args, result.ExitCode, err, result.Stderr)
	}
	return measured
}

func gen(b *testing.B, module *testenv.Module, args ...string) job {
	return job{module: module, args: append([]string{testenv.Gen(b)}, args...)}
}

// fresh is a run of gen that has no cache and an empty folder to write to.
func fresh(b *testing.B, module *testenv.Module, command, input string, flags ...string) job {
	run := gen(b, module, append([]string{command, input, "-o", "out", "--no-cache"}, flags...)...)
	run.prepare = func() { must(b, os.RemoveAll(module.Path("out"))) }
	return run
}

// tool builds a program, once for each module.
func tool(module *testenv.Module, importPath string) string {
	program := module.Path(path.Base(importPath))
	if _, err := os.Stat(program); err != nil {
		module.Go("build", "-o", program, importPath)
	}
	return program
}

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func atMost(what string, got, baseline any, ratio, target float64) {
	row(what, got, baseline, fmt.Sprintf("%.2f times, target at most %g", ratio, target), ratio <= target)
}

func atLeast(what string, got, baseline any, ratio, target float64) {
	row(what, got, baseline, fmt.Sprintf("%.2f times faster, target at least %g", ratio, target), ratio >= target)
}

func row(what string, got, baseline any, verdict string, met bool) {
	fmt.Printf("| %-96s | %-20v | %-20v | %-42s | %s\n", what, got, baseline, verdict, map[bool]string{true: "met", false: "MISSED"}[met])
}
