"""Undo, confirm and choice buttons: actions kept for later, with the state that they are meant for."""
