"""Is another model better?"""
