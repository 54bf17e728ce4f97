"""Why this class, and what would change it?"""
