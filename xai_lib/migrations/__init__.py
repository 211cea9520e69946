"""How the files of earlier releases become those of today. Nothing else knows old formats."""
