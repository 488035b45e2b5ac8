# Reports bash's exported variables, aliases and functions, when they have changed.

__terax_send=${BASH_SOURCE[0]%/*}/send.sh

# SECRET WITH_DEFINITIONS
__terax_describe() {
    local name IFS=$'\n'
    builtin printf '%s\n' "$1"
    /usr/bin/env -0
    [[ -n $2 ]] || return 0
    set -f
    builtin printf 'definitions =%s\0' "$BASH"
    shopt -q extglob && builtin printf 'setup =shopt -s extglob\0'
    for name in $(builtin compgen -a); do
        builtin printf 'alias %s=' "$name"
        builtin alias -- "$name"
        builtin printf '\0'
    done
    for name in $(builtin compgen -A function); do
        [[ $name == __terax_* || $name == _[!_]* ]] && continue # ours, and completions
        builtin printf 'function %s=' "$name"
        builtin declare -f -- "$name"
        builtin printf '\0'
    done
}

# What tells one state from another. Call it in a subshell.
__terax_fingerprint() {
    builtin unset PWD OLDPWD
    builtin printf '%s' "${__terax_client-}"
    builtin alias -p
    builtin printf '\3'
    builtin export -p
}

# SECRET FINGERPRINT LAST_HISTORY_ENTRY. Even listing the functions takes longer than a prompt may,
# so that waits for a line that could have defined one.
__terax_report() {
    local definitions=
    [[ $3 != "${__terax_entry-}" ]] && case $3 in
        *'()'* | *'function '* | *'source '* | *'eval '* | *'unset '* | *[\ \;\&]'. '*) definitions=1 ;;
    esac
    __terax_entry=$3
    [[ -z $definitions && $2 == "${__terax_seen-}" ]] && return 0
    local aliases
    IFS= builtin read -r -d $'\3' aliases <<<"$2" || :
    [[ -n ${__terax_seen-} && $aliases == "${__terax_aliases-}" ]] || definitions=1
    __terax_seen=$2 __terax_aliases=$aliases
    (__terax_describe "$1" "$definitions" | /bin/sh "$__terax_send") || :
}

# SECRET. For a shell that draws no prompt: the tools that follow the folder get their turn first.
__terax_report_once() {
    local hook
    for hook in _direnv_hook _mise_hook _pyenv_virtualenv_hook; do
        builtin declare -F "$hook" >/dev/null && "$hook"
    done
    __terax_describe "$1" 1 | /bin/sh "$__terax_send"
}
