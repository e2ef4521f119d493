package crdloom_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"
	"testing"

	"github.com/crdloom/crdloom"
)

// TestMain keeps the examples out of the user's cache.
func TestMain(m *testing.M) {
	cache, err := os.MkdirTemp("", "crdloom")
	if err = errors.Join(err, os.Setenv("CRDLOOM_CACHE", cache)); err != nil {
		log.Fatal(err)
	}
	m.Run()
	_ = os.RemoveAll(cache)
}

func TestAPanicBecomesAnError(t *testing.T) {
	options := crdloom.Options{Inputs: []string{"crds"}, Progress: func(string, int, int) { panic("out of cheese") }}
	_, err := crdloom.Types(t.Context(), options, crdloom.TypesOptions{Dir: "api"})
	if message := fmt.Sprint(err); !strings.HasPrefix(message, "crdloom has a bug") || !strings.Contains(message, "out of cheese") {
		t.Error(message)
	}
}

func TestCancellingReturnsTheContextsError(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	options := crdloom.Options{Inputs: []string{"crds"}, Progress: func(string, int, int) { cancel() }}
	if result, err := crdloom.Types(ctx, options, crdloom.TypesOptions{Dir: "api"}); result != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, %v", result, err)
	}
}

func TestMissingOptionsAreErrors(t *testing.T) {
	_, noDir := crdloom.Types(t.Context(), crdloom.Options{Inputs: []string{"crds"}}, crdloom.TypesOptions{Module: "example.com/api"})
	_, noInput := crdloom.Docs(t.Context(), crdloom.Options{}, crdloom.DocsOptions{Dir: "site"})
	_, noOld := crdloom.Diff(t.Context(), crdloom.Options{Inputs: []string{"crds"}}, crdloom.DiffOptions{})
	for want, err := range map[string]error{"there is no output folder": noDir, "there is no input": noInput, "there is no old input": noOld} {
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
