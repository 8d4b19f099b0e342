"""What follows in the talk when a statement is taken back."""
