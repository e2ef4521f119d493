# What the documented recipes refer to, and the cases that they have no room for.

resource "terraform_data" "broker" {
  input = var.broker
}

variable "broker" {
  default = "main"
}

variable "partitions" {
  type    = number
  default = null
}

variable "sensitive_text" {
  sensitive = true
  default   = "{apiVersion: v1, kind: ConfigMap, metadata: {name: printed, namespace: default}, data: {token: printed-token}}"
}

variable "token" {
  sensitive = true
  default   = "hidden-token"
}

resource "kubernetes_secret_v1" "hidden" {
  metadata {
    name = "hidden"
  }
  data = { token = var.token }
}

locals {
  broker = terraform_data.broker.output
}

# By itself, kubernetes_manifest can plan none of these unknown values.
resource "kubernetes_manifest" "unknowns" {
  manifest = provider::k8s::object({
    apiVersion = "apps/v1"
    kind       = "Deployment"
    metadata = {
      name        = "unknowns"
      namespace   = "default"
      labels      = tomap({ broker = local.broker, partitions = var.partitions })
      annotations = { for name in split(",", local.broker) : name => "yes" }
    }
    spec = {
      replicas = var.partitions
      selector = { matchLabels = { app = "shop" } }
      template = {
        metadata = { labels = { app = "shop" } }
        spec = {
          initContainers = [{ name = "init", image = local.broker }]
          containers = [{
            name          = "app"
            image         = "shop"
            args          = split(",", local.broker)
            livenessProbe = { tcpSocket = { port = length(local.broker) } }
          }]
        }
      }
    }
  })
}

resource "kubernetes_manifest" "in_a_map" {
  manifest = provider::k8s::object({
    apiVersion = "v1"
    kind       = "ConfigMap"
    metadata   = { name = "in-a-map", namespace = "default" }
    data       = { broker = local.broker, fixed = "yes" }
  })
}

output "unset" {
  value = provider::k8s::manifest({
    apiVersion = "messaging.example.com/v1"
    kind       = "Queue"
    metadata   = { name = "unset", labels = { partitions = var.partitions } }
    spec       = { brokerName = local.broker, partitions = var.partitions, ttlSeconds = null }
  })
}

data "k8s_apps_deployment_v1_manifest" "spellings" {
  metadata = { name = "from-source" }
  spec = {
    replicas = var.partitions
    selector = { match_labels = { app = "shop" } }
    strategy = { rolling_update = { max_surge = 1, max_unavailable = "25%" } }
    template = {
      metadata = { labels = { app = "shop" } }
      spec = {
        containers = [{
          name      = "app"
          image     = local.broker
          resources = { requests = { cpu = 0.5, memory = "1Gi" }, limits = { cpu = 1 } }
        }]
      }
    }
  }
}

output "from_source" {
  value     = data.k8s_apps_deployment_v1_manifest.spellings.yaml
  sensitive = true
}

output "fraction" {
  value = provider::k8s::manifest({
    apiVersion = "v1"
    kind       = "ResourceQuota"
    metadata   = { name = "fraction" }
    spec       = { hard = { cpu = 0.5, pods = 1, memory = "1Gi" } }
  })
}
