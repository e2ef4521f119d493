// Package generated is what crdloom makes of the CRDs in ../crds, with programs
// that use it. It is a module of its own, as a user's would be.
package generated

//go:generate go -C .. run ./cmd/gen run --config generated/crdloom.yaml
