"""Pictures that each make one point, for the steps of a lesson."""
