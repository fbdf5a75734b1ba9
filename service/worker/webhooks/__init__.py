"""Sends notices to the operator's endpoints, as Standard Webhooks."""
