"""How well does a model do on rows that it never saw?"""
