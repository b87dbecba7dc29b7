"""The published methods that Tagwise is measured against."""
