#!/usr/bin/env bash
# Prints docs/pass-reference.md from what weir-opt says of its passes. Bazel runs it.
set -euo pipefail

cat <<'END'
# Pass reference

This page is generated from `weir-opt` by `./bazelw run //tools/pass_docs > docs/pass-reference.md`.
[Graph passes](passes.md) explains the passes, and how to add one. Options follow the flag, as in
`--inline="max-iterations=2"`.
END

tools/weir-opt --help | awk '
  function heading(title) { printf "\n## %s\n\n| flag | option | does |\n|---|---|---|\n", title }
  function summary() { sub(/^ *[^ ]+ +- +/, ""); gsub(/[|<]/, "\\\\&"); return $0 }

  /^    Passes:/ { listing = 1; heading("Passes") }
  /^    Pass Pipelines:/ { heading("Pipelines") }
  /^  --/ { listing = 0 }
  listing && /^      --/ { flag = $1; printf "| `%s` | | %s |\n", flag, summary() }
  listing && /^        --/ { option = substr($1, 3); printf "| | `%s` | %s |\n", option, summary() }'
