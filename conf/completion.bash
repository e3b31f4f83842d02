# Completion for jshmemrun in bash. Source this file from your shell's start-up file.
# The options come from the command's own help, so they are never out of date.
_jshmemrun() {
  local word=${COMP_WORDS[COMP_CWORD]} command=() choices='bench compare info' earlier
  for earlier in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    case $earlier in bench | compare) command=("$earlier") choices= ;; esac
  done
  case ${COMP_WORDS[COMP_CWORD - 1]}:$word in
    --transport:*) choices='auto shm net tcp udp fabric' ;;
    -m:* | --module:*)
      compopt +o default 2>/dev/null
      choices=
      ;;
    --map-by:*) choices='slot node seq' ;;
    --bind-to:*) choices='none core socket' ;;
    *:-*) choices=$("${COMP_WORDS[0]/#\~/$HOME}" "${command[@]}" --help 2>/dev/null |
      grep -oE '(^ +|, )--?[A-Za-z][A-Za-z0-9_-]*' | tr -d ' ,' | sort -u) ;;
    *) compopt -o plusdirs -o filenames 2>/dev/null ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
  if [[ $choices == bench* ]]; then
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$word")
  fi
}
complete -o default -F _jshmemrun jshmemrun ./jshmemrun
