package naming

import (
	"strconv"
	"strings"
	"unicode"
)

// upjetAcronyms are the words that crossplane/upjet spells its own way.
const upjetAcronyms = `ACL ADM AI ALB AMI AMQP API APNS ASCII BGP CA CloudFormation CPU CSS DB DHCP DICOM DKIM DNS DNSSEC EBS
	EC2 EFS EIP ELB EOF FHIR FSX GCM GCP GID GraphQL GRPC GUID HAProxy HL7 HMAC HSM HTML HTTP HTTPS IAM ID
	IP IPSet IPv4 IPv6 ISCSI JSON KMS LB ML MySQL NAT NFS NodeJS OpenID PHP QPS RAM RDS RPC RTP SAML SIP SLA
	SLO SMB SMS SMTP SQL SSH SSL TCP TLS TS TTL UDP UI UID URI URL UTF8 UUID VM VoIP VPC VPN XML XMPP XSRF
	XSS`

// UpjetSpeller spells keys the way upjet does.
type UpjetSpeller struct {
	acronyms map[string]string
}

// NewUpjetSpeller returns a speller that knows upjet's acronyms and these.
func NewUpjetSpeller(acronyms ...string) *UpjetSpeller {
	speller := &UpjetSpeller{acronyms: map[string]string{}}
	for _, spelling := range append(strings.Fields(upjetAcronyms), acronyms...) {
		speller.acronyms[strings.ToLower(spelling)] = spelling
	}
	return speller
}

// Field spells a key, or a Terraform name, as an exported identifier.
func (s *UpjetSpeller) Field(key string) string {
	words := terraformWords(key)
	if len(words) == 0 {
		return Exported(Escape(key))
	}
	for i, word := range words {
		if words[i] = s.acronyms[strings.ToLower(word)]; words[i] == "" {
			words[i] = titled(word)
		}
	}
	return Exported(strings.Join(words, ""))
}

// Snake returns the Terraform name that a key most likely came from.
func Snake(key string) string { return strings.ToLower(strings.Join(terraformWords(key), "_")) }

// LowerCamel returns the key that upjet makes of a Terraform name.
func LowerCamel(snake string) string {
	words := strings.Split(snake, "_")
	for i := 1; i < len(words); i++ {
		words[i] = titled(words[i])
	}
	return strings.Join(words, "")
}

// terraformWords is Words, but for a lone capital after a digit: upjet turns k8s into K8S.
func terraformWords(key string) []string {
	var words []string
	for _, word := range Words(key) {
		if last := len(words) - 1; last >= 0 && len(word) == 1 && isDigit(words[last][len(words[last])-1]) &&
			unicode.IsUpper(rune(word[0])) {
			words[last] += word
		} else {
			words = append(words, word)
		}
	}
	return words
}

// titled capitalises a word's first letter, and each that follows a digit.
func titled(word string) string {
	letters := []byte(Capitalize(word))
	for i := 1; i < len(letters); i++ {
		if isDigit(letters[i-1]) && letters[i] >= 'a' && letters[i] <= 'z' {
			letters[i] -= 'a' - 'A'
		}
	}
	return string(letters)
}

// TakeUpjetName names a block by the last of names and a suffix. While that is
// taken it puts the names before in front, and at last it counts from 2.
func (s Scope) TakeUpjetName(names []string, suffix string) string {
	name := names[len(names)-1] + suffix
	for i := len(names) - 2; i >= 0 && s[name]; i-- {
		name = names[i] + name
	}
	for whole, number := name, 2; s[name]; number++ {
		name = whole + "_" + strconv.Itoa(number)
	}
	s.Reserve(name)
	return name
}
