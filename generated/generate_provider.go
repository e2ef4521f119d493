package generated

//go:generate go -C .. run ./cmd/gen terraform crds -o generated/provider --module github.com/crdloom/crdloom/generated/provider --provider k8s
