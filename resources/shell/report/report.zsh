# Reports zsh's exported variables, aliases and functions, when they have changed.

typeset -g __terax_send=${${(%):-%x}:h}/send.sh __terax_seen= __terax_names=

# SECRET WITH_DEFINITIONS
__terax_describe() {
    emulate -L zsh -o no_xtrace
    local name
    builtin print -r -- $1
    /usr/bin/env -0
    [[ -n $2 ]] || return 0
    builtin print -rN -- "definitions =${commands[zsh]-}" "setup =fpath=(${(j: :)${(@q)fpath}})"
    for name in ${(k)aliases}; do
        builtin print -rN -- "alias $name=alias -- ${(qq)name}=${(qq)aliases[$name]}"
    done
    for name in ${${(k)functions}:#(__terax_*|_[^_]*)}; do # not ours, nor completions
        builtin print -rn -- "function $name="
        builtin functions -- $name
        builtin printf '\0'
    done
}

# SECRET LAST_LINE. Functions count by number, because printing them takes longer than a prompt may.
__terax_report() {
    emulate -L zsh -o no_xtrace
    local name variables= definitions= names="${__terax_client-} ${#${(k)functions}} ${(kv)aliases}"
    for name in ${${(k)parameters[(R)*-export*]}:#(PWD|OLDPWD|_)}; do
        variables+="$name=${(P)name} "
    done
    # Such a line may have changed a function and kept its name.
    [[ $names != "$__terax_names" || " $2" == *(\(\)|function\ |source\ |\ .\ )* ]] && definitions=1
    [[ -n $definitions || $variables != "$__terax_seen" ]] || return 0
    __terax_seen=$variables __terax_names=$names
    (__terax_describe $1 "$definitions" | /bin/sh $__terax_send)
}

# SECRET. For a shell that draws no prompt: the tools that follow the folder get their turn first.
__terax_report_once() {
    local hook
    for hook in _direnv_hook _mise_hook _pyenv_virtualenv_hook; do
        ((${+functions[$hook]})) && $hook
    done
    __terax_describe $1 1 | /bin/sh "$__terax_send"
}
