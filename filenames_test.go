package crdloom_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/crdloom/crdloom"
)

func TestAwkwardNamesGenerateOrNameTheirLine(t *testing.T) {
	long := strings.Repeat(strings.Repeat("g", 59)+".", 4) + "com"
	for _, group := range []string{long, "addtoscheme.go", "index.html", "main.go"} {
		crd := strings.NewReplacer("group: a.io", "group: "+group, "name: v1", "name: v1"+strings.Repeat("x", 60)).Replace(fuzzHead) + "              a: {type: string}\n"
		for target := range targetCount {
			result, err := generateTarget(t, []byte(crd), target)
			if err == nil {
				_, err = result.Write(t.Context())
			}
			if fault, isFault := errors.AsType[*crdloom.Error](err); err != nil && (!isFault || fault.Diagnostics[0].Line == 0) {
				t.Errorf("%s: %v names no line", group, err)
			}
		}
	}
}
