"""Configuration, baselines, fixes and output formats of `refchoice check`."""
