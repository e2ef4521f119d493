// Package parallel spreads independent work over all cores, and returns the
// results in the order of the input.
package parallel

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
)

// Each calls work for every item. Calls may nest.
func Each[In any](items []In, work func(In)) {
	indices(len(items), func(i int) { work(items[i]) })
}

// Map returns work's result for every item.
func Map[In, Out any](items []In, work func(In) Out) []Out {
	results := make([]Out, len(items))
	indices(len(items), func(i int) { results[i] = work(items[i]) })
	return results
}

// FlatMap joins work's results for every item.
func FlatMap[In, Out any](items []In, work func(In) []Out) []Out {
	return slices.Concat(Map(items, work)...)
}

func indices(count int, work func(int)) {
	var next atomic.Int64
	var failure atomic.Pointer[error]
	drain := func() {
		defer func() {
			if cause := recover(); cause != nil {
				next.Store(int64(count))
				failure.CompareAndSwap(nil, new(fmt.Errorf("%v\n\n%s", cause, debug.Stack())))
			}
		}()
		for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
			work(i)
		}
	}
	var workers sync.WaitGroup
	for range min(count, runtime.GOMAXPROCS(0)) - 1 {
		workers.Go(drain)
	}
	drain()
	workers.Wait()
	// Only the caller's goroutine can recover, so a worker's panic moves there.
	if cause := failure.Load(); cause != nil {
		panic(*cause)
	}
}
