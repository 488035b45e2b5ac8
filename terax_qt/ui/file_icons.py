"""A coloured icon for each type of file, for the explorer, tabs and pickers."""

from functools import lru_cache
from typing import NamedTuple

from terax_qt.ui.theme import Theme
from terax_qt.ui.theme.colours import mix, readable

# Places in the theme's terminal palette, so that the icons suit every theme.
_HUES = {
    "red": (1, 1),
    "orange": (1, 3),
    "yellow": (3, 3),
    "green": (2, 2),
    "cyan": (6, 6),
    "blue": (4, 4),
    "purple": (5, 5),
}
# An icon, its hue, then extensions and whole names.
_TYPES = """
mdi:language-python blue .py .pyi .pyw .pyx pyproject.toml requirements.txt pipfile
mdi:language-javascript yellow .js .mjs .cjs
mdi:language-typescript blue .ts .mts .cts tsconfig.json
mdi:react cyan .jsx .tsx
mdi:vuejs green .vue
mdi:language-html5 orange .html .htm .svelte .astro
mdi:language-css3 blue .css .less
mdi:sass purple .scss .sass
mdi:language-rust orange .rs cargo.toml
mdi:language-go cyan .go go.mod go.sum
mdi:language-c blue .c
mdi:language-c purple .h
mdi:language-cpp blue .cpp .cc .cxx
mdi:language-cpp purple .hpp .hh .hxx
mdi:language-csharp green .cs .csproj .sln
mdi:language-java red .java .jar .gradle
mdi:language-kotlin purple .kt .kts
mdi:language-swift orange .swift
mdi:language-ruby red .rb .erb .gemspec gemfile rakefile
mdi:language-php purple .php
mdi:language-lua blue .lua
mdi:language-haskell purple .hs
mdi:language-r blue .r
mdi:language-markdown blue .md .markdown .mdx
mdi:code-json yellow .json .jsonc .json5 .jsonl
mdi:xml orange .xml .plist .ui
mdi:nodejs green package.json .nvmrc .node-version
mdi:docker blue dockerfile containerfile .dockerignore compose.yaml docker-compose.yml
mdi:git orange .gitignore .gitattributes .gitmodules .gitkeep .git
mdi:terraform purple .tf .tfvars
mdi:graphql purple .graphql .gql
mdi:nix cyan .nix
mdi:powershell blue .ps1 .psm1
mdi:console green .sh .bash .zsh .fish .bat .cmd .bashrc .zshrc .profile
mdi:cog-outline purple .yaml .yml
mdi:cog-outline muted .toml .ini .cfg .conf .properties .editorconfig
mdi:hammer-wrench orange makefile justfile cmakelists.txt .mk .cmake
mdi:database-outline yellow .sql .sqlite .sqlite3 .db
mdi:table green .csv .tsv .xlsx .ods
mdi:notebook-outline orange .ipynb
mdi:key-variant yellow .env .pem .key .crt
mdi:lock-outline muted .lock package-lock.json pnpm-lock.yaml
mdi:scale-balance yellow license licence copying license.md license.txt
mdi:information-outline cyan readme readme.md readme.rst readme.txt
mdi:image-outline purple .png .jpg .jpeg .gif .webp .bmp .ico .avif .svg
mdi:music-note cyan .mp3 .wav .ogg .flac .m4a
mdi:movie-outline red .mp4 .mov .mkv .webm
mdi:format-font red .ttf .otf .woff .woff2
mdi:file-pdf-box red .pdf
mdi:zip-box-outline yellow .zip .tar .gz .tgz .xz .bz2 .7z .zst .whl .deb .rpm
mdi:plus-minus-variant green .diff .patch
mdi:code-tags cyan .dart .zig .ex .exs .erl .scala .clj .ml .pl .jl .proto .vim .tex
file-text muted .txt .log .rst
"""


class FileIcon(NamedTuple):
    """An icon's name and colour, as `ui.icons`, `Pane.icon` and a picker's `Item` take them."""

    name: str
    colour: str


ICONS = {
    key: (icon, hue)
    for icon, hue, *keys in map(str.split, _TYPES.strip().splitlines())
    for key in keys
}


def file_icon(file_name: str, theme: Theme) -> FileIcon:
    """Choose an icon by whole name, then by extension, then by the start, as in `.env.local`."""
    name = file_name.lower()
    keys = (name, "." + name.rpartition(".")[2] * ("." in name), name.rpartition(".")[0])
    icon, hue = next((ICONS[key] for key in keys if key in ICONS), ("file", "muted"))
    if hue not in _HUES:
        return FileIcon(icon, theme.muted)
    first, second = (theme.terminal.ansi[place] for place in _HUES[hue])
    return FileIcon(icon, _blend(first, second, theme.surface))


@lru_cache(maxsize=64)
def _blend(first: str, second: str, surface: str) -> str:
    return readable(mix(first, second, 0.5), surface)
