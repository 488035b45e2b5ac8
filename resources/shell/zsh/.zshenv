# zsh finds this through ZDOTDIR. It hands ZDOTDIR back, so the user's own files are read as usual.

typeset -g __terax_secret=${TERAX_QT_SECRET-} __terax_bin=${TERAX_QT_BIN-}
typeset -g __terax_folder=${ZDOTDIR:h}
typeset -g __terax_reporter=${TERAX_QT_REPORT-}
if [[ -n ${TERAX_QT_ZDOTDIR+set} ]]; then
    ZDOTDIR=$TERAX_QT_ZDOTDIR
else
    unset ZDOTDIR
fi
unset TERAX_QT_SECRET TERAX_QT_BIN TERAX_QT_REPORT TERAX_QT_ZDOTDIR

# Before the user's files, whose aliases and options could change how it is parsed.
source "$__terax_folder/terax.zsh"
source "$__terax_folder/nested.sh"
[[ -n $__terax_reporter ]] && source "$__terax_reporter" && typeset -g __terax_own=$__terax_secret
unset __terax_reporter
if [[ -r ${ZDOTDIR-$HOME}/.zshenv ]]; then
    source "${ZDOTDIR-$HOME}/.zshenv"
fi
