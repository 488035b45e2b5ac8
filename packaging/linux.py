"""The deb, the rpm, the tarball and the AppImage, each from the same frozen folder."""

import os
import shutil

import system_packages
from project import APP, BUILD, INSTALLER, MACHINE, ROOT, SUMMARY, VERSION, run

TOOLS = {"deb": "dpkg-deb", "rpm": "rpmbuild", "tar": "xz", "appimage": "appimagetool"}
# Debian package: the library that it supplies.
NEEDS = system_packages.LIBRARIES | {
    "libstdc++6": "libstdc++.so.6",
    "libssl3": "libssl.so.3",
    "libsqlite3-0": "libsqlite3.so.0",
    "libudev1": "libudev.so.1",
    "libgssapi-krb5-2": "libgssapi_krb5.so.2",
    "libwayland-cursor0": "libwayland-cursor.so.0",
    "libwayland-egl1": "libwayland-egl.so.1",
}


def install_tools(packages):
    """PyInstaller and `slimming` need binutils."""
    tools = {"objdump", *(TOOLS[name] for name in packages)}
    debian = {"objdump": "binutils", "rpmbuild": "rpm", "xz": "xz-utils"}
    if shutil.which("apt-get"):
        missing = [
            name for tool, name in debian.items() if tool in tools and not shutil.which(tool)
        ]
        system_packages.install(missing)


def deb(target):
    root = _system_tree()
    glibc = os.confstr("CS_GNU_LIBC_VERSION").split()[1]
    # Debian 13 and Ubuntu 24.04 renamed these for their 64-bit time.
    renamed = ("libasound2", "libglib2.0-0", "libssl3")
    needs = [f"{name}t64 | {name}" if name in renamed else name for name in NEEDS]
    fields = {
        "Package": "terax-qt",
        "Version": VERSION,
        "Architecture": {"x86_64": "amd64", "aarch64": "arm64"}[MACHINE],
        "Maintainer": "The Terax Qt project",
        "Section": "devel",
        "Priority": "optional",
        "Installed-Size": installed_bytes() // 1024,
        "Depends": ", ".join([f"libc6 (>= {glibc})", *needs]),
        "Recommends": ", ".join(system_packages.RECOMMENDED),
        "Description": SUMMARY,
    }
    (root / "DEBIAN").mkdir(0o755)
    (root / "DEBIAN" / "control").write_text("".join(f"{k}: {v}\n" for k, v in fields.items()))
    shutil.copy(INSTALLER / "apparmor-profile", root / "opt" / "terax-qt")
    for script in ("postinst", "postrm"):
        shutil.copy(INSTALLER / script, root / "DEBIAN")
    run("dpkg-deb", "--root-owner-group", "-Zxz", "--build", root, target)


def rpm(target):
    defines = {
        "_topdir": BUILD / "rpm",
        "_rpmdir": target.parent,
        "_build_name_fmt": target.name,
        "app_version": VERSION,
        "app_summary": SUMMARY,
        "app_needs": " ".join(f"{library}()(64bit)" for library in NEEDS.values()),
        "app_tree": _system_tree(),
    }
    options = [word for name, value in defines.items() for word in ("--define", f"{name} {value}")]
    run("rpmbuild", "-bb", "--quiet", *options, ROOT / "packaging" / "terax-qt.rpmspec")


def tar(target):
    folder = _app_in(_fresh_stage() / "terax-qt")
    for file in (INSTALLER / "install.sh", INSTALLER / "terax-qt.desktop"):
        shutil.copy(file, folder)
    shutil.copy(BUILD / "icon.png", folder / "terax-qt.png")
    run(
        "tar",
        "--owner=0",
        "--group=0",
        "-I",
        "xz -T0",
        "-cf",
        target,
        "-C",
        folder.parent,
        folder.name,
    )


def appimage(target):
    root = _system_tree()
    (root / "AppRun").symlink_to("opt/terax-qt/terax-qt")
    shutil.copy(INSTALLER / "terax-qt.desktop", root)
    shutil.copy(BUILD / "icon.png", root / "terax-qt.png")
    run("appimagetool", root, target, env=os.environ | {"ARCH": MACHINE})


def installed_bytes():
    return sum(path.lstat().st_size for path in APP.rglob("*"))


def _system_tree():
    root = _fresh_stage()
    _app_in(root / "opt" / "terax-qt")
    shared = {
        "applications/terax-qt.desktop": INSTALLER / "terax-qt.desktop",
        "icons/hicolor/256x256/apps/terax-qt.png": BUILD / "icon.png",
        "icons/hicolor/scalable/apps/terax-qt.svg": ROOT / "resources" / "icon.svg",
    }
    for name, source in shared.items():
        (copy := root / "usr" / "share" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, copy)
    (root / "usr" / "bin").mkdir()
    (root / "usr" / "bin" / "terax-qt").symlink_to("../../opt/terax-qt/terax-qt")
    return root


def _fresh_stage():
    shutil.rmtree(stage := BUILD / "stage", ignore_errors=True)
    stage.mkdir(0o755)
    return stage


def _app_in(folder):
    return shutil.copytree(APP, folder, symlinks=True, copy_function=os.link)
