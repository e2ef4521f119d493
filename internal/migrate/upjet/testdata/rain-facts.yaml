# What a Crossplane provider's Go source says, and its CRDs do not. gen migrate wrote this file,
# and replaces it when it runs again. Commit it, and put your own changes in crdloom.yaml.
version: 1
acronyms: [OAuth]
kinds:
  compute.rain.example.com/v1/Machine:
    terraformType: rain_vm
    schemaVersion: 2
    connectionDetails:
      keys[*]: keysSecretRef[*]
      login[*].token: status.atProvider.login[*].token
    fields:
      aliases: {type: '[]string'}
      disk: {typeNames: [BootVolumeParameters, BootVolumeInitParameters, BootVolumeObservation]}
      disk.encrypted: {required: true}
      disk.sizeGb: {writtenAsNull: true}
      filter.resourceId: {target: net.rain.example.com/v1/Resource, value: resourceID}
      keysSecretRef: {type: '*[]T'}
      mtu: {target: net.rain.example.com/v1/Resource, value: status.atProvider.mtu1G}
      nodeCount: {skipLateInit: ifInInitProvider}
      oauthScope: {skipLateInit: always}
      region: {terraformName: '-'}
      resourceArn: {target: net.rain.example.com/v1/Resource, value: status.atProvider.arn}
      route: {target: net.rain.example.com/v1/Resource, extractor: PrefixedID}
      spec.initProvider.filter: {type: '*Parameters'}
      zone: {target: net.rain.example.com/v1/Resource, value: status.atProvider.zone}
    unusedTypes:
      FilterInitParameters:
        - {name: ResourceIDRef, type: '*crossplane.Reference', json: resourceIdRef, tf: '-'}
      LoginObservation:
        - {name: Users, type: '[]*string', json: users, tf: 'users,omitempty'}
      LoginParameters: []
  net.rain.example.com/v1/Resource:
    terraformType: rain_net_resource
    fields:
      mtu1G: {terraformName: mtu_1g}
  net.rain.m.example.com/v1/Link:
    terraformType: rain_link
    fields:
      peer: {target: net.rain.m.example.com/v1/Link, value: externalName}
  rain.example.com/v1/ProviderConfig:
    fields:
      spec: {name: Spec, type: T, typeName: ProviderConfigSpec}
      spec.credentials: {name: Credentials, type: T, typeName: Login, embeds: CommonCredentialSelectors}
      spec.credentials.source: {name: Source, type: crossplane.CredentialsSource}
      spec.fallback: {name: Fallback, type: '*T', typeName: Login, embeds: CommonCredentialSelectors}
      spec.fallback.source: {name: Source, type: crossplane.CredentialsSource}
      spec.skip_tls_check: {name: SkipTLS, type: bool}
      status: {name: Status, type: T, typeName: ProviderConfigStatus, embeds: ProviderConfigStatus}
  rain.example.com/v1/ProviderConfigUsage:
    embeds: ProviderConfigUsage
