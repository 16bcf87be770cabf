"""What the role editor's drafts and trials have stored, which caps and erasures must reach."""
