"""From one table of ratings to one Report, and from that to pages and files."""
