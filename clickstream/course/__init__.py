"""The course: the docs site that carries it, and the scratch warehouses of its lessons."""
