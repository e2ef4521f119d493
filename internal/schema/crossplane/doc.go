// Package crossplane is what the model knows of Crossplane. From a kind's schema
// it reads the parts that Crossplane's conventions put there: references, secret
// references and the common fields of spec and status. From the config and a
// Terraform schema it adds the facts that no CRD states. It writes no Go.
package crossplane
