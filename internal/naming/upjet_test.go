package naming

import "testing"

func TestUpjetSpelling(t *testing.T) {
	speller := NewUpjetSpeller("OAuth")
	for _, test := range []struct{ key, field, snake string }{
		{"clusterIpv4CidrBlock", "ClusterIPv4CidrBlock", "cluster_ipv4_cidr_block"},
		{"enableK8SBetaApis", "EnableK8SBetaApis", "enable_k8s_beta_apis"},
		{"disableL4LbFirewall", "DisableL4LBFirewall", "disable_l4_lb_firewall"},
		{"mainRFileUri", "MainRFileURI", "main_r_file_uri"},
		{"oauthScopes", "OAuthScopes", "oauth_scopes"},
		{"subnetIds", "SubnetIds", "subnet_ids"},
		{"tag8021q", "Tag8021Q", "tag8021q"},
		{"roleARN", "RoleARN", "role_arn"},
		{"2fa", "X2Fa", "2fa"},
		{"-", "Dash", ""},
	} {
		if field, snake := speller.Field(test.key), Snake(test.key); field != test.field || snake != test.snake {
			t.Errorf("%s: got %s and %s, want %s and %s", test.key, field, snake, test.field, test.snake)
		}
	}
}

func TestTakeUpjetName(t *testing.T) {
	scope := Scope{}
	for _, want := range []string{"DiskParameters", "NodeDiskParameters", "PoolNodeDiskParameters", "PoolNodeDiskParameters_2", "PoolNodeDiskParameters_3"} {
		if got := scope.TakeUpjetName([]string{"Pool", "Node", "Disk"}, "Parameters"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
