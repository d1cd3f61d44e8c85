"""The application, the main window, its menus and presenter mode."""
