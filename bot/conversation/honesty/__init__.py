"""Keeps a model from saying that it did, or will do, what it cannot."""

from bot.conversation.honesty.stances import Stance
from bot.conversation.honesty.vetting import Vetted, Vetter

__all__ = ["Stance", "Vetted", "Vetter"]
