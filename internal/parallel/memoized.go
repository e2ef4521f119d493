package parallel

import "sync"

// Memoized returns a function that does some work once for each text, whichever goroutines call it.
func Memoized[Result any](work func(string) Result) func(string) Result {
	var results sync.Map
	return func(text string) Result {
		result, found := results.Load(text)
		if !found {
			result, _ = results.LoadOrStore(text, sync.OnceValue(func() Result { return work(text) }))
		}
		return result.(func() Result)()
	}
}
