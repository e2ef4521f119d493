data "k8s_cloud_example_com_network_v1beta1_manifest" "example" {
  metadata = {
    name = "example"
  }
  spec = {
    for_provider = {
      cidr_block = "192.0.2.0/24"
    }
  }
}

output "cloud_example_com_network_v1beta1_manifest" {
  value     = data.k8s_cloud_example_com_network_v1beta1_manifest.example.yaml
  sensitive = true
}
