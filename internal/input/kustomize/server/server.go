// Package server is the kustomize engine. Requests of package kustomize go in, and built objects
// come out. Only gen links it. For other programs, build.go is compiled on first need.
package server

import (
	"github.com/crdloom/crdloom/internal/input/engine"
	"github.com/crdloom/crdloom/internal/input/kustomize"
)

// These are the names under which build.go finds the protocol when it is compiled beside it.
type (
	// Request is kustomize.Request.
	Request = kustomize.Request
	// Build is kustomize.Build.
	Build = kustomize.Build
	// Response is kustomize.Response.
	Response = kustomize.Response
)

// Serve makes this process the engine.
func Serve() { engine.Serve(newServer().answer) }
