"""Filling an employer's form in her browser. She is the one who presses Submit."""
