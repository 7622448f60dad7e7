"""The JSON API. Like the pages, it only collects input and calls the services."""
