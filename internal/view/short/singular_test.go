package short

import (
	"strings"
	"testing"
)

func TestSingular(t *testing.T) {
	for pair := range strings.FieldsSeq(`Policies:Policy Addresses:Address Matches:Match Caches:Cache Prefixes:Prefix Responses:Response
		Statuses:Status Status:Status CIDRs:CIDR GPUs:GPU DNS:DNS Ingress:Ingress Children:Child Data:Data s:s ies:y`) {
		if word, want, _ := strings.Cut(pair, ":"); singular(word) != want {
			t.Errorf("%s gives %s", word, singular(word))
		}
	}
}
