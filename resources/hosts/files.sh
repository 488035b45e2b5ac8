# File operations on an SSH, WSL or Docker host, in POSIX sh with GNU, BusyBox or BSD tools.
# A failure is a status other than 0, with the C locale's words for its cause on standard error.

LC_ALL=C
export LC_ALL

# MARK FUNCTION ARGUMENT…: prints the function's output, then its status and errors between marks.
answer() {
    mark=$1
    shift
    { errors=$("$@" 2>&1 >&3 3>&- </dev/null); } 3>&1
    printf '%s%s %s%s' "$mark" "$?" "$errors" "$mark"
}

fail() {
    printf '%s\n' "$1" >&2
    exit 1
}

# The mode in hexadecimal, the size, the time in seconds, and a text that holds its fraction.
if stat -c %s / >/dev/null 2>&1; then
    flag=-c details='%f %s %Y %y' links=%h version='%i %s %y' name=%n
else
    flag=-f details='%Xp %z %m %Fm' links=%l version='%i %z %Fm' name=%N
fi

# A link to something has two lines: its own, then its target's.
describe() {
    stat $flag "$details/-/" "$1" || exit
    if [ -L "$1" ]; then stat -L $flag "$details/-/" "$1" 2>/dev/null; fi
    return 0
}

enter() {
    cd -P "$1" 2>/dev/null && [ -r . ] || { ls "$1/." >/dev/null; exit 1; }
}

# An entry that vanishes meanwhile is no failure.
list_folder() {
    enter "$1"
    find . -mindepth 1 -maxdepth 1 -exec stat $flag "$details$name/" {} + 2>/dev/null
    find . -mindepth 1 -maxdepth 1 -type l -exec stat -L $flag "$details$name/" {} + 2>/dev/null
    return 0
}

