terraform {
  required_providers {
    shop = {
      source = "terraform.local/local/shop"
    }
  }
}
