package main

import (
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
)

func TestTheVersionNamesTheCommit(t *testing.T) {
	checkout := []debug.BuildSetting{{Key: "vcs.revision", Value: "0123abc"}, {Key: "vcs.modified", Value: "true"}}
	for want, info := range map[string]debug.BuildInfo{
		"crdloom (devel) GO": {},
		"crdloom v1.2.0 GO":  {Main: debug.Module{Version: "v1.2.0"}},
		"crdloom v1.2.0+dirty GO commit 0123abc with changes":               {Main: debug.Module{Version: "v1.2.0+dirty"}, Settings: checkout},
		"crdloom v0.0.0-20260101000000-0123456789ab GO commit 0123456789ab": {Main: debug.Module{Version: "v0.0.0-20260101000000-0123456789ab"}},
	} {
		if got := strings.Replace(describeBuild(&info), runtime.Version()+" "+runtime.GOOS+"/"+runtime.GOARCH, "GO", 1); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
