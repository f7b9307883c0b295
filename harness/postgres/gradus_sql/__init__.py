"""Runs queries for the sql runner. The results are compared elsewhere."""
