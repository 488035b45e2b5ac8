# Terax Qt's marks for bash 3.2 and later. It does nothing in other terminals, so it is safe to
# source at the end of any ~/.bashrc. The marks are in terax_qt/vt/blocks/marks.py.

[[ $- == *i* && -z ${__terax_loaded-} ]] || return 0
[[ -n ${__terax_secret-}${LC_TERAX_QT-}${TMUX-} ]] || return 0
__terax_loaded=1
__terax_secret=${__terax_secret:-${LC_TERAX_QT-}}
__terax_version=$((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1]))
__terax_hook=__terax_prompt
__terax_top=$'\1\e]7717;;top;line\a\2'
__terax_input=$'\1\e]7717;;input\a\2'
__terax_more=$'\1\e]7717;;more\a\2'
# PS0 is expanded by the shell itself, so it can put back a hook that a command threw away.
__terax_mend='${__terax_hook#"${PROMPT_COMMAND[7717]:=$__terax_hook}"}'
__terax_ps0='$(__terax_start "$?")'

# FIELDS TEXT
__terax_mark() {
    [[ -n $__terax_secret ]] || return 0
    local text=${2//\%/%25} format='\e]7717;%s;%s;%s\a'
    text=${text//$'\n'/%0A}
    text=${text//$'\t'/%09}
    [[ -n ${TMUX-} ]] && format='\ePtmux;\e'$format'\e\\'
    printf "$format" "$__terax_secret" "$1" "${text//[[:cntrl:]]/}"
}

# History is the only record of the line. When bash did not store it, the entry is an older one,
# and the terminal reads the line from the screen instead.
__terax_start() {
    local entry number kind=start
    entry=$(HISTTIMEFORMAT= builtin history 1)
    entry=${entry#"${entry%%[0-9]*}"}
    number=${entry%%[!0-9]*}
    ((${number:-0} >= ${__terax_next:-1})) || kind=guess
    # The subshells of a prompt come here too, and no line has been entered then.
    [[ $kind == guess && -n ${2-} ]] && ((BASH_SUBSHELL)) && return 0
    __terax_mark "$kind${2-};$1" "${entry:${#number}+2}"
} 2>/dev/null

# For a bash without PS0. The arguments are the last status and $_, which a trap must hand back.
# A subshell cannot tell its parent that it has reported the line, hence `-once`.
__terax_debug() {
    if [[ -n ${__terax_waiting-} && -z ${COMP_LINE-}${READLINE_LINE+set} ]]; then
        __terax_waiting=
        [[ -z ${__terax_traces-} ]] || set +T
        [[ $BASH_COMMAND == __terax_* ]] || __terax_start "$1" -once >/dev/tty
        [[ -z ${__terax_folder-} ]] || __terax_nest "$BASH_COMMAND"
    fi
    return 0
}

__terax_keep_status() {
    __terax_status=$?
    return "$__terax_status"
}

__terax_look_back() {
    HISTTIMEFORMAT= builtin history 1
    builtin printf '\n\2'
    [[ -z ${__terax_own-} ]] || __terax_fingerprint
}

__terax_prompt() {
    local status=$? traced=${-//[^x]/}
    set +x
    ((__terax_version >= 501)) || status=${__terax_status:-0}
    [[ -n ${TMUX-} ]] && __terax_follow_tmux
    [[ -n ${__terax_nested-} ]] && __terax_unnest
    # One subshell serves both, since each costs about as much as all the rest.
    local past=$(__terax_look_back) entry
    entry=${past:0:500} entry=${entry%%$'\2'*}
    [[ -n ${__terax_own-} ]] && __terax_report "$__terax_own" "${past#*$'\2'}" "$entry" >/dev/tty
    __terax_mark "prompt;$status;$HOSTNAME" "$PWD" >/dev/tty
    PS1=${PS1-} PS2=${PS2-}
    # By name: a virtualenv exports PS1, and in another shell these then expand to nothing.
    local top='${__terax_top-}' input='${__terax_input-}' more='${__terax_more-}'
    PS1=${PS1//"$top"/} PS2=${PS2//"$more"/}
    PS1=${PS1//"$input"/}
    if ! shopt -q promptvars; then
        top='\[\e]7717;;top;line\a\]' input='\[\e]7717;;input\a\]' more='\[\e]7717;;more\a\]'
    fi
    PS1=${PS1//"$top"/}
    PS1=$top${PS1//"$input"/}$input
    PS2=${PS2//"$more"/}$more
    __terax_next=${entry#"${entry%%[0-9]*}"}
    __terax_next=$((${__terax_next%%[!0-9]*} + 1))
    if ((__terax_version >= 404)) && shopt -q promptvars; then
        PS0=${PS0-}
        PS0=${PS0//"$__terax_ps0"/}$__terax_ps0
        export -n PS0
    fi
    __terax_stay_last
    __terax_end_for_preexec && __bp_preexec_interactive_mode=on
    if ((__terax_version < 404)) || ! shopt -q promptvars; then
        # Until the line starts, subshells inherit the trap, so that `(make)` is a block too.
        __terax_traces=
        [[ $- == *T* ]] || { __terax_traces=1 && set -T; }
        __terax_waiting=1
    fi
    [[ -n $traced ]] && set -x
    return 0
} 2>/dev/null

# bash-preexec takes the first command after its last hook for the user's. Ours is the last.
__terax_end_for_preexec() {
    declare -F __bp_interactive_mode >/dev/null || return
    __bp_interactive_mode() { :; }
}

# Hooks that rebuild PS1 must run first. Each element of the array sees the command's own $? and
# PIPESTATUS, and element 0 stays the user's, so assigning a string works as it always did.
__terax_stay_last() {
    if ((__terax_version >= 501)); then
        local hook hooks=("${PROMPT_COMMAND[0]-}")
        PROMPT_COMMAND[7717]=${PROMPT_COMMAND[7717]:-$__terax_hook} # makes an array of a string
        for hook in "${PROMPT_COMMAND[@]:1}"; do
            [[ $hook == "$__terax_hook" ]] || hooks+=("$hook")
        done
        PROMPT_COMMAND=("${hooks[@]}")
        PROMPT_COMMAND[7717]=$__terax_hook
    elif [[ ${PROMPT_COMMAND-} != __terax_keep_status*"$__terax_hook" ]]; then
        local hooks=${PROMPT_COMMAND-}
        hooks=${hooks//__terax_keep_status/:}
        PROMPT_COMMAND=__terax_keep_status$'\n'${hooks//$__terax_hook/:}$'\n'$__terax_hook
        export -n PROMPT_COMMAND
    fi
}

# A tmux session outlives the pane that started it, so ask who is attached now.
__terax_follow_tmux() {
    local setting
    setting=$(tmux display-message -p '#{client_pid}:' \; show-environment LC_TERAX_QT)
    __terax_client=${setting%%:*} setting=${setting#*:?}
    [[ $setting == *=* ]] && __terax_secret=${setting#*=}
    [[ $setting == -* ]] && __terax_secret=
}

if [[ -n ${TMUX-} ]]; then
    tmux set-option -p allow-passthrough on \; set-option -g 'update-environment[7717]' LC_TERAX_QT
fi 2>/dev/null
((__terax_version >= 501)) && __terax_ps0+=$__terax_mend
if ((__terax_version < 404)) || ! shopt -q promptvars; then
    # A DEBUG trap of the user's own comes first: without ours there are prompts but no blocks.
    [[ -n $(trap -p DEBUG) ]] || trap '__terax_debug "$?" "$_"' DEBUG
fi
__terax_end_for_preexec
__terax_stay_last
