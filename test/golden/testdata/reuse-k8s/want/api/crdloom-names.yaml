# The Go names and types that crdloom has chosen, and keeps to. Commit this file.
# To rename a type, edit its name. To rename a field or a constant, edit its line.
# Delete a line or an entry to have it chosen afresh.
version: 1
reuseK8s: true

groups:
  example.com:
    kinds:
      v1/Widget: widget-2313
    types:
      host-alias-0223:
        name: HostAlias
        fields:
          hostnames: Hostnames []string
          ip: IP string

      widget-2313:
        name: Widget
        list: WidgetList
        fields:
          spec: Spec widget-spec-378f
          status: Status widget-status-3373

      widget-condition-9566:
        name: WidgetCondition
        fields:
          lastTransitionTime: LastTransitionTime *metav1.Time
          status: Status string
          type: Type string

      widget-spec-378f:
        name: WidgetSpec
        fields:
          capabilities: Capabilities *corev1.Capabilities
          hostAliases: HostAliases []host-alias-0223
          timeout: Timeout *metav1.Duration

      widget-status-3373:
        name: WidgetStatus
        fields:
          conditions: Conditions []widget-condition-9566
