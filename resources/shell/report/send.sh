# Writes a report as escape sequences. The format is in terax_qt/hosts/shell_report.py.
# Its input is the secret on one line, then the records. Given the secret as an argument instead, it
# reports its own environment, which serves for a shell that has no script here.

if [ $# -gt 0 ]; then
    { printf '%s\n' "$1"; /usr/bin/env -0; } | /bin/sh "$0"
    exit
fi
PATH=/usr/bin:/bin:$PATH
format='\033]7718;%s;%s;%s\007'
[ -n "${TMUX-}" ] && format='\033Ptmux;\033'$format'\033\\'
IFS= read -r secret
{ base64 | tr -d '\r\n' | fold -w 900; printf '\n\n'; } | {
    index=0
    while IFS= read -r piece; do
        printf "$format" "$secret" "$index" "$piece"
        index=$((index + 1))
    done
}
