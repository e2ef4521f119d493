// Command driver uses generated packages as the author of another provider would.
// It reads a JSON array of manifests, and writes each again after it has been
// through its ManifestData struct, State.Set and Config.Get.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
)

type kind struct {
	newSource func() datasource.DataSource
	newData   func() any
}

func main() {
	ctx := context.Background()
	schemas := map[string]*datasource.SchemaResponse{}
	for name, kind := range kinds {
		schemas[name] = new(datasource.SchemaResponse)
		kind.newSource().Schema(ctx, datasource.SchemaRequest{}, schemas[name])
		checkDiagnostics(name, schemas[name].Schema.ValidateImplementation(ctx))
	}

	input, err := os.ReadFile(os.Args[1])
	check("input", err)
	var manifests []json.RawMessage
	check("input", json.Unmarshal(input, &manifests))
	results := []any{}
	for _, manifest := range manifests {
		var header map[string]any
		check("input", json.Unmarshal(manifest, &header))
		name := header["apiVersion"].(string) + "/" + header["kind"].(string)
		written, read := kinds[name].newData(), kinds[name].newData()
		check(string(manifest), json.Unmarshal(manifest, written))
		state := tfsdk.State{Schema: schemas[name].Schema}
		checkDiagnostics(name, state.Set(ctx, written))
		checkDiagnostics(name, tfsdk.Config{Schema: state.Schema, Raw: state.Raw}.Get(ctx, read))
		results = append(results, read)
	}
	check("output", json.NewEncoder(os.Stdout).Encode(results))
}

func check(what string, err error) {
	if err != nil {
		log.Fatalf("%s: %v", what, err)
	}
}

func checkDiagnostics(what string, diagnostics diag.Diagnostics) {
	if len(diagnostics) > 0 {
		log.Fatalf("%s: %v", what, diagnostics)
	}
}
