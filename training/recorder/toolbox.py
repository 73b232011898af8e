"""Install the tools that a recording needs, outside the repository."""

import os
import subprocess
import sys
from pathlib import Path

TOOLBOX = Path(os.environ.get("VRUN_TOOLBOX", "/var/tmp/vrun-toolbox"))
# Toolchain managers keep their state under the real home folder, which recordings do not see.
TOOLCHAIN_HOMES = {"RUSTUP_HOME": ".rustup", "PYENV_ROOT": ".pyenv"}


def install(name: str, needs: dict[str, list[str]]) -> dict[str, str]:
    """Install `needs` (apt, pip, npm, conda) once, and return an environment that finds them."""
    root = TOOLBOX / name
    root.mkdir(parents=True, exist_ok=True)
    if not (root / "venv").exists():
        subprocess.run([sys.executable, "-m", "venv", root / "venv"], check=True)
    conda_verb = "install" if (root / "conda").exists() else "create"
    installers = {
        "apt": "apt-get install -yqq --no-install-recommends -o DPkg::Lock::Timeout=900".split(),
        "pip": [f"{root}/venv/bin/pip", "install", "-q"],
        "npm": ["npm", "install", "--silent", "--prefix", str(root)],
        "conda": ["micromamba", conda_verb, "-yq", "-c", "conda-forge", "-p", f"{root}/conda"],
    }
    for source, packages in needs.items():
        stamp = root / f"{source}.installed"
        present = stamp.read_text().split() if stamp.exists() else []
        if missing := [package for package in packages if package not in present]:
            quiet = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
            subprocess.run([*installers[source], *missing], check=True, env=quiet)
            stamp.write_text("\n".join(present + missing))
    return environment(root)


def environment(root: Path) -> dict[str, str]:
    own_bins = f"{root}/venv/bin:{root}/node_modules/.bin"
    return {
        "PATH": f"{own_bins}:{os.environ['PATH']}:{root}/conda/bin",
        "LANG": "C.UTF-8",
        "TERM": "dumb",
        "TOOLS": str(root),
        "NODE_PATH": f"{root}/node_modules",
        **{key: os.environ.get(key, str(Path.home() / at)) for key, at in TOOLCHAIN_HOMES.items()},
    }
