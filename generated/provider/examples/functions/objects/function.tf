locals {
  objects = provider::k8s::objects(file("${path.module}/objects.yaml"))
}

output "objects" {
  value = local.objects
}
