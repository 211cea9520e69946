"""From chapters to the site, its slides and the PDF."""
