# The Go names and types that crdloom has chosen, and keeps to. Commit this file.
# To rename a type, edit its name. To rename a field or a constant, edit its line.
# Delete a line or an entry to have it chosen afresh.
version: 1
naming: path
shareTypes: true

pathGroups:
  example.com:
    kinds:
      v1/Widget: widget-2313
    types:
      widget-2313:
        name: Widget
        for: v1/Widget
        list: WidgetList
        fields:
          spec: Spec widget-spec-378f

      widget-backup-cb8a:
        name: WidgetBackup
        for: v1/Widget spec.backup
        fields:
          host: Host *string

      widget-primary-0c5c:
        name: WidgetPrimary
        for: v1/Widget spec.primary
        alias: widget-backup-cb8a

      widget-spec-378f:
        name: WidgetSpec
        for: v1/Widget spec
        fields:
          backup: Backup *widget-backup-cb8a
          primary: Primary *widget-backup-cb8a
