# Terax Qt's marks for zsh 5.0 and later. It does nothing in other terminals, so it is safe to
# source at the end of any ~/.zshrc. The marks are in terax_qt/vt/blocks/marks.py.

[[ -o interactive && -z ${__terax_loaded-} ]] || return 0
[[ -n ${__terax_secret-}${LC_TERAX_QT-}${TMUX-} ]] || return 0
typeset -g __terax_loaded=1 __terax_secret=${__terax_secret:-${LC_TERAX_QT-}}
typeset -g __terax_top=$'%{\e]7717;;top;all\a%}'
typeset -g __terax_input=$'%{\e]7717;;input\a%}'
typeset -g __terax_more=$'%{\e]7717;;more\a%}'
typeset -g __terax_eol=$'%{\e]7717;'$__terax_secret$';eol\a%}'
typeset -ga precmd_functions preexec_functions

# FIELDS TEXT
__terax_mark() {
    emulate -L zsh -o no_xtrace
    [[ -n $__terax_secret ]] || return 0
    local text=${${${2//\%/%25}//$'\n'/%0A}//$'\t'/%09} format='\e]7717;%s;%s;%s\a'
    [[ -n ${TMUX-} ]] && format='\ePtmux;\e'$format'\e\\'
    builtin printf $format $__terax_secret $1 "${text//[[:cntrl:]]/}" >/dev/tty
}

__terax_unwrap() {
    emulate -L zsh -o no_xtrace
    PS1=${${PS1//$__terax_top/}//$__terax_input/}
    PS2=${PS2//$__terax_more/}
}

__terax_start() {
    emulate -L zsh -o no_xtrace
    __terax_unwrap
    typeset -g __terax_line=${1:-$3}
    __terax_mark 'start;0' "${1:-$3}"
    local part
    [[ -z ${__terax_folder-} ]] || for part in ${(f)${3// && /$'\n'}}; do __terax_nest $part; done
} 2>/dev/null

__terax_prompt() {
    local code=$? percent=${options[promptpercent]}
    emulate -L zsh -o no_xtrace
    [[ -n ${TMUX-} ]] && __terax_follow_tmux
    [[ -n ${__terax_nested-} ]] && __terax_unnest
    [[ -n ${__terax_own-} ]] && __terax_report $__terax_own "${__terax_line-}" >/dev/tty
    typeset -g __terax_line=
    __terax_mark "prompt;$code;$HOST" "$PWD"
    if [[ $percent == on && -n $__terax_secret ]]; then
        __terax_unwrap
        PS1=$__terax_top$PS1$__terax_input
        PS2=$PS2$__terax_more
    fi
    # zsh draws its sign for a missing newline before any hook runs; it is not part of the output.
    typeset -g +x PROMPT_EOL_MARK=$__terax_eol${${PROMPT_EOL_MARK-%B%S%#%s%b}#$__terax_eol}
    # Last, so that hooks which rebuild PS1 have run.
    precmd_functions=(${precmd_functions:#__terax_prompt} __terax_prompt)
    preexec_functions=(${preexec_functions:#__terax_start} __terax_start)
} 2>/dev/null

# A tmux session outlives the pane that started it, so ask who is attached now.
__terax_follow_tmux() {
    local setting=$(tmux display-message -p '#{client_pid}:' \; show-environment LC_TERAX_QT)
    typeset -g __terax_client=${setting%%:*}
    setting=${setting#*:?}
    case $setting in
        -*) __terax_secret= ;;
        *=*) __terax_secret=${setting#*=} ;;
    esac
}

__terax_first_prompt() {
    emulate -L zsh -o no_xtrace
    [[ -z ${__terax_bin-} ]] || (($path[(Ie)$__terax_bin])) || path+=($__terax_bin)
    __terax_prompt
}

if [[ -n ${TMUX-} ]]; then
    tmux set-option -p allow-passthrough on \; set-option -g 'update-environment[7717]' LC_TERAX_QT
fi 2>/dev/null
# A startup file may assign the hook arrays anew. A scheduled command runs after all of them.
sched +0 __terax_first_prompt
