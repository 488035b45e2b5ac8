# Terax Qt's marks for Nushell. It does nothing in other terminals, so it is safe to source at the
# end of any config.nu. The marks are in terax_qt/vt/blocks/marks.py.

def __terax_mark [secret: string, fields: string, text: string] {
    let mark = $"\e]7717;($secret);($fields);($text | url encode --all)\a"
    print --no-newline (if "TMUX" in $env { $"\ePtmux;\e($mark)\e\\" } else { $mark })
}

if "TERAX_QT_SECRET" in $env or "LC_TERAX_QT" in $env {
    let secret = $env.TERAX_QT_SECRET? | default $env.LC_TERAX_QT?
    let machine = (sys host).hostname
    if "TERAX_QT_BIN" in $env and $env.TERAX_QT_BIN not-in $env.PATH {
        $env.PATH = $env.PATH | append $env.TERAX_QT_BIN
    }
    hide-env --ignore-errors TERAX_QT_SECRET TERAX_QT_BIN TERAX_QT_REPORT
    # The line editor says where its prompt is, with the standard marks.
    $env.config.shell_integration.osc133 = true
    $env.config.hooks.pre_prompt = $env.config.hooks.pre_prompt | append {||
        __terax_mark $secret $"prompt;($env.LAST_EXIT_CODE);($machine)" $env.PWD
        __terax_mark "" standard ""
    }
    $env.config.hooks.pre_execution = $env.config.hooks.pre_execution | append {||
        __terax_mark $secret "start;0" (commandline)
    }
}
