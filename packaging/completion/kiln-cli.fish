# fish completion for kiln-cli, which itself says what may come next.
function __kiln_cli_choices
    set -l words (commandline -opc)
    set -l partial (commandline -ct)
    for choice in (command $words[1] complete $words[2..] "$partial" 2>/dev/null)
        if test "$choice" = '<files>'
            __fish_complete_path "$partial"
        else
            echo $choice
        end
    end
end
complete -c kiln-cli -f -a '(__kiln_cli_choices)'
