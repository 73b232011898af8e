"""Run real tools without a network and store what they print. Linux, as root."""
