package templates

import _ "embed"

// ToolchainGoMod pins the generators that run in a scratch module.
//
//go:embed toolchain/go.mod.txt
var ToolchainGoMod []byte

// ToolchainGoSum goes with ToolchainGoMod.
//
//go:embed toolchain/go.sum.txt
var ToolchainGoSum []byte
