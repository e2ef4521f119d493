# The Go names and types that crdloom has chosen, and keeps to. Commit this file.
# To rename a type, edit its name. To rename a field or a constant, edit its line.
# Delete a line or an entry to have it chosen afresh.
version: 1

groups:
  lamps.example.com:
    kinds:
      v1/Lamp: lamps.example.com/v1:lamp

packages:
  lamps.example.com/v1:
    from: example.com/lamps/api/v1
    types:
      lamp:
        name: Lamp
        list: LampList
        markers: []
        fields:
          spec: Spec lamp-spec always
        fieldMarkers:
          spec: []

      lamp-spec:
        name: LampSpec
        markers: []
        fields:
          <switch>: inline
          watts: Power watts always
          colour: Colour *string
        fieldMarkers:
          <switch>: []
          watts: []

      switch:
        name: Switch
        markers: []
        fields:
          "on": On bool omitempty
        fieldMarkers:
          "on": []

      watts:
        name: Watts
        is: int32
        markers: []
        constants:
          Bright: 100

imported:
  metav1.TypeMeta: plain
