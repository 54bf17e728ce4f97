"""What should be done with the model's answers?"""
