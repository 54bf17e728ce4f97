"""Where can the model not be trusted?"""
