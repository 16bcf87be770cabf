"""Interview slots, calendar invitations and the booking services."""
