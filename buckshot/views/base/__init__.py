"""What the screens of every game share: the `View` class, background tasks and common controls."""
