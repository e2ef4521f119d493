package v1

const (
	CRDGroup   = "net.rain.example.com"
	CRDVersion = "v1"
)
