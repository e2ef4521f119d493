//go:build unix

// Command stopwatch runs a program, and prints its wall time in nanoseconds and
// its peak memory in MiB. A child's peak starts at its parent's, so the parent
// must be as small as this.
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

func main() {
	command := exec.Command(os.Args[1], os.Args[2:]...)
	command.Stderr = os.Stderr
	start := time.Now()
	if err := command.Run(); command.ProcessState == nil {
		log.Fatal(err)
	}
	wall := time.Since(start)
	usage, _ := command.ProcessState.SysUsage().(*syscall.Rusage)
	peak := float64(usage.Maxrss) / 1024
	if runtime.GOOS == "darwin" {
		peak /= 1024
	}
	fmt.Println(wall.Nanoseconds(), peak)
	os.Exit(command.ProcessState.ExitCode())
}
