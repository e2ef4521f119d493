package config

// DefaultProvider is the name of a Terraform provider that is given none.
const DefaultProvider = "k8s"

// Terraform are the options of gen terraform. The zero value of each stands for its default, so only Set turns Strict off.
type Terraform struct {
	// Dir is the output folder.
	Dir string

	Module   string `flag:"module,PATH" yaml:"module" doc:"The import path of the output folder, where no go.mod gives it."`
	Provider string `flag:"provider,NAME" yaml:"provider" doc:"The provider's name, which starts the name of every data source. The default is k8s."`
	Address  string `flag:"address,ADDRESS" yaml:"address" doc:"The provider's source address, as HOST/NAMESPACE/NAME. The default is terraform.local/local/NAME."`
	Strict   bool   `flag:"strict" yaml:"strict" default:"true" doc:"Make data sources refuse a key that the schema lacks, at any depth. The default is true; false gives typed attributes that editors complete."`

	given given
}

// Set gives an option as its flag would: Set("strict", "false").
func (t *Terraform) Set(flag, value string) error {
	return setFlag("terraform", Settings(t), flag, value)
}

func (t *Terraform) givenOptions() *given { return &t.given }
