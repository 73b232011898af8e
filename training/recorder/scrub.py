"""Take the recording machine, its package mirrors and people's addresses out of a log."""

import re
import socket
import sys
from pathlib import Path

from training.recorder.toolbox import TOOLBOX

MAX_STREAM_CHARS = 60_000
URL_HOST = re.compile(r"(?<=://)(?:[\w-]+\.)+[a-z]{2,}\b")
REGISTRY_WORDS = re.compile(
    r"pypi|pythonhosted|npmjs|yarnpkg|debian|conda|crates|maven|rubygems|golang\.org|docker\.io"
    r"|nodesource|packagist|cpan|hex\.pm|nuget"
)
BARE_REGISTRY = re.compile(
    r"\b(?:[\w-]+\.)*(?:pypi|pythonhosted|npmjs|yarnpkg|debian|anaconda|crates|maven\.apache"
    r"|rubygems|(?:proxy|sum)\.golang|docker|nodesource|packagist)\.(?:org|com|io)\b"
)
EMAIL = re.compile(r"\b[\w.+-]+@(?!example\.)(?:[a-z][\w-]*\.)+(?:com|org|net|io|de|fr|dev)\b")


def scrub(text: str, places: dict[str, str]) -> str:
    """`places` maps real folders to the ones to show; earlier entries win."""
    machine = {
        str(TOOLBOX): "/opt/tools",
        str(Path(__file__).parents[2]): "/opt/vrun",
        sys.base_prefix: "/usr/local",
        sys.prefix: "/opt/venv",
        f"{Path.home()}/.": "/home/dev/.",
        f"{Path.home()}/": "/home/dev/",
    }
    for real, shown in (*places.items(), *machine.items()):
        text = text.replace(real, shown)
    # A very short host name identifies nothing and is usually an ordinary word too.
    if len(hostname := socket.gethostname()) > 4:
        text = text.replace(hostname, "devbox")
    text = URL_HOST.sub(
        lambda host: "packages.example.org" if REGISTRY_WORDS.search(host[0]) else host[0], text
    )
    return EMAIL.sub("dev@example.org", BARE_REGISTRY.sub("packages.example.org", text))


def shorten(text: str, limit: int = MAX_STREAM_CHARS) -> str:
    """Keep whole lines from both ends, so that the data stays small."""
    if len(text) <= limit:
        return text
    head, tail = text[: limit // 2], text[-limit // 2 :]
    return head[: head.rfind("\n") + 1] + tail[tail.find("\n") + 1 :]
