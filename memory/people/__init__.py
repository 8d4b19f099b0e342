"""Who is who and where, and the views that follow."""
