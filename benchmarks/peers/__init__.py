"""What Tagwise is measured against. Those that run in a process of their own are modules with a `main`."""
