"""What a visitor has open and has chosen, its history, and what is cached."""
