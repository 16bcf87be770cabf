"""What each incoming message means for hiring: a bounce, a reply or a CV."""
