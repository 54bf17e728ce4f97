"""What has the model learnt?"""
