"""Leads `python3 -m graderutils` and `python3 -m graderutils.main` in a script to the command."""
