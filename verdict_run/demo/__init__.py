"""The browser demo: a static page in `page/`, and the ways to publish it."""
