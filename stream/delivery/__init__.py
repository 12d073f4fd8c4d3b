"""Carries alerts from the alerts log to webhooks, chats and Alertmanager."""
