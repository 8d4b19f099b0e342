"""Text handling: normalizing, folding, words, sentences, quoted text and guessing the language."""
