"""Which columns of a file are predictions, which are targets, and which loss they call for."""
