package v1

const (
	CRDGroup   = "compute.rain.example.com"
	CRDVersion = "v1"
)
