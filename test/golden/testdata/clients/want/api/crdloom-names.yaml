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
      port-0e56:
        name: Port
        fields:
          name: Name string

      widget-2313:
        name: Widget
        list: WidgetList
        fields:
          spec: Spec widget-spec-378f
          status: Status widget-status-3373

      widget-colour-11d4:
        name: WidgetColour
        is: string
        constants:
          WidgetColourRed: "red"
          WidgetColourGreen: "green"

      widget-spec-378f:
        name: WidgetSpec
        fields:
          colour: Colour widget-colour-11d4
          ports: Ports []port-0e56
          size: Size *int32

      widget-status-3373:
        name: WidgetStatus
        fields:
          ready: Ready *bool
