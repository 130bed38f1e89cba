# Bash completion for verify.
_verify() {
  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} choices
  case $before in
    --format) choices='text json csv markdown latex html' ;;
    --arithmetic) choices='fastest portable arb' ;;
    --only | --explain)
      choices='L G grad variance drift F_min F_max gradient_sum escape A1 A2 A3 A4 A5 lipschitz
        holder l0_l1 bounded_moment bounded_variance affine_variance expected_smoothness convex
        P1 P2 P3 P4'
      ;;
    *)
      if [[ $word == -* ]]; then
        choices='--radius --alpha --set --only --explain --tol --time --threads --digits --format
          --arithmetic --cross-check --output --certificate --box --constants --quiet --help --version'
      elif ((COMP_CWORD == 1)); then
        choices='table eval witness check new'
      fi
      ;;
  esac
  local listed=${word%"${word##*,}"} # what is already in a list
  mapfile -t COMPREPLY < <(compgen -P "$listed" -W "${choices-}" -- "${word##*,}")
  if ((COMP_CWORD == 1)) && [[ $word != -* ]]; then
    compopt -o filenames 2>/dev/null
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$word")
  fi
}
complete -o default -F _verify verify
