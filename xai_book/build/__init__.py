"""From chapters to the site and the PDF."""
