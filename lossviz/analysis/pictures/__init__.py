"""A picture of what each kind of loss is about, as marks that the window draws."""
