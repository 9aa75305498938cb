"""The oldest system of each kind in the README's table."""

from dataclasses import dataclass

from packaging.tags import mac_platforms

PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")


@dataclass(frozen=True)
class System:
    name: str
    sys_platform: str
    target: str
    """As uv names it."""
    platforms: tuple[str, ...]
    """The tags of the wheels that it can install."""
    pythons: tuple[str, ...] = PYTHONS
    macos: str = "13.0"


def linux(machine, glibc, pythons=PYTHONS):
    platforms = tuple(f"manylinux_2_{minor}_{machine}" for minor in range(5, glibc + 1))
    platforms += (f"manylinux2010_{machine}", f"manylinux2014_{machine}")
    target = f"{machine}-manylinux_2_{glibc}"
    return System(f"Linux {machine}, glibc 2.{glibc}", "linux", target, platforms, pythons)


def mac(machine, version):
    platforms = tuple(mac_platforms((version, 0), machine))
    target = f"{machine.replace('arm64', 'aarch64')}-apple-darwin"
    return System(f"macOS {version} {machine}", "darwin", target, platforms, macos=f"{version}.0")


SYSTEMS = [
    linux("x86_64", 34),
    linux("x86_64", 28, PYTHONS[:3]),
    linux("aarch64", 39),
    mac("arm64", 15),
    mac("arm64", 13),
    mac("x86_64", 13),
    System("Windows x64", "win32", "x86_64-pc-windows-msvc", ("win_amd64",)),
    System("Windows Arm", "win32", "aarch64-pc-windows-msvc", ("win_arm64",), PYTHONS[2:]),
]
