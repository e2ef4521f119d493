terraform {
  required_providers {
    k8s = {
      source = "terraform.local/local/k8s"
    }
  }
}
