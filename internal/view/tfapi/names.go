package tfapi

import (
	"fmt"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/naming"
)

// RestName is the attribute that takes the unknown fields of an open object.
const RestName = "additional_properties"

// reservedPrefix goes before the name of a key that spells a reserved one.
const reservedPrefix = "k8s_"

// reservedAtRoot are Terraform's own arguments, and those of every data source.
var reservedAtRoot = strings.Fields(`connection count depends_on for_each lifecycle provider provisioner metadata yaml json`)

var (
	rewrites   = strings.NewReplacer("URL", "Url", "CIDR", "Cidr", "$", "Dollar")
	digitNames = strings.Fields("Zero One Two Three Four Five Six Seven Eight Nine")
)

// Snake spells a key, kind or group as metio/terraform-provider-k8s does. Characters that
// an attribute or a tfsdk tag cannot have become words, such as at for @.
func Snake(key string) string {
	text := rewrites.Replace(strings.TrimPrefix(key, "-"))
	if text == "" {
		return strings.ToLower(naming.Escape(key))
	}
	if isDigit(rune(text[0])) {
		text = digitNames[text[0]-'0'] + text[1:]
	}
	name := make([]byte, 0, len(text)+4)
	for i, r := range text {
		switch {
		case isUpper(r):
			if i > 0 && (isLower(rune(text[i-1])) || isDigit(rune(text[i-1])) || i+1 < len(text) && isLower(rune(text[i+1]))) {
				name = append(name, '_')
			}
			name = append(name, byte(r-'A'+'a'))
		case isLower(r) || isDigit(r):
			name = append(name, byte(r))
		case i > 0 && strings.ContainsRune("_-./: ", r):
			name = append(name, '_')
		default:
			name = appendSymbol(name, r, i+len(string(r)) < len(text))
		}
	}
	return string(name)
}

// exact names a key whose snake case another key shares. Each capital becomes an
// underscore and its letter, and each symbol a word: podIP is pod_i_p_.
func exact(key string) string {
	var name []byte
	for _, r := range key {
		switch {
		case isUpper(r) && len(name) == 0:
			name = append(append(name, "upper_"...), byte(r-'A'+'a'))
		case isUpper(r):
			name = append(name, '_', byte(r-'A'+'a'))
		case isDigit(r) && len(name) == 0:
			name = append(append(name, "digit_"...), byte(r))
		case isLower(r) || isDigit(r):
			name = append(name, byte(r))
		default:
			name = appendSymbol(name, r, true)
		}
	}
	if len(name) == 0 {
		name = []byte(Snake(key))
	}
	return string(name) + naming.ReservedSuffix
}

// appendSymbol adds a character's name as a word: at for @, u00f6 for ö.
func appendSymbol(name []byte, symbol rune, more bool) []byte {
	if len(name) > 0 && name[len(name)-1] != '_' {
		name = append(name, '_')
	}
	if symbol < 0x80 {
		name = append(name, strings.ToLower(naming.Escape(string(symbol)))...)
	} else {
		name = fmt.Appendf(name, "u%04x", symbol)
	}
	if more {
		name = append(name, '_')
	}
	return name
}

// nameAttributes names the attributes of one object after their keys. A name
// that two keys spell goes to neither, so that it never changes its meaning.
func nameAttributes(attributes []*Attribute, reserved []string) {
	claims := make([]naming.Claim, len(attributes))
	for i, attribute := range attributes {
		attribute.Name = Snake(attribute.Key)
		if slices.Contains(reserved, attribute.Name) {
			attribute.Name = reservedPrefix + attribute.Name
		}
		claims[i] = naming.Claim{Name: &attribute.Name, Fallbacks: func() ([]string, string) {
			return []string{exact(attribute.Key)}, attribute.Key
		}}
	}
	make(naming.Scope, len(claims)).NoneKeeps(claims)
}

func pascal(snake string) string { return naming.Kind(strings.ReplaceAll(snake, "_", "-")) }

func isUpper(r rune) bool { return r >= 'A' && r <= 'Z' }
func isLower(r rune) bool { return r >= 'a' && r <= 'z' }
func isDigit(r rune) bool { return r >= '0' && r <= '9' }
