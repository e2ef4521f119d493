locals {
  objects = provider::shop::objects(file("${path.module}/objects.yaml"))
}

output "objects" {
  value = local.objects
}
