"""Keeps a model from saying that it did, or will do, what it cannot."""

from bot.conversation.honesty.vetting import Vetted, Vetter

__all__ = ["Vetted", "Vetter"]
