package naming

import "strings"

// acronyms are the words that Kubernetes projects write in capitals of their own,
// besides Go's initialisms. Short names are remembered, so this list may grow.
const acronyms = `AAD ACME AD ALB ALPN AMI ARN ASN AWS BFD BGP CA CDN CEL CIDRs CN CNAME CNI CORS CRD CRI CRL CSI CSR CSRF CSV DER DHCP DN DNS01 DNSSEC DSN
	EBS EC2 ECDSA ECR ECS EFS EKS ELB FIPS FQDN FS GCE GCP GCS GKE GPU GRPC HMAC HPA HSTS HTTP01 HTTP2 IAM ICMP IO IOPS IPAM ISCSI JDBC JKS JMX JVM JWK JWKS JWT
	KMS LDAP MFA MTLS MTU NAT NFS NLB NTP OAuth OAuth2 OCI OCSP OID OIDC OS OTLP PDB PEM PKCS PKCS1 PKCS8 PKCS12 PKI PVC RBAC RBD RDS RFC RSA S3 SAML SAN SASL
	SCRAM SCTP SD SDK SHA SigV4 SKU SLO SNI SNMP SNS SPIFFE SQS SRV SSD SSE SSL SSO STS TSDB TSIG VIP VLAN VPC VPN VXLAN WAF WAL X509 YAML`

// NewShortSpeller returns the Speller of short names, which knows more acronyms.
func NewShortSpeller(initialisms ...string) *Speller {
	return NewSpeller(append(strings.Fields(acronyms), initialisms...)...)
}
