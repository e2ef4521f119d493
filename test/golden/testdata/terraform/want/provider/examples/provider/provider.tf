terraform {
  required_providers {
    shop = {
      source = "registry.example.com/acme/shop"
    }
  }
}
