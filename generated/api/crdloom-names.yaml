# The Go names and types that crdloom has chosen, and keeps to. Commit this file.
# To rename a type, edit its name. To rename a field or a constant, edit its line.
# Delete a line or an entry to have it chosen afresh.
version: 1
reuseK8s: true

groups:
  cloud.example.com:
    kinds:
      v1beta1/Database: database
      v1beta1/Network: network
    types:
      backup-init-parameters:
        name: BackupInitParameters
        fields:
          retainDays: RetainDays *float64
          schedule: Schedule *string

      backup-observation:
        name: BackupObservation
        fields:
          retainDays: RetainDays *float64
          schedule: Schedule *string

      backup-parameters:
        name: BackupParameters
        fields:
          retainDays: RetainDays *float64
          schedule: Schedule *string

      condition:
        name: Condition
        fields:
          lastTransitionTime: LastTransitionTime metav1.Time
          message: Message *string
          observedGeneration: ObservedGeneration *int64
          reason: Reason string
          status: Status string
          type: Type string

      database:
        name: Database
        list: DatabaseList
        fields:
          spec: Spec database-spec
          status: Status database-status

      database-init-parameters:
        name: DatabaseInitParameters
        fields:
          backup: Backup []backup-init-parameters
          networkId: NetworkID *string
          networkIdRef: NetworkIDRef *reference
          networkIdSelector: NetworkIDSelector *selector
          passwordSecretRef: PasswordSecretRef *secret-key-selector
          region: Region *string
          storageGb: StorageGb *float64

      database-observation:
        name: DatabaseObservation
        fields:
          backup: Backup []backup-observation
          endpointUrl: EndpointURL *string
          id: ID *string
          networkId: NetworkID *string
          region: Region *string
          storageGb: StorageGb *float64

      database-parameters:
        name: DatabaseParameters
        fields:
          backup: Backup []backup-parameters
          networkId: NetworkID *string
          networkIdRef: NetworkIDRef *reference
          networkIdSelector: NetworkIDSelector *selector
          passwordSecretRef: PasswordSecretRef *secret-key-selector
          region: Region *string
          storageGb: StorageGb *float64

      database-spec:
        name: DatabaseSpec
        fields:
          deletionPolicy: DeletionPolicy *deletion-policy
          forProvider: ForProvider database-parameters
          initProvider: InitProvider database-init-parameters
          managementPolicies: ManagementPolicies []management-policy
          providerConfigRef: ProviderConfigRef *reference
          writeConnectionSecretToRef: WriteConnectionSecretToRef *secret-reference

      database-status:
        name: DatabaseStatus
        fields:
          atProvider: AtProvider database-observation
          conditions: Conditions []condition
          observedGeneration: ObservedGeneration *int64

      deletion-policy:
        name: DeletionPolicy
        is: string
        constants:
          DeletionPolicyOrphan: "Orphan"
          DeletionPolicyDelete: "Delete"

      management-policy:
        name: ManagementPolicy
        is: string
        constants:
          ManagementPolicyObserve: "Observe"
          ManagementPolicyCreate: "Create"
          ManagementPolicyUpdate: "Update"
          ManagementPolicyDelete: "Delete"
          ManagementPolicyLateInitialize: "LateInitialize"
          ManagementPolicyStar: "*"

      network:
        name: Network
        list: NetworkList
        fields:
          spec: Spec network-spec
          status: Status network-status

      network-init-parameters:
        name: NetworkInitParameters
        fields:
          cidrBlock: CIDRBlock *string

      network-observation:
        name: NetworkObservation
        fields:
          cidrBlock: CIDRBlock *string
          id: ID *string

      network-parameters:
        name: NetworkParameters
        fields:
          cidrBlock: CIDRBlock *string

      network-spec:
        name: NetworkSpec
        fields:
          deletionPolicy: DeletionPolicy *deletion-policy
          forProvider: ForProvider network-parameters
          initProvider: InitProvider network-init-parameters
          managementPolicies: ManagementPolicies []management-policy
          providerConfigRef: ProviderConfigRef *reference
          writeConnectionSecretToRef: WriteConnectionSecretToRef *secret-reference

      network-status:
        name: NetworkStatus
        fields:
          atProvider: AtProvider network-observation
          conditions: Conditions []condition
          observedGeneration: ObservedGeneration *int64

      policy:
        name: Policy
        fields:
          resolution: Resolution *policy-resolution
          resolve: Resolve *policy-resolve

      policy-resolution:
        name: PolicyResolution
        is: string
        constants:
          PolicyResolutionRequired: "Required"
          PolicyResolutionOptional: "Optional"

      policy-resolve:
        name: PolicyResolve
        is: string
        constants:
          PolicyResolveAlways: "Always"
          PolicyResolveIfNotPresent: "IfNotPresent"

      reference:
        name: Reference
        fields:
          name: Name string
          policy: Policy *policy

      secret-key-selector:
        name: SecretKeySelector
        fields:
          key: Key string
          name: Name string
          namespace: Namespace string

      secret-reference:
        name: SecretReference
        fields:
          name: Name string
          namespace: Namespace string

      selector:
        name: Selector
        fields:
          matchControllerRef: MatchControllerRef *bool
          matchLabels: MatchLabels map[string]string
          policy: Policy *policy
  messaging.example.com:
    kinds:
      v1/Broker: broker
      v1/Queue: queue
      v1alpha1/Queue: queue-2
    types:
      arguments:
        name: Arguments
        fields:
          x-max-priority: XMaxPriority *int32

      broker:
        name: Broker
        list: BrokerList
        fields:
          spec: Spec broker-spec
          status: Status broker-status

      broker-spec:
        name: BrokerSpec
        fields:
          extraObjects: ExtraObjects []runtime.RawExtension
          highWatermark: HighWatermark *float64
          host: Host string
          listeners: Listeners []listener
          plugins: Plugins map[string]runtime.RawExtension
          resources: Resources *corev1.ResourceRequirements
          tls: TLS *tls

      broker-status:
        name: BrokerStatus
        fields:
          phase: Phase *broker-status-phase
          startedAt: StartedAt *metav1.Time

      broker-status-phase:
        name: BrokerStatusPhase
        is: string
        constants:
          BrokerStatusPhasePending: "Pending"
          BrokerStatusPhaseRunning: "Running"
          BrokerStatusPhaseDraining: "Draining"

      dead-letter:
        name: DeadLetter
        fields:
          maxAttempts: MaxAttempts *int32
          queueName: QueueName string

      listener:
        name: Listener
        fields:
          name: Name string
          port: Port intstr.IntOrString
          protocol: Protocol *listener-protocol

      listener-protocol:
        name: ListenerProtocol
        is: string
        constants:
          ListenerProtocolAMQP: "amqp"
          ListenerProtocolMqtt: "mqtt"
          ListenerProtocolStomp: "stomp"

      queue:
        name: Queue
        list: QueueList
        fields:
          spec: Spec queue-spec
          status: Status queue-status

      queue-2:
        name: Queue
        list: QueueList
        fields:
          spec: Spec queue-spec-2
          status: Status queue-status-2

      queue-delivery:
        name: QueueDelivery
        is: string
        constants:
          QueueDeliveryAtMostOnce: "AtMostOnce"
          QueueDeliveryAtLeastOnce: "AtLeastOnce"
          QueueDeliveryExactlyOnce: "ExactlyOnce"

      queue-spec:
        name: QueueSpec
        fields:
          arguments: Arguments *arguments
          brokerName: BrokerName string
          consumerSelector: ConsumerSelector *metav1.LabelSelector
          deadLetter: DeadLetter *dead-letter
          delivery: Delivery *queue-delivery
          durable: Durable *bool
          maxSize: MaxSize *resource.Quantity
          partitions: Partitions *int32
          routingKeys: RoutingKeys []string
          ttlSeconds: TTLSeconds *int64

      queue-spec-2:
        name: QueueSpec
        fields:
          brokerName: BrokerName string
          deadLetter: DeadLetter []dead-letter
          durable: Durable *bool
          partitions: Partitions *int32

      queue-status:
        name: QueueStatus
        fields:
          conditions: Conditions []metav1.Condition
          partitions: Partitions *int32
          url: URL *string

      queue-status-2:
        name: QueueStatus
        fields:
          url: URL *string

      self-signed:
        name: SelfSigned

      tls:
        name: TLS
        fields:
          caBundle: CABundle []byte
          secretName: SecretName *string
          selfSigned: SelfSigned *self-signed
