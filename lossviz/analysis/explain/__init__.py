"""A loss written out: its formula, working, chain rule and PyTorch program."""
