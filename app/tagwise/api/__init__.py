"""The HTTP API. A request passes through `gateway`, which applies its route's rule from `routing`, to `routes`."""
