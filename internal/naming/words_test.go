package naming

import "testing"

func TestField(t *testing.T) {
	speller := NewSpeller("OIDC")
	for key, want := range map[string]string{
		"privateKey": "PrivateKey", "id": "ID", "tlsUrl": "TLSURL", "podCidrs": "PodCIDRs", "podIPs": "PodIPs", "ipv4Address": "IPv4Address",
		"http2": "HTTP2", "HTTPServer": "HTTPServer", "oidcIssuer": "OIDCIssuer", "policies": "Policies", "identity": "Identity",
		"min-size": "MinSize", "ROUND_ROBIN": "RoundRobin", "RSA": "RSA", "TLS_1_2": "TLS1_2", "$ref": "Ref", "3scale": "X3scale",
		"größe": "Größe", "名前": "X名前", "-": "Dash", "": "Empty", "<=": "LessEqual", "_": "Underscore", "__": "X__", "→": "U2192",
	} {
		if got := speller.Field(key); got != want {
			t.Errorf("%q is spelled %s, want %s", key, got, want)
		}
	}
}

func TestFoldersAndPackages(t *testing.T) {
	for name, want := range map[string][2]string{
		"v1": {"v1", "v1"}, "stable-1": {"stable-1", "stable1"}, "type": {"type", "type_"}, "main": {"main", "main_"},
		"internal": {"internal_", "internal"}, "aux.example.com": {"aux_.example.com", "auxexamplecom"}, "3d": {"3d", "api3d"},
	} {
		if got := [2]string{Folder(name), Package(name)}; got != want {
			t.Errorf("%s has the folder and package %v, want %v", name, got, want)
		}
	}
}
