data "shop_example_com_widget_v1_manifest" "example" {
  metadata = {
    name      = "example"
    namespace = "default"
  }
  spec = {
    colour = "red"
  }
}

output "example_com_widget_v1_manifest" {
  value     = data.shop_example_com_widget_v1_manifest.example.yaml
  sensitive = true
}
