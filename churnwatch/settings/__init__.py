"""Typed settings, one module for each part of `params.yaml`."""
