package v1

func (mg *Link) GetTerraformResourceType() string {
	return "rain_link"
}

func (tr *Link) GetConnectionDetailsMapping() map[string]string {
	return nil
}

func (tr *Link) GetTerraformSchemaVersion() int {
	return 0
}
