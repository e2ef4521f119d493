package short

import "testing"

func TestJoinDoesNotStutter(t *testing.T) {
	for _, c := range [][3]string{
		{"Server", "Port", "ServerPort"},
		{"ServerTLS", "TLSConfig", "ServerTLSConfig"},
		{"HealthProbes", "Probe", "HealthProbe"},
		{"Policies", "PolicyType", "PolicyType"},
		{"PodCIDRs", "CIDR", "PodCIDR"},
		{"PortRule", "Rules", "PortRules"},
		{"BGPCluster", "BGPInstance", "BGPClusterInstance"},
		{"LeaseRenewal", "Lease", "RenewalLease"},
		{"CloudKeyVault", "Key", "CloudKeyVaultKey"},
		{"Status", "State", "StatusState"},
	} {
		if got := join(c[0], c[1]); got != c[2] {
			t.Errorf("%s and %s give %s, want %s", c[0], c[1], got, c[2])
		}
	}
}
