"""Telegram, by long polling or a webhook."""

from adapters.telegram.adapter import TelegramAdapter

__all__ = ["TelegramAdapter"]
