package engine

// This file is also compiled into each engine that is built, so it
// imports only the standard library.

import (
	"encoding/gob"
	"fmt"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

// limits are what an engine's process may use for a request, before which they are sent.
type limits struct {
	Time   time.Duration
	Memory int64
}

// The exit codes of a process that has passed a limit.
const (
	exitTooSlow  = 11
	exitTooLarge = 12
)

// Serve is an engine's side of a Session. It ends the process when the requests end.
func Serve[Setup, Request, Response any](answer func(Setup, Request) Response) {
	requests, responses := gob.NewDecoder(os.Stdin), gob.NewEncoder(os.Stdout)
	// What a library prints must not get between the responses.
	os.Stdout = os.Stderr
	var setup Setup
	if requests.Decode(&setup) != nil {
		fmt.Fprintln(os.Stderr, "this process serves crdloom, and was not started by it")
		os.Exit(1)
	}
	go watchMemory()
	for {
		var allowed limits
		var request Request
		if requests.Decode(&allowed) != nil || requests.Decode(&request) != nil {
			os.Exit(0)
		}
		limitMemory(allowed.Memory)
		timer := time.AfterFunc(allowed.Time, func() { os.Exit(exitTooSlow) })
		response := answer(setup, request)
		if !timer.Stop() {
			os.Exit(exitTooSlow)
		}
		if responses.Encode(response) != nil {
			os.Exit(0)
		}
	}
}

var memoryLimit atomic.Int64

// limitMemory sees to it that garbage does not count against the limit.
func limitMemory(limit int64) {
	if limit < memoryLimit.Load() {
		debug.FreeOSMemory()
	}
	if memoryLimit.Swap(limit) != limit {
		debug.SetMemoryLimit(limit * 3 / 4)
	}
}

func watchMemory() {
	usage := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	for range time.Tick(5 * time.Millisecond) {
		limit := memoryLimit.Load()
		metrics.Read(usage)
		if limit > 0 && usage[0].Value.Uint64()-usage[1].Value.Uint64() > uint64(limit) {
			os.Exit(exitTooLarge)
		}
	}
}
