package testenv

import (
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

// SignalGen runs gen, and signals it once isDue reports true. It lets the process
// run only in short bursts, so as not to miss the moment.
func (m *Module) SignalGen(signal syscall.Signal, isDue func() bool, args ...string) Result {
	m.tb.Helper()
	var stdout, stderr strings.Builder
	command := exec.CommandContext(m.tb.Context(), Gen(m.tb), args...)
	command.Dir, command.Env, command.Stdout, command.Stderr = m.Dir, append(os.Environ(), m.Env...), &stdout, &stderr
	if err := command.Start(); err != nil {
		m.tb.Fatal(err)
	}
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(500 * time.Microsecond) {
		_ = command.Process.Signal(syscall.SIGSTOP)
		if isDue() {
			break
		}
		_ = command.Process.Signal(syscall.SIGCONT)
	}
	_ = command.Process.Signal(signal)
	_ = command.Process.Signal(syscall.SIGCONT)
	_ = command.Wait()
	return Result{Stdout: stdout.String(), Stderr: stderr.String(), ExitCode: command.ProcessState.ExitCode()}
}
