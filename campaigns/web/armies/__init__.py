"""The pages for armies and the armoury."""
