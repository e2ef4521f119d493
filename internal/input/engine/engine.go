// Package engine runs Helm and kustomize in processes of their own, since
// neither can be stopped or held to a limit from inside. Requests go in, and
// responses come out, from the cache where it has them.
package engine

import (
	"bytes"
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/crdloom/crdloom/internal/cache"
)

// The limits that docs/inputs.md states. They grow with each MiB that an engine is given.
const (
	baseTime     = 5 * time.Second
	timePerMiB   = 5 * time.Second
	baseMemory   = 384 << 20
	memoryPerMiB = 128 << 20
	// All Calls of a session together may take this many times as long as one.
	totalTimeFactor = 12
)

// resultsLimit is the size of the cache of responses.
const resultsLimit = 256 << 20

func results[Record any](r *Runner) cache.Store[Record] {
	return cache.Store[Record]{Dir: filepath.Join(r.CacheDir, "rendered"), Limit: resultsLimit}
}

// Session is one process, which starts on the first request that the cache
// cannot answer. Its owner must Close it.
type Session[Setup, Request, Response any] struct {
	Runner *Runner
	// Program calls Serve with the same types.
	Program Program
	// Setup holds for all requests. Size is that of all the text that they involve.
	Setup Setup
	Size  int

	setupDigest cache.Digest
	spent       time.Duration
	process     *exec.Cmd
	stderr      bytes.Buffer
	requests    *gob.Encoder
	responses   *gob.Decoder
}

// Call answers a request. After an error the session is of no more use.
func (s *Session[Setup, Request, Response]) Call(ctx context.Context, request Request) (Response, error) {
	store := results[*Response](s.Runner)
	key, isKept := s.key(request)
	if isKept {
		if earlier := store.Load(key); earlier != nil {
			return *earlier, nil
		}
	}
	response, err := s.exchange(ctx, request, totalTimeFactor)
	if err == nil && isKept {
		store.Save(key, &response)
	}
	return response, err
}

// exchange sends one request. With the time that is spent already, it may take timeFactor times the limit.
func (s *Session[Setup, Request, Response]) exchange(ctx context.Context, request Request, timeFactor time.Duration) (response Response, err error) {
	if s.process == nil {
		if err := s.start(ctx); err != nil {
			return response, err
		}
	}
	allowed, started := s.limits(), time.Now()
	allowed.Time = min(allowed.Time, timeFactor*allowed.Time-s.spent)
	if s.requests.Encode(allowed) != nil || s.requests.Encode(request) != nil || s.responses.Decode(&response) != nil {
		return response, s.explainEnd(ctx, timeFactor > 1 && allowed.Time < s.limits().Time)
	}
	s.spent += time.Since(started)
	return response, nil
}

// key goes through JSON, which sorts the keys of maps.
func (s *Session[Setup, Request, Response]) key(request Request) (key cache.Digest, ok bool) {
	build, isKnown := cache.Build()
	if !isKnown || !s.Runner.KeepsResults || s.Runner.CacheDir == "" {
		return key, false
	}
	if s.setupDigest == (cache.Digest{}) {
		encoded, err := json.Marshal(s.Setup)
		if err != nil {
			return key, false
		}
		s.setupDigest = cache.Sum(encoded)
	}
	encoded, err := json.Marshal([]any{build, s.setupDigest, request})
	return cache.Sum(encoded), err == nil
}

func (s *Session[Setup, Request, Response]) limits() limits {
	mebibytes := int64(s.Size+1<<19) >> 20
	return limits{Time: baseTime + time.Duration(mebibytes)*timePerMiB, Memory: baseMemory + mebibytes*memoryPerMiB}
}

func (s *Session[Setup, Request, Response]) start(ctx context.Context) error {
	command, err := s.Runner.command(ctx, s.Program)
	if err != nil {
		return err
	}
	s.stderr.Reset()
	// With no PATH, an engine can start no other program.
	command.Env, command.Stderr = append(command.Environ(), "PATH="), &s.stderr
	input, inErr := command.StdinPipe()
	output, outErr := command.StdoutPipe()
	if err := errors.Join(inErr, outErr, command.Start()); err != nil {
		return err
	}
	s.process, s.requests, s.responses = command, gob.NewEncoder(input), gob.NewDecoder(output)
	if s.requests.Encode(s.Setup) != nil {
		return s.explainEnd(ctx, false)
	}
	return nil
}

func (s *Session[Setup, Request, Response]) explainEnd(ctx context.Context, hadLessTime bool) error {
	err := s.process.Wait()
	said := s.stderr.String()
	switch code := s.process.ProcessState.ExitCode(); {
	case ctx.Err() != nil:
		return ctx.Err()
	case code == exitTooSlow && !hadLessTime:
		return fmt.Errorf("it takes longer than the limit, which is %v for its size", s.limits().Time)
	case code == exitTooSlow:
		return fmt.Errorf("with those before it, it takes longer than the limit, which is %v for their size", totalTimeFactor*s.limits().Time)
	case code == exitTooLarge || strings.Contains(said, "out of memory") || strings.Contains(said, "stack overflow"):
		return fmt.Errorf("it needs more memory than the limit, which is %d MiB for its size", s.limits().Memory>>20)
	}
	if start := strings.Index(said, "panic: "); start >= 0 {
		said = said[start:]
	}
	firstLine, _, _ := strings.Cut(said, "\n")
	return fmt.Errorf("the engine stopped (%w): %s", err, firstLine)
}

// Stderr returns what the process has printed. Call it only after Call has failed.
func (s *Session[Setup, Request, Response]) Stderr() string { return s.stderr.String() }

// Close ends the process.
func (s *Session[Setup, Request, Response]) Close() {
	if s.process != nil && s.process.ProcessState == nil {
		// It has nothing left to do, so how it ends says nothing.
		_ = s.process.Process.Kill()
		_ = s.process.Wait()
	}
}
