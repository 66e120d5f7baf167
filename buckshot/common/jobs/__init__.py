"""Long jobs: seeded chunks run on threads or an executor, with progress and checkpoints."""