# Unlike `readlink -f`, it goes on past a part that does not exist.
resolve() {
    rest=$1/ done= hops=0
    while [ -n "$rest" ]; do
        part=${rest%%/*} rest=${rest#*/}
        if [ "$part" = .. ]; then
            done=${done%/*}
        elif [ -z "$part" ] || [ "$part" = . ]; then
            continue
        elif [ -L "$done/$part" ] && [ $((hops += 1)) -le 40 ]; then
            target=$(readlink -n "$done/$part" && printf /) || exit
            case $target in /*) done= ;; esac
            rest=$target$rest
        else
            done=$done/$part
        fi
    done
    printf %s "${done:-/}"
}

# PATH LIMIT. A FIFO would block for ever.
read_file() {
    [ -f "$1" ] || [ -d "$1" ] || [ ! -e "$1" ] || fail "Not a regular file"
    [ -d "$1" ] && fail "Is a directory"
    if [ "$2" -gt 0 ]; then head -c "$2" "$1"; elif [ "$2" -lt 0 ]; then cat "$1"; fi
}

# NAME SIZE PATH, with the content on standard input. Prints where it waits for `commit`.
# The size is checked because a dropped link looks like the end of the content.
stage() {
    trap '' HUP PIPE
    file=$(resolve "$3" && printf /) && file=${file%/} || exit
    staged=${file%/*}/$1
    if [ -e "$file" ]; then
        [ -d "$file" ] && fail "Is a directory"
        [ -f "$file" ] || fail "Not a regular file"
        (: >>"$file") || exit
        [ -w "${file%/*}/" ] || staged=$session/$1
    else
        ls -d "${file%/*}/." >/dev/null || exit
    fi
    trap 'rm -f "$staged"' EXIT
    if [ -e "$file" ]; then (umask 77 && cp -a "$file" "$staged") || exit; fi
    cat >"$staged" || exit
    [ $(wc -c <"$staged") -eq "$2" ] || fail "Input/output error"
    dd if=/dev/null of="$staged" conv=notrunc,fsync 2>/dev/null
    trap - EXIT
    printf '%s\0%s' "$staged" "$file"
}

# STAGED FILE PATH. In place where a rename would part hard links or is not permitted.
commit() {
    trap '' HUP PIPE
    staged=$1
    trap 'rm -f "$staged"' EXIT
    if [ -e "$2" ] && { [ "${1%/*}" != "${2%/*}" ] || [ "$(stat $flag $links "$2")" -gt 1 ]; }; then
        overwrite "$1" "$2"
    else
        mv -f "$1" "$2"
    fi && describe "$3"
}

# The file grows first: a full disk then fails before any old byte has changed.
overwrite() {
    old=$(wc -c <"$2")
    tail -c +$((old + 1)) "$1" >>"$2" || { cut_to $old "$2"; return 1; }
    cat "$1" 1<>"$2" && cut_to $(wc -c <"$1") "$2"
}

cut_to() {
    dd if=/dev/null of="$2" bs=1 seek="$1" 2>/dev/null
}

exists() {
    [ -e "$1" ] || [ -L "$1" ]
}

# SOURCE TARGET SAME: where letter case is ignored, "a" to "A" finds the source at the target.
rename() {
    exists "$2" && ! { [ -n "$3" ] && [ "$1" -ef "$2" ]; } && fail "File exists"
    mv "$1" "$2"
}

make_folder() {
    mkdir -p "$1"
}

remove() {
    exists "$1" || fail "No such file or directory"
    rm -rf "$1"
}

# PATH NAME RECORD, by the freedesktop.org specification; macOS keeps no record.
trash() {
    exists "$1" || fail "No such file or directory"
    can=${XDG_DATA_HOME:-$HOME/.local/share}/Trash
    [ -n "$3" ] && into=$can/files || into=$HOME/.Trash
    (umask 77 && mkdir -p "$into" ${3:+"$can/info"}) || exit
    free=$2 count=1
    while exists "$into/$free" || exists "$can/info/$free.trashinfo"; do
        free="$2 $((count += 1))"
    done
    [ -z "$3" ] || printf %s "$3" >"$can/info/$free.trashinfo" || exit
    mv "$1" "$into/$free" || { rm -f "$can/info/$free.trashinfo"; exit 1; }
}

which() {
    case $1 in */*) [ -f "$1" ] && [ -x "$1" ] && printf %s "$1"; return 0 ;; esac
    rest=$PATH:
    while [ -n "$rest" ]; do
        found=${rest%%:*}/$1 rest=${rest#*:}
        [ -f "$found" ] && [ -x "$found" ] && printf %s "$found" && break
    done
    return 0
}

# Triples of ID, "deep" or "flat", and FOLDER. For each that differs from its last listing, prints
# a NUL, the ID, and the lines that came or went.
changes() {
    while [ $# -gt 0 ]; do
        old=$session/watch-$1
        (snapshot "$2" "$3") 2>/dev/null | head -n 200000 >"$old.new"
        if [ -e "$old" ] && ! cmp -s "$old" "$old.new" 2>/dev/null; then
            printf '\0%s\n' "$1"
            sort "$old" "$old.new" | uniq -u
        fi
        mv -f "$old.new" "$old"
        shift 3
    done
}

begin_watch() {
    (enter "$3") && changes "$@"
}

end_watch() {
    for id; do rm -f "$session/watch-$id"; done
}

snapshot() {
    cd -P "$2" && echo '|.' || return
    [ "$1" = deep ] && set -- || set -- -maxdepth 1
    find . -mindepth 1 "$@" ! -type d -exec stat $flag "$version|$name" {} + -o \
        -exec stat $flag "%i|$name" {} + \( -name node_modules -o -path '*/.git/objects' \) -prune
}

# One line for each process: its ID, its parent's and its group's.
processes() {
    if [ -e /proc/self/stat ]; then
        cat /proc/[0-9]*/stat 2>/dev/null | sed 's/ (.*) . / /' | cut -d ' ' -f 1-3
    else
        ps -A -o pid= -o ppid= -o pgid=
    fi
}

# SIGNAL PID…; a negative one is a group.
signal() {
    number=$1
    shift
    for pid; do kill -s "$number" -- "$pid" || kill "-$number" "$pid"; done 2>/dev/null
    return 0
}

folder_of() {
    if [ -e /proc/self/stat ]; then
        readlink -n "/proc/$1/cwd"
    else
        lsof -a -p "$1" -d cwd -Fn | sed -n 's/^n//p' | tr -d '\n'
    fi
}

# The name of the job in the foreground of PID's terminal, unless that is PID itself.
foreground_of() {
    if [ -e /proc/self/stat ]; then
        set -- "$1" $(sed 's/.*) //' "/proc/$1/stat")
        [ "$7" -gt 0 ] && [ "$7" != "$1" ] || return 0
        cat /proc/[0-9]*/stat 2>/dev/null | sed -n "s/^[0-9]* (\(.*\)) . [0-9]* $7 .*/\1/p"
    else
        group=$(ps -o tpgid= -p "$1")
        [ $group = "$1" ] || ps -c -o comm= -g $group
    fi
}

# The names of the shell PID's jobs: its children in another process group. The helpers of its
# prompt stay in the shell's own group.
jobs_of() {
    if [ -e /proc/self/stat ]; then
        cat /proc/[0-9]*/stat 2>/dev/null | sed -n 's/^[0-9]* (\(.*\)) \(. [0-9]* [0-9]*\) .*/\2 \1/p'
    else
        ps -A -c -o state= -o ppid= -o pgid= -o comm=
    fi | while read -r state parent group name; do
        [ "$parent" != "$1" ] || [ "$group" = "$1" ] || [ -z "${state##Z*}" ] || printf '%s\n' "$name"
    done
}

# When the link ends, however it ends, nothing of ours stays behind. A kept terminal may outlive
# the link, and its shell still needs the folder.
leave() {
    trap '' HUP PIPE
    for record in "$session"/pid-*; do
        read -r pid <"$record" && signal HUP "-$pid" "$pid"
    done 2>/dev/null
    if has_kept; then
        (while has_kept; do sleep 2; done; rm -rf "$session") </dev/null >/dev/null 2>&1 3>&- &
    else
        rm -rf "$session"
    fi
}

has_kept() {
    for record in "$session"/kept-*; do
        read -r pid <"$record" && kill -0 "$pid" && return
    done 2>/dev/null
    return 1
}

# RECORD of a kept terminal. Its shell passes the signal on to its jobs.
end_kept() {
    read -r pid <"$1" && signal HUP "-$pid" "$pid"
}
