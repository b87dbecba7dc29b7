"""Scripts that make the weights which Tagwise ships. Run them from the checkout, as `python -m scripts.NAME`."""
