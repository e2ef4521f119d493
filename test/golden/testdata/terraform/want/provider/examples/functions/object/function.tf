locals {
  object = provider::shop::object({
    apiVersion = "example.com/v1"
    kind       = "Widget"
    metadata = {
      name      = "example"
      namespace = "default"
    }
    spec = {
      colour = "red"
    }
  })
}

output "object" {
  value = local.object
}
