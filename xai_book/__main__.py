"""`python -m xai_book` is `xai-book`."""

from xai_book.cli import main

if __name__ == "__main__":
    main()
