# PyInstaller's recipe. `build.py` runs it, after drawing the icons into `build/`.
import sys

sys.path.insert(0, SPECPATH)
import contents
from project import BUILD, IDENTIFIER, ROOT, VERSION

analysis = Analysis(
    [str(ROOT / "packaging" / "entry.py")],
    pathex=[str(ROOT)],
    hiddenimports=contents.modules_imported_by_name(),
    datas=[
        (str(ROOT / "resources"), "terax_qt/_data/resources"),
        (str(ROOT / "themes"), "terax_qt/_data/themes"),
        *contents.package_files(),
    ],
    excludes=contents.unused_modules(),
    runtime_hooks=[str(ROOT / "packaging" / "defer_qt.py")],
)
analysis.binaries, analysis.datas = contents.trim(analysis.binaries, analysis.datas)
(BUILD / "bundled.txt").write_text("\n".join(entry[1] for entry in analysis.binaries))
archive = PYZ(analysis.pure)


def executable(name, console):
    icon = {"win32": "icon.ico", "darwin": "icon.icns"}.get(sys.platform)
    return EXE(
        archive,
        analysis.scripts,
        exclude_binaries=True,
        name=name,
        console=console,
        icon=icon and str(BUILD / icon),
    )


# On Windows a program either has a console or has none, so the shortcut gets one of its own.
executables = [executable("terax-qt", console=sys.platform != "darwin")]
if sys.platform == "win32":
    executables.append(executable("TeraxQt", console=False))
folder = COLLECT(*executables, analysis.binaries, analysis.datas, name="terax-qt")

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Terax Qt.app",
        icon=str(BUILD / "icon.icns"),
        bundle_identifier=IDENTIFIER,
        version=VERSION,
        info_plist={
            "NSHighResolutionCapable": True,
            "NSMicrophoneUsageDescription": "Terax Qt records while you dictate a message.",
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "Folder or text",
                    "CFBundleTypeRole": "Editor",
                    "LSHandlerRank": "Alternate",
                    "LSItemContentTypes": ["public.folder", "public.text", "public.source-code"],
                }
            ],
        },
    )
