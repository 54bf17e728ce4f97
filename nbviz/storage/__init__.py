"""The files that users keep. Each is brought up to the newest format as it is opened."""
