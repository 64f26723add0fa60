"""Where the workflow's own files are: inside the package when installed, and around it in a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
HOME = PACKAGE / "_home" if (PACKAGE / "_home").exists() else PACKAGE.parents[1]
