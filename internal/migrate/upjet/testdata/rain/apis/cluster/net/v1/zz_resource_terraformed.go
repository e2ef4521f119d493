package v1

func (mg *Resource) GetTerraformResourceType() string {
	return "rain_net_resource"
}

func (tr *Resource) GetConnectionDetailsMapping() map[string]string {
	return nil
}

func (tr *Resource) GetTerraformSchemaVersion() int {
	return 0
}
