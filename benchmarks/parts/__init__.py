"""The measurements. Each returns its figures, ready to be written as JSON."""
