"""How good can the model be made?"""
