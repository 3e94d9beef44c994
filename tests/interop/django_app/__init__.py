"""A correct Django REST framework service: some controller routes, and teams, which it lacks."""
