# Terax Qt's marks for fish 3.4 and later. It does nothing in other terminals, so it is safe to
# source from any config.fish. The marks are in terax_qt/vt/blocks/marks.py.

status is-interactive; and not set -q __terax_loaded; or return 0
test -n "$TERAX_QT_SECRET$LC_TERAX_QT$TMUX"; or return 0
set -g __terax_loaded 1
set -g __terax_secret "$LC_TERAX_QT"
set -q TERAX_QT_SECRET; and set __terax_secret $TERAX_QT_SECRET
set -q TERAX_QT_SECRET; and set -g __terax_folder (status dirname)
set -q TERAX_QT_BIN; and not contains -- $TERAX_QT_BIN $PATH; and set -a PATH $TERAX_QT_BIN
test -r "$TERAX_QT_REPORT"; and source $TERAX_QT_REPORT; and set -g __terax_own $__terax_secret
set -e TERAX_QT_SECRET TERAX_QT_BIN TERAX_QT_REPORT
set -g __terax_status 0

function __terax_mark --argument-names fields text
    test -n "$__terax_secret"; or return 0
    set -l format '\e]7717;%s;%s;%s\a'
    set -q TMUX; and set format '\ePtmux;\e'$format'\e\x5c'
    set -l lines (string replace -a % %25 -- $text | string replace -a \t %09)
    set text (string join %0A -- $lines | string replace -ar '[\x00-\x1f\x7f]' '')
    printf $format $__terax_secret $fields "$text"
end

function __terax_around_prompt
    read -lz text
    set text (string replace -r '\n\z' '' -- "$text" | string collect)
    printf '\e]7717;;top;all\a%s\e]7717;;input\a' "$text"
end

# The prompt is wrapped only while it is on show. Commands that copy, replace or save it, such as
# a virtualenv's activate or funcsave, see the user's own function.
function __terax_unwrap
    functions -q __terax_user_prompt; or return 0
    if functions fish_prompt | string match -q '*__terax_around_prompt*'
        functions -e fish_prompt
        functions -c __terax_user_prompt fish_prompt
    end
    functions -e __terax_user_prompt
end

function __terax_start --on-event fish_preexec
    __terax_unwrap
    set -g __terax_line $argv[1]
    __terax_mark 'start;0' $argv[1]
    set -q __terax_folder; and __terax_nest $argv[1]
end

# Gives marks to a shell that is started by hand, as nested.sh does for bash and zsh.
function __terax_nest --argument-names line
    set line (string replace '$SHELL' "$SHELL" -- $line)
    set -l pattern '^\s*(?<how>exec +|)(?<program>(?:/\S*/)?(?<name>bash|zsh|fish|nu))(?<login> +-l| +--login|)\s*$'
    string match -qr $pattern -- "$line"; and command -q $program; or return 0
    functions -q $program; and return 0
    set login (string trim -- $login | string match -r '.+')
    set -l words TERAX_QT_SECRET=$__terax_secret
    set -q __terax_own; and set -a words TERAX_QT_REPORT=$__terax_folder/report/report.$name
    switch $name
        case bash
            set -a words TERAX_QT_BASH_LOGIN=$login (test -n "$login"; and echo TERAX_QT_BASH_RC=/dev/null)
            set -a words $program --rcfile $__terax_folder/bashrc -i
        case zsh
            set -a words TERAX_QT_ZDOTDIR=$ZDOTDIR ZDOTDIR=$__terax_folder/zsh $program $login
        case fish
            set -a words $program $login --init-command "source '$__terax_folder/terax.fish'"
        case nu
            set -a words $program $login --execute "source r#'$__terax_folder/terax.nu'#"
    end
    # `exec` is a keyword, so no function can stand in for it.
    if test -n "$how"
        history save
        exec env $words
    end
    string match -q '*/*' -- $program; and return 0
    set -e __terax_seen
    function $program --inherit-variable words
        functions -e (status current-function)
        env $words
    end
end

function __terax_end --on-event fish_postexec
    set -g __terax_status $status
    __terax_mark eol ''
end

function __terax_prompt --on-event fish_prompt
    set -q TMUX; and __terax_follow_tmux
    set -q __terax_own; and __terax_report $__terax_own "$__terax_line"
    set -g __terax_line
    __terax_mark "prompt;$__terax_status;$hostname" $PWD
    __terax_unwrap
    functions -q fish_prompt; or return 0
    functions -c fish_prompt __terax_user_prompt
    function fish_prompt
        __terax_user_prompt | __terax_around_prompt
    end
end

# A tmux session outlives the pane that started it, so ask who is attached now.
function __terax_follow_tmux
    set -l setting (tmux display-message -p '#{client_pid}:' \; show-environment LC_TERAX_QT 2>/dev/null)
    set -g __terax_client $setting[1]
    set -e setting[1]
    switch "$setting"
        case '-*'
            set __terax_secret ''
        case '*=*'
            set __terax_secret (string replace LC_TERAX_QT= '' -- $setting)
    end
end

if set -q TMUX
    tmux set-option -p allow-passthrough on \; set-option -g 'update-environment[7717]' LC_TERAX_QT
end 2>/dev/null
