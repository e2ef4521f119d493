data "k8s_messaging_example_com_queue_v1alpha1_manifest" "example" {
  metadata = {
    name      = "example"
    namespace = "default"
  }
  spec = {
    broker_name = "example"
  }
}

output "messaging_example_com_queue_v1alpha1_manifest" {
  value     = data.k8s_messaging_example_com_queue_v1alpha1_manifest.example.yaml
  sensitive = true
}
