data "k8s_cloud_example_com_database_v1beta1_manifest" "example" {
  metadata = {
    name = "example"
  }
  spec = {
    for_provider = {
      region = "example"
    }
  }
}

output "cloud_example_com_database_v1beta1_manifest" {
  value     = data.k8s_cloud_example_com_database_v1beta1_manifest.example.yaml
  sensitive = true
}
