# bash completion for kiln-cli, which itself says what may come next.
_kiln_cli() {
  local choice
  COMPREPLY=()
  while IFS= read -r choice; do
    if [[ $choice == '<files>' ]]; then
      compopt -o filenames 2>/dev/null
      mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$2")
    else
      [[ $choice != *= ]] || compopt -o nospace 2>/dev/null
      COMPREPLY+=("$choice")
    fi
  done < <("${1/#\~/$HOME}" complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _kiln_cli kiln-cli
