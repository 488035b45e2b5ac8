# Run first on a host. Sets `session` to a new private folder in which programs may run, if there
# is such a place, and prints it with the system, the home folder, the user's shell and, under WSL,
# where the drives are.

for tool in find stat mktemp sed head; do
    command -v $tool >/dev/null || { echo "It lacks the program $tool" >&2; exit 1; }
done
session=
for runs in yes no; do
    for base in "${TMPDIR:-/tmp}" /tmp "$HOME" /dev/shm; do
        made=$(mktemp -d "${base%/}/.terax-qt.XXXXXXXX" 2>/dev/null) || continue
        echo '#!/bin/sh' >"$made/probe" && chmod +x "$made/probe"
        if [ $runs = no ] || "$made/probe" 2>/dev/null; then
            session=$made
            break 2
        fi
        rm -rf "$made"
    done
done
[ -n "$session" ] || { echo "It has no folder for temporary files" >&2; exit 1; }
# The app may end before it has sent files.sh, which sees to the folder from then on.
(
    trap '' HUP TERM
    while [ -d "$session" ] && [ ! -s "$session/files.sh" ] && kill -0 $$; do sleep 1; done
    [ -s "$session/files.sh" ] || rm -rf "$session"
) </dev/null >/dev/null 2>&1 &

shell=${SHELL:-$(sed -n "s/^[^:]*:[^:]*:$(id -u):.*://p" /etc/passwd 2>/dev/null | head -n 1)}
case $shell in
*/nologin | */false | "") shell=$(command -v bash || command -v sh) ;;
esac
[ -d "$HOME" ] || HOME=/
drives=$(wslpath -u 'C:\' 2>/dev/null)
printf '%s\0' "$session" "$(uname -s)" "$HOME" "$shell" "${drives%c*}"
