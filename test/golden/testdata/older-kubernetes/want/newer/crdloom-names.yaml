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
      widget-2313:
        name: Widget
        list: WidgetList
        fields:
          spec: Spec widget-spec-378f

      widget-spec-378f:
        name: WidgetSpec
        fields:
          image: Image *corev1.ImageVolumeSource
