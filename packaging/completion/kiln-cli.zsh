#compdef kiln-cli
# zsh completion for kiln-cli, which itself says what may come next.
local -a choices
choices=(${(f)"$(${~words[1]} complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
compadd -S '' -- ${(M)choices:#*=}
compadd -- ${choices:#(*=|\<files\>)}
if (( ${choices[(Ie)<files>]} )); then
  compset -P '*='
  _files
fi
