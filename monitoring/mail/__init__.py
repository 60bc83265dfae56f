"""Composing, keeping and sending email."""
