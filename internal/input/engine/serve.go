package engine

// This file is also compiled into each engine that is built, so it
// imports only the standard library.

import (
	"encoding/gob"
	"fmt"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// limits are what an engine's process may use.
type limits struct {
	// Time is for one request. All together may take totalTimeFactor times as long.
	Time   time.Duration
	Memory int64
}

const totalTimeFactor = 12

// The exit codes of a process that has passed a limit.
const (
	exitTooSlow      = 11
	exitTooLarge     = 12
	exitTooSlowInAll = 13
)

// Serve is an engine's side of a Session. It ends the process when the requests end.
func Serve[Setup, Request, Response any](answer func(Setup, Request) Response) {
	requests, responses := gob.NewDecoder(os.Stdin), gob.NewEncoder(os.Stdout)
	// What a library prints must not get between the responses.
	os.Stdout = os.Stderr
	var allowed limits
	var setup Setup
	if requests.Decode(&allowed) != nil || requests.Decode(&setup) != nil {
		fmt.Fprintln(os.Stderr, "this process serves crdloom, and was not started by it")
		os.Exit(1)
	}
	go watchMemory(allowed.Memory)
	time.AfterFunc(totalTimeFactor*allowed.Time, func() { os.Exit(exitTooSlowInAll) })
	for {
		var request Request
		if requests.Decode(&request) != nil {
			os.Exit(0)
		}
		timer := time.AfterFunc(allowed.Time, func() { os.Exit(exitTooSlow) })
		response := answer(setup, request)
		timer.Stop()
		if responses.Encode(response) != nil {
			os.Exit(0)
		}
	}
}

func watchMemory(limit int64) {
	// Garbage must not count against the limit.
	debug.SetMemoryLimit(limit * 3 / 4)
	usage := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	for range time.Tick(5 * time.Millisecond) {
		metrics.Read(usage)
		if usage[0].Value.Uint64()-usage[1].Value.Uint64() > uint64(limit) {
			os.Exit(exitTooLarge)
		}
	}
}
