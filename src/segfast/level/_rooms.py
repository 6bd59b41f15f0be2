"""The rooms between walls, and the walls round solids."""
