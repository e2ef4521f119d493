package reuse

// What k8s.io/api declares in comments, where reflection cannot see it. A test
// holds these tables equal to the source.

// ownDefaults are those that k8s.io/api declares on fields that drop their zero
// value. Kubernetes itself reads "" there as the default, so nothing is lost.
var ownDefaults = map[string]string{
	"ContainerPort.protocol":                     `"TCP"`,
	"ServicePort.protocol":                       `"TCP"`,
	"ISCSIVolumeSource.iscsiInterface":           `"default"`,
	"ISCSIPersistentVolumeSource.iscsiInterface": `"default"`,
	"RBDVolumeSource.keyring":                    `"/etc/ceph/keyring"`,
	"RBDVolumeSource.pool":                       `"rbd"`,
	"RBDVolumeSource.user":                       `"admin"`,
	"RBDPersistentVolumeSource.keyring":          `"/etc/ceph/keyring"`,
	"RBDPersistentVolumeSource.pool":             `"rbd"`,
	"RBDPersistentVolumeSource.user":             `"admin"`,
	"ScaleIOVolumeSource.fsType":                 `"xfs"`,
	"ScaleIOVolumeSource.storageMode":            `"ThinProvisioned"`,
	"ScaleIOPersistentVolumeSource.fsType":       `"xfs"`,
	"ScaleIOPersistentVolumeSource.storageMode":  `"ThinProvisioned"`,
}

// ownRequired are the required fields that drop their zero value, which
// Kubernetes itself refuses there.
var ownRequired = map[string]bool{
	"ContainerRestartRule.action":              true,
	"ContainerRestartRuleOnExitCodes.operator": true,
	"PodCertificateProjection.keyType":         true,
	"PodCertificateProjection.signerName":      true,
}
