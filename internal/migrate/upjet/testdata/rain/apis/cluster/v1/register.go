package v1

const (
	Group   = "rain.example.com"
	Version = "v1"
)
