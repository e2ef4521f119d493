package v1

const (
	CRDGroup   = "net.rain.m.example.com"
	CRDVersion = "v1"
)
