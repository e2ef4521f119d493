// This program prints the object that gen convert spelled, and a key without a field after its hook has converted it.
package main

import (
	"encoding/json"
	"os"

	v1 "example.com/user/api/example.com/v1"
	"example.com/user/api/example.com/v1beta1"
)

func main() {
	v1beta1.Widget_Hooks.SpecSecretRefPort.ToHub = func(bool) (int64, error) { return 443, nil }
	var older v1beta1.Widget
	var newer v1.Widget
	check(json.Unmarshal([]byte(`{"spec":{"secretRef":{"port":true}}}`), &older))
	check(older.ConvertTo(&newer))
	check(json.NewEncoder(os.Stdout).Encode([]*v1.Widget{NewWidgetGrown(), &newer}))
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
