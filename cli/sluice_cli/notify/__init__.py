"""`sluice notify`: findings as a message to a webhook."""
