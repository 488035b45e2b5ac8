#!/bin/bash
# As root: installs the deb, runs smoke.py on it as an ordinary user under X and under Wayland, and
# removes it again. Needs xvfb, weston and desktop-file-utils.
set -euo pipefail
deb=$(realpath "${1:?usage: smoke-deb.sh PACKAGE.deb}")
root=$(cd "$(dirname "$0")/.." && pwd)
user=terax-smoke
home=$(mktemp -d)

clean_up() {
  cd /
  userdel --force "$user" || true
  rm -rf "$home"
  apt-get -q remove -y terax-qt
}
trap clean_up EXIT

DEBIAN_FRONTEND=noninteractive apt-get -q install -y "$deb"
desktop-file-validate /usr/share/applications/terax-qt.desktop

# A copy, because the checkout may be in a folder that this user cannot enter.
(cd "$root" && cp --parents packaging/smoke.py "$home")
mkdir -m 700 "$home/run"
useradd --home-dir "$home" --no-create-home --shell /bin/bash "$user"
chown -R "$user" "$home"
cd "$home"

as_user() {
  runuser -u "$user" -- env -i HOME="$home" PATH=/usr/bin:/bin XDG_RUNTIME_DIR="$home/run" "$@"
}

echo "==> Under X"
as_user xvfb-run -a -s '-screen 0 1280x800x24' python3 packaging/smoke.py /usr/bin/terax-qt

echo "==> Under Wayland"
# shellcheck disable=SC2016  # the inner shell expands these
as_user WAYLAND_DISPLAY=smoke QT_QPA_PLATFORM=wayland bash -ec '
  weston --backend=headless-backend.so --use-pixman --socket=smoke --log=weston.log &
  trap "kill $!" EXIT
  until [ -S "$XDG_RUNTIME_DIR/smoke" ]; do kill -0 $!; sleep 0.1; done
  python3 packaging/smoke.py /usr/bin/terax-qt'
