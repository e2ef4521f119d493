package tfapi

import (
	"fmt"
	"regexp"
	"strings"
)

var (
	providerName = regexp.MustCompile(`^[a-z][a-z0-9]*(-[a-z0-9]+)*$`)
	registryHost = regexp.MustCompile(`^[a-z0-9]([a-z0-9-]*[a-z0-9])?(\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)*(:[0-9]{1,5})?$`)
	namespace    = regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)
)

// CheckProviderName says why Terraform could not load a provider of this name.
func CheckProviderName(name string) error {
	switch {
	case !providerName.MatchString(name):
		return fmt.Errorf("%q is no name for a Terraform provider; start with a letter, and use lower-case letters, digits and single dashes", name)
	case name == "terraform" || strings.HasPrefix(name, "terraform-"):
		return fmt.Errorf("the provider name %q is reserved by Terraform; give only what follows terraform-provider-, such as k8s", name)
	default:
		return nil
	}
}

// Address returns the source address of a provider, in lower case as Terraform
// reads it. If none is given, it is one that no registry serves.
func Address(given, provider string) (string, error) {
	if given == "" {
		return "terraform.local/local/" + provider, nil
	}
	address := strings.ToLower(given)
	switch parts := strings.Split(address, "/"); {
	case len(parts) == 2:
		return "", fmt.Errorf("the address %q has no host, and Terraform and OpenTofu would each assume their own; write HOST/NAMESPACE/%s", given, provider)
	case len(parts) != 3 || !registryHost.MatchString(parts[0]) || !namespace.MatchString(parts[1]):
		return "", fmt.Errorf("%q is no address of a provider; write HOST/NAMESPACE/NAME, such as registry.example.com/acme/%s", given, provider)
	case parts[2] != provider:
		return "", fmt.Errorf("the address %q must end in the provider's name, which is %q; change one of them", given, provider)
	default:
		return address, nil
	}
}
