# The Go names and types that crdloom has chosen, and keeps to. Commit this file.
# To rename a type, edit its name. To rename a field or a constant, edit its line.
# Delete a line or an entry to have it chosen afresh.
version: 1
reuseK8s: true

groups:
  example.com:
    kinds:
      v1/Widget: widget-2313
      v1alpha1/Widget: widget-d24b
    types:
      widget-2313:
        name: Widget
        list: WidgetList
        fields:
          spec: Spec widget-spec-378f
          status: Status widget-status-3373

      widget-d24b:
        name: Widget
        list: WidgetList
        fields:
          spec: Spec widget-spec-b9e2
          status: Status widget-status-3373

      widget-spec-378f:
        name: WidgetSpec
        fields:
          size: Size *int64
          timeout: Timeout *int64

      widget-spec-b9e2:
        name: WidgetSpec
        fields:
          legacy: Legacy *bool
          timeout: Timeout *string

      widget-status-3373:
        name: WidgetStatus
        fields:
          ready: Ready *bool
