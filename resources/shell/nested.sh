# For bash and zsh: gives marks to a shell that is started by hand, as by `exec zsh` or `bash`.
# Its name is a function for that one line only, so `command -v zsh` and scripts see no difference.

# COMMAND, as it was typed
__terax_nest() {
    local line="$1 " word
    word=${line%% *} line=${line#* }
    case $word in
        '$SHELL' | '"$SHELL"' | '${SHELL}') word=$SHELL ;;
        omz) [[ $line == 'reload ' ]] && word=exec ;;
    esac
    case ${word##*/}:$line in
        *[\<\>]*) return 0 ;; # a function would take its redirections back
        exec:?*) ;;
        bash:* | zsh:* | fish:* | nu:*) [[ $line == '' || $line == -[il]' ' || $line == '--login ' ]] || return 0 ;;
        *) return 0 ;;
    esac
    [[ $word == *[!A-Za-z0-9_./-]* || -n ${__terax_nested-} ]] && return 0
    typeset -f "$word" >/dev/null && return 0
    __terax_nested=$word
    eval "function $word { __terax_launch $word \"\$@\"; }"
}

__terax_unnest() {
    [[ -z ${__terax_nested-} ]] || unset -f "$__terax_nested"
    __terax_nested=
}

# The words of the command. `shell/integration` starts a pane's own shell in the same way.
__terax_launch() {
    __terax_unnest
    local typed how=command login=
    typed=("$@")
    [[ $1 == exec ]] && how=exec && shift
    [[ $how == exec && ${1-} == -l ]] && login=-l && shift
    local program=${1-} name=${1-}
    name=${name##*/}
    case $name:$#:${2-} in
        *:2:-l | *:2:--login) login=-l ;;
        *:1: | *:2:-i) ;;
        *) name= ;;
    esac
    if [[ ! -t 0 || ! -t 1 || ! -r $__terax_folder/terax.$name ]] || ! command -v "$program" >/dev/null; then
        "${typed[@]}"
        return
    fi
    # Afterwards this shell has to report all of its environment again.
    __terax_seen= __terax_names=
    { local -x TERAX_QT_SECRET="$__terax_secret"; [[ -z ${__terax_own-} ]]; } 2>/dev/null ||
        local -x TERAX_QT_REPORT="$__terax_folder/report/report.$name"
    case $name in
        bash)
            local -x TERAX_QT_BASH_LOGIN="$login" TERAX_QT_BASH_RC="${login:+/dev/null}"
            $how "$program" --rcfile "$__terax_folder/bashrc" -i
            ;;
        zsh)
            [[ -z ${ZDOTDIR+set} ]] || local -x TERAX_QT_ZDOTDIR="$ZDOTDIR"
            ZDOTDIR=$__terax_folder/zsh $how "$program" $login
            ;;
        fish) $how "$program" $login --init-command "source '$__terax_folder/terax.fish'" ;;
        nu) $how "$program" $login --execute "source r#'$__terax_folder/terax.nu'#" ;;
    esac
}
