"""Packs a build on Debian into an archive that runs wherever it is unpacked, on any Linux that is no older.

usage: archive.py BUILD_FOLDER
"""

import functools
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

# The system's own, since its graphics drivers are built against them.
RUNTIME_PACKAGES = {"libc6", "libgcc-s1", "libstdc++6"}
# Compiled into Kiln, so no list of shared libraries shows them.
BUILT_IN_PACKAGES = {
    "glslang-dev", "libcadical-dev", "libcli11-dev", "libeigen3-dev", "libopenblas-dev", "libstb-dev", "libvkfft-dev",
    "libvulkan-dev", "libvulkan-volk-dev", "nlohmann-json3-dev", "spirv-tools",
}
SYSTEM_LIBRARIES = Path("/usr/lib/x86_64-linux-gnu")
QT_PLUGINS = [
    "platforms/libqxcb.so", "platforms/libqoffscreen.so",
    "platforminputcontexts/libcomposeplatforminputcontextplugin.so",
    "iconengines/libqsvgicon.so", "imageformats/libqgif.so", "imageformats/libqjpeg.so", "imageformats/libqsvg.so",
]
FONTS = [Path("/usr/share/fonts/truetype/dejavu", name) for name in ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf")]


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE).stdout


@functools.cache
def package_of(file: Path) -> str:
    """dpkg knows a file under /lib or under /usr/lib, which are one folder."""
    pattern = "*" + str(file.resolve()).removeprefix("/usr")
    return output_of("dpkg-query", "--search", pattern).split(":")[0]


def libraries_of(binary: Path) -> set[Path]:
    """All that it loads, directly or not."""
    listing = output_of("ldd", binary)
    if "not found" in listing:
        sys.exit(f"{binary} lacks a library:\n{listing}")
    return {Path(path) for path in re.findall(r"=> (.+) \(0x", listing)}


def binaries_in(folder: Path) -> list[Path]:
    files = [*folder.glob("bin/kiln*"), *folder.glob("lib/**/*.so*")]
    return [file for file in files if not file.is_symlink()]


class Archive:
    """The folder that is packed, and the Debian packages that its files came from."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.packages = set(BUILT_IN_PACKAGES)

    def bundle(self, file: Path, place: str) -> None:
        (self.folder / place).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, self.folder / place)
        self.packages.add(package_of(file))

    def install_kiln(self, build: Path) -> None:
        output_of("cmake", "--install", build, "--strip", "--prefix", self.folder)
        output_of("cmake", "--install", build, "--strip", "--prefix", self.folder / "python", "--component", "python")
        # The Python package shares the programs' libraries and presets.
        package = self.folder / "python" / "kiln"
        shutil.move(package / "lib" / "libkiln_c.so", self.folder / "lib")
        for name in ("lib", "share"):
            shutil.rmtree(package / name)
            (package / name).symlink_to(f"../../{name}")

    def bundle_what_is_opened_by_name(self) -> None:
        self.bundle(SYSTEM_LIBRARIES / "libvulkan.so.1", "lib/libvulkan.so.1")
        for plugin in QT_PLUGINS:
            self.bundle(SYSTEM_LIBRARIES / "qt6" / "plugins" / plugin, f"lib/plugins/{plugin}")
        (self.folder / "bin" / "qt.conf").write_text("[Paths]\nPlugins = ../lib/plugins\n")
        for font in FONTS:
            self.bundle(font, f"share/kiln/fonts/{font.name}")

    def bundle_libraries(self) -> None:
        needed = {library for binary in binaries_in(self.folder) for library in libraries_of(binary)}
        for library in sorted(needed):
            if not library.is_relative_to(self.folder) and package_of(library) not in RUNTIME_PACKAGES:
                self.bundle(library, f"lib/{library.name}")
        for binary in binaries_in(self.folder):
            way = os.path.relpath(self.folder / "lib", binary.parent)
            output_of("patchelf", "--set-rpath", f"$ORIGIN/{way}", binary)

    def write_notices(self) -> None:
        notices = self.folder / "share" / "doc" / "kiln" / "notices"
        shutil.copytree("/usr/share/common-licenses", notices / "common-licenses")
        lines = [
            "This archive holds files of these Debian packages, or code compiled from them. The notice of each is",
            "beside this file, and the licences that the notices refer to are in common-licenses. The source code of",
            "each version is at https://snapshot.debian.org/package/SOURCE/VERSION/.",
            "",
            "PACKAGE SOURCE VERSION",
        ]
        for package in sorted(self.packages):
            shutil.copyfile(f"/usr/share/doc/{package}/copyright", notices / f"{package}.txt")
            lines.append(output_of("dpkg-query", "-W", "-f", "${Package} ${source:Package} ${source:Version}", package))
        (notices / "README").write_text("\n".join(lines) + "\n")

    def pack(self, file: Path) -> None:
        def without_owner(entry: tarfile.TarInfo) -> tarfile.TarInfo:
            entry.uid = entry.gid = 0
            entry.uname = entry.gname = "root"
            return entry

        with tarfile.open(file, "w:gz", compresslevel=6) as packed:
            packed.add(self.folder, self.folder.name, filter=without_owner)


def main() -> None:
    build = Path(sys.argv[1]).resolve()
    version = output_of(build / "bin" / "kiln-cli", "--version").split()[1]
    name = f"kiln-{version}-linux-x86_64"
    with tempfile.TemporaryDirectory(dir=build) as scratch:
        archive = Archive(Path(scratch, name))
        archive.install_kiln(build)
        archive.bundle_what_is_opened_by_name()
        archive.bundle_libraries()
        archive.write_notices()
        archive.pack(Path(scratch, "packed"))
        Path(scratch, "packed").replace(build / f"{name}.tar.gz")
    print(f"Made {build / name}.tar.gz")


if __name__ == "__main__":
    main()
