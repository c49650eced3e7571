#!/usr/bin/env bash
# Runs each model, and compares every result with the "(* true: ... *)" or "(* false: ... *)" comment
# above its query. "Cannot be proved" matches neither. Arguments name the models to run.
#
# A comment may end in "; needs CHECK...". Each check is then taken out in turn, by making its
# "letfun CHECK(holds: bool)" always true, and ProVerif must find an attack on that query.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"

# Where there is no ProVerif, the record of the last whole run shows that these are still its files.
digests() { sha256sum check.sh ./*.pv ./*.pvl | LC_ALL=C sort -k 2; }

if ! command -v proverif >/dev/null; then
  if ! digests | cmp -s - proved.sha256; then
    echo 'FAILED  the model has changed since it was last proved' >&2
    echo 'hint: put ProVerif 2.05 on the PATH, run ./run prove, and commit proofs/proved.sha256' >&2
    exit 1
  fi
  echo 'skipped: proverif is not on the PATH, but the model is the one that was last proved'
  exit 0
fi

libraries_of() {
  case $1 in
    handshake | limits) echo derivations.pvl roles.pvl ;;
    rekey | healing) echo derivations.pvl session.pvl ;;
    addresses | bundle | devices) echo derivations.pvl ;;
    *) echo "there is no model '$1'" >&2; return 2 ;;
  esac
}

# prove MODEL FILE prints the result of each query, one a line.
prove() {
  local library options=() output
  for library in $(libraries_of "$1"); do options+=(-lib "$library"); done
  # ProVerif need not terminate on a model that has been changed.
  if ! output=$(timeout 600 proverif "${options[@]}" "$2" 2>&1); then
    tail -n 5 <<<"$output" >&2
    return 1
  fi
  sed -nE 's/^Query .* (is (true|false)|(cannot be proved))\.$/\2\3/p' <<<"$output"
}

# report CLAIM EXPECTED RESULT
report() {
  if [[ $2 == "$3" ]]; then
    echo "ok      $1"
  else
    echo "FAILED  $1 (got: $3)"
    status=1
  fi
}

check_model() {
  local model=$1 claims results index check
  libraries_of "$model" >/dev/null || exit
  mapfile -t claims < <(sed -nE 's/^\(\* ((true|false): .*) \*\)$/\1/p' "$model.pv")
  mapfile -t results < <(prove "$model" "$model.pv")
  if ((${#claims[@]} == 0 || ${#claims[@]} != ${#results[@]})); then
    echo "FAILED  $model: ${#claims[@]} expectations, but ${#results[@]} results"
    status=1
    return
  fi
  for index in "${!claims[@]}"; do
    report "$model: ${claims[index]%%; needs *}" "${claims[index]%%:*}" "${results[index]}"
  done

  while read -r check; do
    sed "s/^\(letfun $check(holds: bool) =\) holds\.$/\1 true./" "$model.pv" >"$scratch/changed.pv"
    mapfile -t results < <(prove "$model" "$scratch/changed.pv")
    for index in "${!claims[@]}"; do
      [[ "${claims[index]} " == *'; needs'*" $check "* ]] || continue
      report "$model: query $((index + 1)) fails without $check" false "${results[index]:-nothing}"
    done
  done < <(sed -nE 's/^letfun (\w+)\(holds: bool\) = holds\.$/\1/p' "$model.pv")
}

models=("$@")
(($# > 0)) || models=(*.pv)
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
status=0
for model in "${models[@]%.pv}"; do
  check_model "$model"
done
if ((status == 0 && $# == 0)); then digests >proved.sha256; fi
exit "$status"
