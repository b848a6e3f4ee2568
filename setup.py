"""What pyproject.toml cannot say: cffi's build hook, and packages that lie in more than one folder."""

from setuptools import find_namespace_packages, setup

setup(
    cffi_modules=["bindings/build.py:core", "bindings/build.py:simulator"],
    # MANIFEST.in is for the source archive alone. In a wheel, the simulator is compiled and needs no source.
    include_package_data=False,
    # The C sources ship in the package, for `vox54 export`.
    packages=[
        *find_namespace_packages("host", include=["vox54", "vox54.*"], exclude=["*__pycache__"]),
        "vox54.fixedpoint",
        "vox54.dsp",
        *(f"vox54.dsp.{name}" for name in find_namespace_packages("dsp", exclude=["c54x.simulator", "__pycache__"])),
    ],
)
