"""What follows from the numbers: the value, slices, the working and advice."""
