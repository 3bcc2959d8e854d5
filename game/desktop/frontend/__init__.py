"""What a game supplies to be shown, and the dialogs that start one."""
