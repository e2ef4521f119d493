package v1

import "github.com/crossplane/upjet/v2/pkg/resource"

func (mg *Machine) GetTerraformResourceType() string {
	return "rain_vm"
}

func (tr *Machine) GetConnectionDetailsMapping() map[string]string {
	return map[string]string{"keys[*]": "keysSecretRef[*]", "login[*].token": "status.atProvider.login[*].token"}
}

func (tr *Machine) GetTerraformSchemaVersion() int {
	return 2
}

func (tr *Machine) LateInitialize(attrs []byte) (bool, error) {
	opts := []resource.GenericLateInitializerOption{resource.WithNameFilter("OAuthScope"), resource.WithConditionalFilter("NodeCount", nil)}
	return resource.NewGenericLateInitializer(opts...).LateInitialize(nil, nil)
}
