data "k8s_messaging_example_com_broker_v1_manifest" "example" {
  metadata = {
    name = "example"
  }
  spec = {
    host = "example.com"
  }
}

output "messaging_example_com_broker_v1_manifest" {
  value     = data.k8s_messaging_example_com_broker_v1_manifest.example.yaml
  sensitive = true
}
