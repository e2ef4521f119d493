# The Go names and types that crdloom has chosen, and keeps to. Commit this file.
# To rename a type, edit its name. To rename a field or a constant, edit its line.
# Delete a line or an entry to have it chosen afresh.
version: 1
reuseK8s: true

groups:
  example.com:
    kinds:
      v1/Widget: gadget-2313
    types:
      gadget-2313:
        name: Gadget
        list: GadgetList
        fields:
          spec: Spec gadget-spec-378f
          status: Status gadget-status-3373

      gadget-spec-378f:
        name: GadgetSpec
        fields:
          colour: Color paint-11d4
          ports: Ports []port-0e56
          size: Size *int64

      gadget-status-3373:
        name: GadgetStatus
        fields:
          ready: READY *bool

      paint-11d4:
        name: Paint
        is: string
        constants:
          Crimson: "red"
          PaintGreen: "green"

      port-0e56:
        name: Port
        fields:
          name: Name string
