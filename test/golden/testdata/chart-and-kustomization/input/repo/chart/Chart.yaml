apiVersion: v2
name: gears
version: 1.0.0
dependencies:
- {name: extra, version: 1.0.0, condition: extra.enabled}
