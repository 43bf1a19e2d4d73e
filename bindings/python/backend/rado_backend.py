"""Builds with maturin, and puts libz3 inside the wheel.

As with cargo.sh, the library is the system's. If there is none, or RADO_Z3=wheel is set, it comes from the Z3
authors' z3-solver wheel.
"""

import importlib
import os
import shutil
import subprocess
from importlib.metadata import distribution
from typing import Any

Settings = dict[str, Any] | None

os.environ["MATURIN_NO_MISSING_BUILD_BACKEND_WARNING"] = "1"
maturin = importlib.import_module("maturin")

build_sdist = maturin.build_sdist
get_requires_for_build_sdist = maturin.get_requires_for_build_sdist
prepare_metadata_for_build_wheel = maturin.prepare_metadata_for_build_wheel
prepare_metadata_for_build_editable = maturin.prepare_metadata_for_build_editable


def needs_z3() -> bool:
    if "Z3_LIBRARY_PATH_OVERRIDE" in os.environ:
        return False
    if os.environ.get("RADO_Z3") == "wheel" or not shutil.which("pkg-config"):
        return True
    return subprocess.call(["pkg-config", "--exists", "z3"]) != 0


def get_requires_for_build_wheel(config_settings: Settings = None) -> list[str]:
    z3 = ["z3-solver>=5,<6"] if needs_z3() else []
    return [*maturin.get_requires_for_build_wheel(config_settings), *z3]


get_requires_for_build_editable = get_requires_for_build_wheel


def prepare(settings: Settings) -> Settings:
    """Shows cargo where libz3 is, and returns settings under which maturin copies it."""
    if needs_z3():
        z3 = distribution("z3-solver")
        folder = str(z3.locate_file("z3/lib"))
        os.environ.update(
            Z3_NO_PKG_CONFIG="1",
            Z3_SYS_Z3_VERSION=".".join(z3.version.split(".")[:3]),
            Z3_LIBRARY_PATH_OVERRIDE=folder,
            # The library brings its own C++ runtime.
            CXXSTDLIB="",
            LD_LIBRARY_PATH=os.pathsep.join(filter(None, [folder, os.environ.get("LD_LIBRARY_PATH")])),
        )
    # With no value, it picks the widest platform tag. For pip, its default is this machine only.
    arguments = ["--compatibility", "--auditwheel", "repair", *maturin.get_maturin_pep517_args(settings)]
    return {**(settings or {}), "maturin.build-args": arguments}


def build_wheel(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    return str(maturin.build_wheel(wheel_directory, prepare(config_settings), metadata_directory))


def build_editable(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    return str(maturin.build_editable(wheel_directory, prepare(config_settings), metadata_directory))
