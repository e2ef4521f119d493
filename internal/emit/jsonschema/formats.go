package jsonschema

import (
	"strings"

	"k8s.io/kube-openapi/pkg/validation/strfmt"

	"github.com/crdloom/crdloom/internal/schema"
)

const (
	date = `\d{4}-((0[1-9]|1[0-2])-(0[1-9]|1\d|2\d)|(0[13-9]|1[0-2])-30|(0[13578]|1[02])-31)`
	// A server takes leading zeros in an IPv4 address and in a CIDR.
	octet = `0*(25[0-5]|2[0-4]\d|1?\d?\d)`
	ipv4  = `(` + octet + `\.){3}` + octet
	group = `0*[0-9A-Fa-f]{1,4}`
	ipv6  = `(` + group + `:){6}(` + group + `:` + group + `|` + ipv4 + `)|(` + group + `(:` + group + `){0,6})?::((` + group + `:){0,6}(` + group + `|` + ipv4 + `))?`
)

// formatPatterns stand in for the keyword format, which validators read otherwise than a server: to them 30s is no
// duration, and a path no uri. Each matches at least what a server accepts. Like a server, they are named without dashes.
var formatPatterns = map[string]string{
	"bsonobjectid": `^[0-9A-Fa-f]{24}$`,
	"byte":         `^([A-Za-z0-9+/]{4})*[A-Za-z0-9+/]{2}(==|[A-Za-z0-9+/][A-Za-z0-9+/=])$`,
	"cidr":         `^(` + ipv4 + `/0*(3[0-2]|[12]?\d)|(` + ipv6 + `)/0*(12[0-8]|1[01]\d|\d?\d))$`,
	"date":         `^` + date + `$`,
	"datetime":     `^` + date + `[Tt]([01]\d|2[0-3]):[0-5]\d:[0-5]\d([^\nTt]\d+)?([Zz]|[-+]\d\d:\d\d)([Tt]|$)`,
	"duration":     `(?i)^[-+]?0$|\d\.?\s*((ns|us|µs|ms|s|m|hr?|d|wk?)([^a-z]|$)|nano|micro|milli|sec|min|hour|day|week)`,
	"email":        `[^@]@[^@]`,
	"hexcolor":     `^#?([0-9A-Fa-f]{3}){1,2}$`,
	"hostname":     strings.ReplaceAll(strfmt.HostnamePattern, `9-\p`, `9\-\p`),
	"ipv4":         `^([0-9A-Fa-f:]*:)?` + ipv4 + `$`,
	"ipv6":         `^(` + ipv6 + `)$`,
	"k8slongname":  `^` + dnsSubdomain + `$`,
	"k8sshortname": `^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$`,
	"mac":          `^([0-9A-Fa-f]{2}[-:.]?){5,19}[0-9A-Fa-f]{2}$`,
	"uri":          `^(\*$|/|[A-Za-z][-A-Za-z0-9+.]*:)`,
	"uuid":         strfmt.UUIDPattern,
	"uuid3":        strfmt.UUID3Pattern,
	"uuid4":        strfmt.UUID4Pattern,
	"uuid5":        strfmt.UUID5Pattern,
}

// addPatterns adds a node's pattern and its format.
func (k *keywords) addPatterns(n *schema.Node) {
	if k.Pattern = portable(n.Pattern); k.Pattern != n.Pattern && k.Pattern != "" {
		k.PatternMessage = `String does not match the pattern of "` + n.Pattern + `".`
	}
	if n.Type == schema.String || n.Type == schema.IntOrString || n.Type == schema.Any {
		k.addFormat(n.Format)
	}
}

func (k *keywords) addFormat(format string) {
	if pattern, isChecked := formatPatterns[strings.ReplaceAll(format, "-", "")]; isChecked {
		k.addPattern(pattern, "of the format "+format)
	}
}
