"""Chooses the dependencies for the computer that installs pentogame, from pyproject.toml.

Environment markers cannot do this. They do not see glibc, some pips crash on comparing
`platform_release`, and an x64 Python on Windows on Arm reports the machine as Arm.
"""

from hatchling.metadata.plugin.interface import MetadataHookInterface
from packaging.tags import platform_tags


def dependencies_for(platforms, config):
    """`platforms` are the platform tags of the wheels that a computer can install."""
    platforms = set(platforms)
    dependencies = list(config["everywhere"])
    for part in config["parts"]:
        if platforms.intersection(part["wheels"]):
            dependencies += part["dependencies"]
    return dependencies


class DependenciesHook(MetadataHookInterface):
    def update(self, metadata):
        metadata["dependencies"] = dependencies_for(platform_tags(), self.config)
