"""Where do two features change the class ratio?"""
