"""Slots, bookings, calendar invitations, and reminding whoever has not booked."""
