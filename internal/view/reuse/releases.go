package reuse

import "github.com/crdloom/crdloom/internal/view/skew"

// Reflection sees only the newest k8s.io/api. These tables say how the releases
// since skew.Oldest differ from it, and make corpus holds them equal to their source.

// isIn reports whether a release of Kubernetes has the member.
func (m *member) isIn(release skew.Release) bool { return !release.Before(addedIn[m.name]) }

// reshapedIn has the types that used to write a field which has since been removed.
var reshapedIn = map[string]skew.Release{"PodResourceClaim": 31}

// addedIn has the first release of each field that skew.Oldest lacks.
var addedIn = map[string]skew.Release{
	"ClusterTrustBundleProjection.user":                37,
	"ConfigMapVolumeSource.defaultUser":                37,
	"Container.restartPolicyRules":                     34,
	"ContainerRestartRule.action":                      34,
	"ContainerRestartRule.exitCodes":                   34,
	"ContainerRestartRuleOnExitCodes.operator":         34,
	"ContainerRestartRuleOnExitCodes.values":           34,
	"DownwardAPIVolumeFile.user":                       37,
	"DownwardAPIVolumeSource.defaultUser":              37,
	"EmptyDirVolumeSource.mode":                        37,
	"EnvVarSource.fileKeyRef":                          34,
	"EphemeralContainerCommon.restartPolicyRules":      34,
	"EvictionResponder.name":                           37,
	"EvictionResponder.priority":                       37,
	"FileKeySelector.key":                              34,
	"FileKeySelector.optional":                         34,
	"FileKeySelector.path":                             34,
	"FileKeySelector.volumeName":                       34,
	"GRPCAction.mode":                                  37,
	"HPAScalingRules.tolerance":                        33,
	"HTTPGetAction.protocol":                           37,
	"ImageVolumeSource.pullPolicy":                     31,
	"ImageVolumeSource.reference":                      31,
	"JobSchedulingConfiguration.disruptionMode":        37,
	"JobSchedulingConfiguration.resourceClaims":        37,
	"JobSchedulingConfiguration.schedulingConstraints": 37,
	"JobSchedulingConfiguration.schedulingPolicy":      37,
	"JobSpec.scheduling":                               37,
	"KeyToPath.user":                                   37,
	"Lifecycle.stopSignal":                             33,
	"PersistentVolumeClaimStatus.healthStatus":         37,
	"PodCertificateProjection.certificateChainPath":    34,
	"PodCertificateProjection.credentialBundlePath":    34,
	"PodCertificateProjection.keyPath":                 34,
	"PodCertificateProjection.keyType":                 34,
	"PodCertificateProjection.maxExpirationSeconds":    34,
	"PodCertificateProjection.signerName":              34,
	"PodCertificateProjection.user":                    37,
	"PodCertificateProjection.userAnnotations":         35,
	"PodResourceClaim.resourceClaimName":               31,
	"PodResourceClaim.resourceClaimTemplateName":       31,
	"PodSchedulingGroup.podGroupName":                  36,
	"PodSecurityContext.seLinuxChangePolicy":           32,
	"PodSecurityContext.supplementalGroupsPolicy":      31,
	"PodSpec.evictionResponders":                       37,
	"PodSpec.hostnameOverride":                         34,
	"PodSpec.resources":                                32,
	"PodSpec.schedulingGroup":                          36,
	"ProjectedVolumeSource.defaultUser":                37,
	"ResourceClaim.request":                            31,
	"SecretVolumeSource.defaultUser":                   37,
	"ServiceAccountTokenProjection.user":               37,
	"VolumeHealthCondition.message":                    37,
	"VolumeHealthCondition.reason":                     37,
	"VolumeHealthCondition.status":                     37,
	"VolumeHealthStatus.healthConditions":              37,
	"VolumeHealthStatus.lastTransitionTime":            37,
	"VolumeMount.bindMountOptions":                     37,
	"VolumeProjection.podCertificate":                  34,
	"VolumeSource.image":                               31,
}
