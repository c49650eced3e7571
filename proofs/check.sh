#!/usr/bin/env bash
# Runs each model, and compares every result with the "(* true: ... *)" or "(* false: ... *)" comment
# above its query. "Cannot be proved" matches neither. Arguments name the models to run.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"

if ! command -v proverif >/dev/null; then
  echo 'skipped: the model was not checked, because proverif is not on the PATH'
  exit 0
fi

library_of() {
  case $1 in
    handshake | limits) echo roles.pvl ;;
    rekey | healing) echo session.pvl ;;
    *) echo "there is no model '$1'" >&2; return 2 ;;
  esac
}

check_model() {
  local model=$1 library output claims results index failed=0
  library=$(library_of "$model") || exit
  # ProVerif need not terminate on a model that has been changed.
  if ! output=$(timeout 600 proverif -lib derivations.pvl -lib "$library" "$model.pv" 2>&1); then
    printf '%s\nFAILED  %s: proverif did not finish\n' "$(tail -n 5 <<<"$output")" "$model"
    return 1
  fi
  mapfile -t claims < <(sed -nE 's/^\(\* ((true|false): .*) \*\)$/\1/p' "$model.pv")
  mapfile -t results < <(sed -nE 's/^Query .* (is (true|false)|(cannot be proved))\.$/\2\3/p' <<<"$output")
  if ((${#claims[@]} == 0 || ${#claims[@]} != ${#results[@]})); then
    echo "FAILED  $model: ${#claims[@]} expectations, but ${#results[@]} results"
    return 1
  fi
  for index in "${!claims[@]}"; do
    if [[ ${claims[index]%%:*} == "${results[index]}" ]]; then
      echo "ok      $model: ${claims[index]}"
    else
      echo "FAILED  $model: ${claims[index]} (got: ${results[index]})"
      failed=1
    fi
  done
  return "$failed"
}

(($# > 0)) || set -- handshake limits rekey healing
status=0
for model in "$@"; do
  check_model "$model" || status=1
done
exit "$status"
