# Reports fish's exported variables and functions, when they have changed.

set -g __terax_send (status dirname)/send.sh

function __terax_describe --argument-names secret with_definitions
    printf '%s\n' $secret
    /usr/bin/env -0
    test -n "$with_definitions"; or return 0
    printf 'definitions =%s\x00setup =set -g fish_function_path %s\x00' (status fish-path) (string escape -- $fish_function_path | string join ' ')
    # Another fish finds these by itself. Printing one would load it here.
    set -l files (string replace -r '.*/(.*)\.fish$' '$1' -- $fish_function_path/*.fish)
    set -l stock (string replace -r '.*/(.*)\.fish$' '$1' -- $__fish_data_dir/functions/*.fish)
    for name in (functions --all --names | string match -rv '^(__terax_|_*fish_)')
        if not contains -- $name $files
            printf 'function %s=' $name
            functions -- $name
            printf '\x00'
        else if not contains -- $name $stock; or contains -- $name ll la
            printf 'function %s=\x00' $name
        end
    end
end

# Listing the functions reads folders, so it waits for a line that could have defined one.
function __terax_report --argument-names secret last_line
    set -l variables (set -xL | string match -rv '^(PWD|OLDPWD) ')
    set -l definitions
    if not set -q __terax_seen; or test "$__terax_client" != "$__terax_seen_client"
        or string match -qr '\b(function|functions|alias|source|funced|eval)\b|(^|\s)\.\s' -- "$last_line"
        set definitions 1
    else if test "$variables" = "$__terax_seen"
        return 0
    end
    set -g __terax_seen "$variables"
    set -g __terax_seen_client "$__terax_client"
    __terax_describe $secret "$definitions" | /bin/sh $__terax_send
end

# For a shell that draws no prompt: the tools that follow the folder get their turn first.
function __terax_report_once --argument-names secret
    for hook in __direnv_export_eval __mise_env_eval _pyenv_virtualenv_hook
        functions -q $hook; and $hook
    end
    __terax_describe $secret 1 | /bin/sh $__terax_send
end
