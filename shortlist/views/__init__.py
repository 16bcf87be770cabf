"""What people read: the store, shaped for pages, routes and commands. Changes nothing."""
