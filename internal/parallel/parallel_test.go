package parallel

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestResultsKeepTheInputsOrder(t *testing.T) {
	got := FlatMap([]int{1, 2, 3}, func(n int) []int { return Map([]int{0, 10}, func(tens int) int { return tens + n }) })
	if want := []int{1, 11, 2, 12, 3, 13}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAWorkersPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if cause := fmt.Sprint(recover()); !strings.HasPrefix(cause, "broken\n") {
			t.Errorf("recovered %s", cause)
		}
	}()
	Each(make([]int, 100), func(int) { panic("broken") })
}
