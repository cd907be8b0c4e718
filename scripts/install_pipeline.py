"""Install spaCy pipelines into the running environment, from Explosion's releases or from conda-forge.

They must never come from PyPI, where `de-core-news-md` is someone else's package.
"""

import shutil
import subprocess
import sys
import sysconfig
import tempfile
from importlib.util import find_spec
from pathlib import Path


def from_conda_forge(name: str) -> bool:
    tool = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if tool is None:
        return False
    with tempfile.TemporaryDirectory() as scratch:
        prefix = Path(scratch) / "prefix"
        options = ["--yes", "--quiet", "--no-deps", "--override-channels", "--channel", "conda-forge"]
        if subprocess.run(
            [tool, "create", *options, "--prefix", prefix, f"spacy-model-{name}=3.8"]
        ).returncode:
            return False
        package = next(path.parent for path in prefix.rglob(f"{name}/__init__.py"))
        for folder in package.parent.glob(f"{name}*"):
            shutil.copytree(folder, Path(sysconfig.get_path("purelib")) / folder.name, dirs_exist_ok=True)
    return True


def from_explosion(name: str) -> bool:
    return subprocess.run([sys.executable, "-m", "spacy", "download", name]).returncode == 0


if __name__ == "__main__":
    for pipeline in sys.argv[1:]:
        if not (find_spec(pipeline) or from_conda_forge(pipeline) or from_explosion(pipeline)):
            sys.exit(
                f"Could not install {pipeline}: it needs access to GitHub, or micromamba and conda-forge."
            )
